"""Re-ranking the entity-centric and the document-centric lists together (section 5.3.3)."""

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, among, distinct, look_up
from linker.index.entities import Entities
from linker.index.index import Index
from linker.methods.learning.features import Features
from linker.methods.method import Request
from linker.methods.ranking.document_centric import DocumentCentric, learned_from_corpus
from linker.methods.ranking.entity_centric import EntityCentric
from linker.methods.ranking.queries import Queries
from linker.methods.ranking.results import RankingLinker, Results

FEATURES = Features.of(
    {"score": "+entity_score +document_score", "subdomain": "+entity_reliability +document_reliability"}
)
LIST_LENGTH = 50
"""l of section 5.3.3."""
_LEAST_SCORE = -12.0
"""The log odds of an entity that the entity-centric list lacks."""


def subdomains(entities: Entities, numbers: Ints) -> Ints:
    """An entity's subdomain is its first type. One more, the last, is for those without."""
    found = np.full(len(numbers), len(entities.classes))
    typed, types = entities.types.gather(numbers, 1)
    found[typed] = types
    return found


def federated_features(
    by_entity: Results, by_document: Results, entities: Entities, reliabilities: Floats
) -> tuple[Ints, Floats]:
    """Return the set Y, as form << 32 | entity, and its FEATURES."""
    first, second = (results.pairs[results.best(LIST_LENGTH)] for results in (by_entity, by_document))
    pairs = distinct(np.append(first, second))
    trust = reliabilities[subdomains(entities, pairs & LOW)]
    columns = {
        "entity_score": look_up(by_entity.pairs, (by_entity.scores - _LEAST_SCORE).clip(min=0), pairs),
        # As a share of the votes, which means the same however many documents were found.
        "document_score": look_up(
            by_document.pairs, by_document.confidences * (by_document.scores > 0), pairs
        ),
        "entity_reliability": trust[:, 0] * among(first, pairs),
        "document_reliability": trust[:, 1] * among(second, pairs),
    }
    return pairs, FEATURES.matrix(columns)


class Federated(RankingLinker):
    def __init__(self, index: Index) -> None:
        super().__init__(index.entities)
        self._weights = learned_from_corpus(index, "federated")[1]
        self._by_entity, self._by_document = EntityCentric(index), DocumentCentric(index)

    def results(self, queries: Queries, request: Request) -> Results:
        lists = self._by_entity.results(queries, request), self._by_document.results(queries, request)
        pairs, matrix = federated_features(*lists, self._entities, self._weights.reliabilities)
        return Results.weighted(pairs, len(queries), FEATURES, matrix, self._weights.federated)
