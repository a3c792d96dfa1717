"""What a linker has learned from its user's corrections, beyond their names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Bools, Floats, Ints, among, look_up
from linker.index.lexicon import NIL

Sense = tuple[int, int]
"""The code of a name as it was written, and an entity or NIL."""


@dataclass(frozen=True, slots=True)
class Leanings:
    senses: Ints
    """name << 32 | entity + 1, sorted, so that NIL has 0."""
    log_odds: Floats
    """What is added to the score of each of those."""
    missed: Ints
    """The sorted checksums of names, in their case, that are mentions though the spotter doubts it."""

    @classmethod
    def of(cls, log_odds: Mapping[Sense, float], missed: Collection[int] = ()) -> Self:
        senses = sorted(log_odds)
        return cls(
            np.array([name << 32 | entity - NIL for name, entity in senses], np.int64),
            np.array([log_odds[sense] for sense in senses], np.float32),
            np.array(sorted(missed), np.int64),
        )

    def bias(self, names: Ints, settings: Ints, entities: Ints) -> Floats:
        """Return the log odds of each row. NIL scores 0, so leaning to it sets every entity back."""
        to_entity, to_nil, to_nil_here = (
            look_up(self.senses, self.log_odds, codes)
            for codes in (names << 32 | entities - NIL, names << 32, settings << 32)
        )
        log_odds: Floats = to_entity - np.maximum(to_nil, to_nil_here)
        return log_odds

    def were_missed(self, checksums: Ints) -> Bools:
        return among(self.missed, checksums)
