"""The methods and matchers by name. This module imports no arrays, so that `doser --help` can list them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from sparql.errors import InputError

READY_METHODS = ("auto", "doser", "doser-w2v", "prior")
"""Those that run on any linker."""
CORPUS_METHODS = ("document-centric", "federated")
"""Those that cannot run without a corpus."""
RANKING_METHODS = ("entity-centric", *CORPUS_METHODS)
METHODS = (*READY_METHODS, "context", *RANKING_METHODS)
WEIGHTINGS = ("tf-idf", "bm25")
NAME_QUERIES = ("fuzzy", "term")
VOTING_DOCUMENTS = 100
"""τ of section 5.3.2."""
MATCHER_MODELS = {
    "tf-idf": "counts",
    "bm25": "counts",
    "language-model": "counts",
    "lda": "lda",
    "pv-dm": "pv-dm",
    "pv-dbow": "pv-dbow",
}
"""What each matcher needs trained."""
MATCHERS = tuple(MATCHER_MODELS)
DEFAULT_MATCHER = "tf-idf"
MATCHED_TEXTS = ("descriptions", "contexts")
CONTEXT_LENGTH = 200
"""In words, both sides together, as section 7.4.2 counts them."""
_LONGEST_CONTEXT = 2000


def check_choice(noun: str, name: str | None, choices: Collection[str]) -> None:
    if name is not None and name not in choices:
        raise InputError(f"The {noun} {name!r} is unknown. Use one of: {', '.join(choices)}.")


def check_method(name: str) -> None:
    check_choice("method", name, METHODS)


@dataclass(frozen=True, slots=True)
class Matching:
    """A context matcher, the entities' texts that it reads, and the length of a context."""

    name: str = DEFAULT_MATCHER
    over: str = MATCHED_TEXTS[0]
    words: int = CONTEXT_LENGTH

    def __post_init__(self) -> None:
        check_choice("matcher", self.name, MATCHERS)
        check_choice("kind of text to match", self.over, MATCHED_TEXTS)
        if not 2 <= self.words <= _LONGEST_CONTEXT:
            raise InputError(f"A context cannot have {self.words} words. Use 2 to {_LONGEST_CONTEXT}.")

    @classmethod
    def of(cls, name: str | None, over: str | None, words: int | None) -> Self:
        return cls(
            DEFAULT_MATCHER if name is None else name,
            MATCHED_TEXTS[0] if over is None else over,
            CONTEXT_LENGTH if words is None else words,
        )

    @property
    def model(self) -> str:
        """The name of what is trained, in `Index.matchers`."""
        return f"{MATCHER_MODELS[self.name]}:{self.over}"

    def __str__(self) -> str:
        return f"{self.name}:{self.over}:{self.words}"

    @classmethod
    def among(cls, trained: Collection[str]) -> list[Self]:
        """Read the matchers among the names of what a linker trains."""
        parts = (name.split(":") for name in trained if ":" in name)
        return [cls(name, over, int(words)) for name, over, words in parts]
