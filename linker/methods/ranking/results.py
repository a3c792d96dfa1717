"""The result lists R of equation 5.3, and the Method that any ranking linker is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import LOW, Floats, Ints, best_of_groups
from linker.index.entities import Entities
from linker.index.network import Network
from linker.methods.auto.method import LEAST_CONFIDENCE
from linker.methods.learning.features import Features, probabilities
from linker.methods.method import Ranking, Request, evidence_rows, rankings_of, shares
from linker.methods.ranking.queries import Queries


@dataclass(frozen=True, slots=True)
class Results:
    pairs: Ints
    """form << 32 | entity, ascending."""
    scores: Floats
    confidences: Floats
    evidence: dict[str, Floats]
    least_confidence: float = 0.0
    """Under which the linker abstains."""

    @classmethod
    def summed(cls, pairs: Ints, terms: dict[str, Floats]) -> Self:
        scores = np.sum(list(terms.values()), axis=0)
        return cls(pairs, scores, shares(pairs >> 32, scores), terms)

    @classmethod
    def weighted(cls, pairs: Ints, size: int, features: Features, matrix: Floats, weights: Network) -> Self:
        """Equations 5.4 and 5.7. The evidence is each feature times its weight."""
        scores = linear_scores(matrix, weights)
        evidence = dict(zip(features.names, (matrix * weights.linear).T, strict=True))
        return cls(pairs, scores, probabilities(pairs >> 32, scores, size), evidence, LEAST_CONFIDENCE)

    def best(self, limit: int) -> Ints:
        """Return the rows of each form's best entities, ascending."""
        return np.sort(best_of_groups(self.pairs >> 32, self.scores, limit))


def linear_scores(matrix: Floats, weights: Network) -> Floats:
    """Not a matrix product, whose last bits depend on a row's place in the batch."""
    scores: Floats = (matrix.astype(np.float64) * weights.linear).sum(axis=1) + weights.offset
    return scores


class RankingLinker(ABC):
    most_forms = 10_000

    def __init__(self, entities: Entities) -> None:
        self._entities = entities

    @abstractmethod
    def results(self, queries: Queries, request: Request) -> Results: ...

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        batches = Queries.batches(passages, request)
        return [ranking for queries in batches for ranking in self._rankings(queries, request)]

    def _rankings(self, queries: Queries, request: Request) -> list[Ranking]:
        found = self.results(queries, request)
        # The entity prior breaks ties, as between namesakes without a description.
        order = np.argsort(-self._entities.prior(found.pairs & LOW), kind="stable")
        pairs, scores, confidences = found.pairs[order], found.scores[order], found.confidences[order]
        evidence = evidence_rows(
            {kind: terms[order] for kind, terms in found.evidence.items() if request.explain}
        )
        return rankings_of(
            len(queries), pairs >> 32, pairs & LOW, confidences, evidence, found.least_confidence, scores
        )
