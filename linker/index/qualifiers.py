"""Phrases that tell namesakes apart, such as a protein's organism."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Ints
from linker.index.ragged import Ragged
from linker.index.term_counts import coded
from linker.index.words import key_of


@dataclass(frozen=True, slots=True)
class Qualifiers:
    phrases: Ragged
    """For each entity. Any one of them will do."""
    words: Ragged
    """For each phrase, the codes of its stems."""

    @classmethod
    def of(cls, texts: Iterable[str], entities: Ints, size: int) -> Self:
        numbers: dict[str, int] = {}
        phrases = np.array([numbers.setdefault(key_of(text), len(numbers)) for text in texts], np.int64)
        has_words = phrases != numbers.get("", -1)
        words = coded(key.split() for key in numbers)
        return cls(Ragged.of_pairs(entities[has_words], phrases[has_words], size), words)
