"""The classes of entities, with their superclasses, and how much each says."""

from functools import cached_property

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, distinct, group_sum
from linker.index.entities import Entities
from linker.index.ragged import Ragged


class Classes:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities

    def of(self, entities: Ints) -> tuple[Ints, Ints]:
        """Return each class of each entity once: the entity's place, and the class."""
        owners, stated = self._entities.types.gather(entities)
        places, classes = self._lineages.gather(stated)
        pairs = distinct(owners[places] << 32 | classes)
        return pairs >> 32, pairs & LOW

    @cached_property
    def rarity(self) -> Floats:
        """For each class, the log of the share of entities that it leaves out: 0 if all have it."""
        types, lineages = self._entities.types, self._lineages
        stated = np.bincount(types.values, minlength=len(lineages))
        sizes = group_sum(lineages.values, stated[lineages.owners()], len(lineages))
        rarity: Floats = np.log(len(types) / sizes.clip(1, len(types)))
        return rarity

    @cached_property
    def sizes(self) -> Ints:
        """For each class, the number of entities that have it or a subclass."""
        types = self._entities.types
        # Entities with the same types are counted together, known by a sum of random codes.
        codes = np.random.default_rng(0).integers(1 << 63, size=len(self._lineages), dtype=np.uint64)
        totals = np.append(np.uint64(0), codes[types.values].cumsum())
        _, firsts, counts = np.unique(np.diff(totals[types.offsets]), return_index=True, return_counts=True)
        owners, classes = self.of(firsts)
        return group_sum(classes, counts[owners], len(codes)).astype(np.int64)

    def depth(self, classes: Ints) -> Ints:
        return self._lineages.lengths(classes)

    @cached_property
    def _lineages(self) -> Ragged:
        """For each class, itself and all above it."""
        parents = self._entities.superclasses
        known = newest = np.arange(len(parents)) << 32 | np.arange(len(parents))
        while len(newest):
            owners, above = parents.gather(newest & LOW)
            newest = np.setdiff1d(newest[owners] >> 32 << 32 | above, known)
            known = np.append(known, newest)
        return Ragged.of_pairs(known >> 32, known & LOW, len(parents))
