"""How a caller wants documents linked, checked once."""

from dataclasses import dataclass

from linker.index.ranking import CONTEXT_RANGE
from linker.methods.names import (
    CORPUS_METHODS,
    NAME_QUERIES,
    RANKING_METHODS,
    WEIGHTINGS,
    Matching,
    check_choice,
    check_method,
)
from sparql.errors import InputError

_TAKEN_BY = {
    "matcher": ("doser", "context", "entity-centric"),
    "matcher_over": ("doser", "context", "entity-centric"),
    "context_words": ("doser", "context", *RANKING_METHODS),
    "weighting": ("entity-centric",),
    "name_query": ("entity-centric",),
    "tau": CORPUS_METHODS,
}
"""The options that only some methods take."""


@dataclass(frozen=True, slots=True)
class Options:
    method: str = "auto"
    min_confidence: float | None = None
    types: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    explain: bool = False
    top: int = 10
    matcher: str | None = None
    matcher_over: str | None = None
    context_words: int | None = None
    weighting: str | None = None
    name_query: str | None = None
    tau: int | None = None

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.top < 1:
            raise InputError(f"A ranking of {self.top} candidates shows nothing. Use 1 or more.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"The least confidence is {self.min_confidence}. Use a number from 0 to 1.")
        self.matching()
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_choice("name query", self.name_query, NAME_QUERIES)
        if self.tau is not None and self.tau < 1:
            raise InputError(f"A vote of {self.tau} documents decides nothing. Use 1 or more.")
        for option, methods in _TAKEN_BY.items():
            if getattr(self, option) is not None and self.method not in methods:
                raise InputError(
                    f"The method {self.method} takes no --{option.replace('_', '-')}. "
                    f"Leave it out, or use one of the methods: {', '.join(methods)}."
                )

    def matching(self) -> Matching:
        usual = 2 * CONTEXT_RANGE if self.method in RANKING_METHODS else None
        words = usual if self.context_words is None else self.context_words
        return Matching.of(self.matcher, self.matcher_over, words)
