"""What to study. This module imports nothing heavy, so that `doser --help` can read it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from linker.methods.names import Matching, check_choice, check_method
from sparql.errors import InputError

STUDIES = (
    "amount",
    "annotation-noise",
    "relation-noise",
    "added-kbs",
    "descriptions",
    "contexts",
    "doc2vec",
    "embeddings",
)
DEFAULT_FOLDER = "doser-study"


@dataclass(frozen=True, slots=True)
class Plan:
    """The levels at which the linker was built are always measured too."""

    studies: Sequence[str] = STUDIES
    methods: Sequence[str] = ()
    """Without any, each study takes those that suit it."""
    add: Sequence[str | os.PathLike[str]] = ()
    amounts: Sequence[float] = (0, 1, 5, 20, 50, 100)
    """In percent of the corpus's documents (5.5.3)."""
    noise: Sequence[float] = (0, 10, 25, 50, 100)
    """In percent of the annotations or relations (5.5.5, 6.5.5)."""
    context_lengths: Sequence[int] = (20, 50, 100, 200, 600)
    """In words, half of them on each side of the mention (7.4.2)."""
    dimensions: Sequence[int] = (16, 64, 400)
    """Of entity vectors (8.4.6) and of Doc2Vec's (7.4.4)."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name in self.studies:
            check_choice("study", name, STUDIES)
        for words in self.context_lengths:
            Matching(words=words)
        for method in self.methods:
            check_method(method)
        for noun, shares in (("amount", self.amounts), ("noise", self.noise)):
            for share in shares:
                if not 0 <= share <= 100:
                    raise InputError(f"The {noun} is {share:g} percent. Use a number from 0 to 100.")
        for noun, numbers, least in (("number of dimensions", self.dimensions, 1), ("seed", [self.seed], 0)):
            for number in numbers:
                if number < least:
                    raise InputError(f"The {noun} is {number}. Use a whole number from {least}.")
