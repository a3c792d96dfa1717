"""What every method takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isnan
from typing import NamedTuple, Protocol

import numpy as np

from linker.candidates.passages import Form, Passage
from linker.index.arrays import Bools, Floats, Ints
from linker.methods.matchers.matcher import ContextMatcher
from linker.methods.names import CONTEXT_LENGTH, VOTING_DOCUMENTS


@dataclass(frozen=True, slots=True)
class Request:
    allowed: Bools | None = None
    """Which entities may be answers; None for all."""
    explain: bool = False
    matcher: ContextMatcher | None = None
    """None leaves it to the method."""
    context_words: int = CONTEXT_LENGTH
    weighting: str | None = None
    name_query: str | None = None
    tau: int = VOTING_DOCUMENTS

    def context(self, passage: Passage, form: Form) -> list[str]:
        """Return a form's first mention with the words around it."""
        return passage.text.around(form.spans[0].start, form.spans[0].end, self.context_words // 2)


class Ranking(NamedTuple):
    """A form's candidates, likeliest first, in an order that is stable on a tie."""

    entities: Sequence[int]
    confidences: Sequence[float]
    abstains: bool = False
    """The method's own verdict, which holds unless the caller sets a threshold."""
    evidence: Sequence[dict[str, float]] = ()
    """For each candidate, when the request asks for it."""


class Method(Protocol):
    most_forms: int
    """How many forms one passage may hold."""

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        """Return a ranking for each form of each passage, in order."""
        ...


def shares(forms: Ints, scores: Floats) -> Floats:
    """Return each score's share of its form's positive scores, or equal shares where there are none."""
    weights = scores.clip(min=0) + 1e-12
    result: Floats = weights / np.bincount(forms, weights)[forms]
    return result


def rankings_of(
    size: int,
    forms: Ints,
    entities: Ints,
    scores: Floats,
    confidences: Floats,
    evidence: Mapping[str, Floats] | None,
) -> list[Ranking]:
    """Rank the rows of each of `size` forms by score, ties as they stand. NaN is no evidence."""
    order = np.lexsort((-scores.round(6), forms))
    ranked, ordered = entities[order].tolist(), confidences[order].tolist()
    rows = zip(*(column[order].tolist() for column in (evidence or {}).values()), strict=True)
    reasons = [
        {kind: value for kind, value in zip(evidence or (), row, strict=True) if not isnan(value)}
        for row in rows
    ]
    bounds = forms[order].searchsorted(np.arange(size + 1)).tolist()
    return [Ranking(ranked[a:b], ordered[a:b], evidence=reasons[a:b]) for a, b in pairwise(bounds)]
