"""What a linker has learned from its user's corrections, beyond their names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from marisa_trie import Trie

from linker.index.arrays import Bools, Floats, Ints, among, look_up
from linker.index.lexicon import NIL


@dataclass(frozen=True, slots=True)
class Leanings:
    keys: Trie
    senses: Ints
    """key << 32 | entity + 1, sorted, so that NIL has 0."""
    log_odds: Floats
    """What is added to the score of each of those."""
    missed: Ints
    """The sorted checksums of names, in their case, that are mentions though the spotter doubts it."""

    @classmethod
    def of(cls, log_odds: Mapping[tuple[str, int], float], missed: Collection[int] = ()) -> Self:
        keys = Trie(key for key, _ in log_odds)
        by_code = sorted((keys[key] << 32 | entity - NIL, odds) for (key, entity), odds in log_odds.items())
        return cls(
            keys,
            np.array([code for code, _ in by_code], np.int64),
            np.array([odds for _, odds in by_code], np.float32),
            np.array(sorted(missed), np.int64),
        )

    def bias(self, keys: Sequence[str], forms: Ints, entities: Ints) -> Floats:
        """Return the log odds of each row. NIL scores 0, so leaning to it sets every entity back."""
        names = np.array([self.keys.get(key, -1) for key in keys], np.int64)[forms] << 32
        to_entity, to_nil = (
            look_up(self.senses, self.log_odds, codes) for codes in (names | entities - NIL, names)
        )
        log_odds: Floats = to_entity - to_nil
        return log_odds

    def were_missed(self, checksums: Ints) -> Bools:
        return among(self.missed, checksums)
