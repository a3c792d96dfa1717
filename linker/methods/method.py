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
    confidences: Floats,
    evidence: Sequence[dict[str, float]],
    least_confidence: float = 0.0,
    scores: Floats | None = None,
) -> list[Ranking]:
    """Rank the rows of each of `size` forms: by score, ties as they stand; without, by confidence."""
    # Rounded, because the last bits of a matrix product depend on a row's place in the batch.
    keys = (
        (entities, -np.log(confidences.clip(min=1e-300)).round(4)) if scores is None else (-scores.round(6),)
    )
    order = np.lexsort((*keys, forms))
    ranked, ordered = entities[order].tolist(), confidences[order].tolist()
    reasons = [evidence[row] for row in order.tolist()] if evidence else []
    return [
        Ranking(ranked[a:b], ordered[a:b], a < b and ordered[a] < least_confidence, reasons[a:b])
        for a, b in pairwise(forms[order].searchsorted(np.arange(size + 1)).tolist())
    ]


def evidence_rows(columns: Mapping[str, Floats]) -> list[dict[str, float]]:
    """NaN is no evidence."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        {kind: value for kind, value in zip(columns, row, strict=True) if not isnan(value)} for row in rows
    ]
