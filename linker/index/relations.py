"""The edges between entities, with their direction and predicate."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Ints, spans
from linker.index.ragged import Strings


@dataclass(frozen=True, slots=True)
class Relations:
    pairs: Ints
    """subject << 32 | object, sorted. A pair is there once for each of its predicates."""
    predicates: Ints
    iris: Strings
    sizes: Ints
    """Each predicate's number of pairs."""

    @classmethod
    def of(cls, pairs_by_predicate: Iterable[tuple[str, Ints]]) -> Self:
        used = sorted((iri, pairs) for iri, pairs in pairs_by_predicate if len(pairs))
        sizes = np.array([len(pairs) for _, pairs in used], np.int64)
        pairs = np.concatenate([np.zeros(0, np.int64), *(pairs for _, pairs in used)])
        order = pairs.argsort(kind="stable")
        predicates = np.arange(len(used), dtype=np.int32).repeat(sizes)
        return cls(pairs[order], predicates[order], Strings.of(iri for iri, _ in used), sizes)

    def between(self, subjects: Ints, objects: Ints) -> tuple[Ints, Ints]:
        """Return for each edge from a subject to its object the place of that pair, and the predicate."""
        wanted = subjects.astype(np.int64) << 32 | objects
        starts = self.pairs.searchsorted(wanted)
        owners, places = spans(starts, self.pairs.searchsorted(wanted, side="right") - starts)
        return owners, self.predicates[places]

    def objects(self, subjects: Ints, predicate: int, most_edges: int) -> tuple[Ints, Ints]:
        """Return for each edge with the predicate its subject's place, and its object. Hubs are left out."""
        starts, ends = (self.pairs.searchsorted(subjects.astype(np.int64) + n << 32) for n in (0, 1))
        owners, places = spans(starts, np.where(ends - starts > most_edges, 0, ends - starts))
        wanted = self.predicates[places] == predicate
        return owners[wanted], self.pairs[places[wanted]] & LOW
