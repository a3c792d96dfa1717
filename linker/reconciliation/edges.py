"""What the edges of candidates say about a property whose predicate is not known."""

import math
from functools import lru_cache

import numpy as np

from linker.index.arrays import LOW, Bools, Floats, Ints, among, group_max, spans
from linker.index.index import Index
from linker.methods.tables.classes import Classes

COMMON_VALUE = 2.0
"""What an agreement is worth if very many entities would agree, or if it is indirect."""
_MOST_WORTH = 7.0
_EDGES_READ = 200
_FURTHER_STEPS = 2


class Edges:
    def __init__(self, index: Index) -> None:
        self._entities, self._relations = index.entities, index.relations
        self._sizes = Classes(index.entities).sizes
        self._kind = lru_cache(maxsize=1 << 16)(self._narrowest_class)

    def worth(self, holders: int | Ints) -> Floats:
        """Return the log odds against agreeing by chance: few towns lie in Texas, and many in the US."""
        log_odds = math.log(len(self._entities.graph) + 1000) - np.log(np.maximum(holders, 1))
        capped: Floats = np.minimum(log_odds, _MOST_WORTH)
        return capped

    def agreement(self, candidates: Ints, named: Ints) -> Floats:
        """Return the worth of each candidate's edge, in either direction, to one of the sorted entities."""
        graph = self._entities.graph
        owners, neighbours = graph.gather(candidates, _EDGES_READ)
        hits = among(named, neighbours)
        return group_max(owners[hits], self.worth(graph.lengths(neighbours[hits])), len(candidates))

    def reaches(self, candidates: Ints, named: Ints) -> Bools:
        """What lies in Texas lies in the United States: follow a predicate on, while it leads one way."""
        owners, followed, ends = self._only_steps(candidates)
        kept = np.ones(len(ends), bool)
        reached = np.zeros(len(candidates), bool)
        for _ in range(_FURTHER_STEPS):
            owners, followed, ends = owners[kept], followed[kept], ends[kept]
            paths, taken, ends = self._only_steps(ends)
            owners, followed = owners[paths], followed[paths]
            kept = taken == followed
            reached[owners[kept & among(named, ends)]] = True
        return reached

    def lead_elsewhere(self, candidates: Ints, named: Ints) -> Bools:
        """Return whether each candidate has its own one of the named kind, such as its own country."""
        kinds = set(map(self._kind, named.tolist())) - {-1}
        owners, _, ends = self._only_steps(candidates)
        is_of_kind = np.array([self._kind(end) in kinds for end in ends.tolist()], bool)
        return np.bincount(owners[is_of_kind], minlength=len(candidates)) > 0

    def _only_steps(self, entities: Ints) -> tuple[Ints, Ints, Ints]:
        """For each predicate that has one object, return the entity's place, the predicate and the object."""
        pairs, subjects = self._relations.pairs, entities.astype(np.int64) << 32
        starts = pairs.searchsorted(subjects)
        owners, places = spans(
            starts, np.minimum(pairs.searchsorted(subjects + (1 << 32)) - starts, _EDGES_READ)
        )
        predicates = self._relations.predicates[places]
        _, firsts, counts = np.unique(owners << 32 | predicates, return_index=True, return_counts=True)
        only = firsts[counts == 1]
        return owners[only], predicates[only], pairs[places[only]] & LOW

    def _narrowest_class(self, entity: int) -> int:
        """A class that most entities have tells nothing apart."""
        types: list[int] = self._entities.types[entity].tolist()
        telling = (kind for kind in types if 2 * self._sizes[kind] < len(self._entities))
        return min(telling, key=self._sizes.__getitem__, default=-1)
