"""What the synonyms of one entity say about words: which may be left out, and which swapped."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, among, distinct, numbered, run_starts, spans
from linker.index.ragged import Ragged

_LARGEST_SWAP_GROUP = 8
"""More names of one entity that differ in just one word are a list of members, not synonyms."""
_UNSEEN = 3
"""Added to every count of chances, so that a coincidence or two proves little."""


@dataclass(frozen=True, slots=True)
class Omissions:
    """Every name of several words, once without each word. Sums of random codes stand for word sets."""

    entities: Ints
    words: Ints
    remainders: Ints
    wholes: Ints
    chances: Ints
    """For each word, the entities with synonyms that use it."""

    @classmethod
    def of(cls, senses: Ragged, key_words: Ragged, vocabulary: int) -> Self:
        named = senses.values >= 0
        pairs = distinct(senses.values[named].astype(np.int64) << 32 | senses.owners()[named])
        pairs = pairs[np.bincount(pairs >> 32)[pairs >> 32] > 1]
        entities, keys = pairs >> 32, pairs & LOW
        random = np.random.default_rng(0)
        word_codes = random.integers(1 << 56, size=vocabulary)
        owners, words = key_words.gather(keys)
        wholes = random.integers(1 << 56, size=int(entities.max(initial=0)) + 1)[entities]
        np.add.at(wholes, owners, word_codes[words])
        several = key_words.lengths(keys)[owners] > 1
        owners, words = owners[several], words[several]
        chances = _entities_per_word(entities[owners], words, vocabulary)
        return cls(entities[owners], words, wholes[owners] - word_codes[words], distinct(wholes), chances)

    def droppable(self) -> Floats:
        """For each word, how often a name without it names the same entity: high for "syndrome"."""
        dropped = among(self.wholes, self.remainders)
        times = _entities_per_word(self.entities[dropped], self.words[dropped], len(self.chances))
        return times / (self.chances + _UNSEEN)

    def swaps(self) -> tuple[Ints, Ints, Floats]:
        """Return words, those that take their place ("renal", "kidney"), and how reliably, from 0 to 1."""
        order = self.remainders.argsort(kind="stable")
        firsts = run_starts(self.remainders[order])
        sizes = np.diff(firsts, append=len(order))
        small = (sizes > 1) & (sizes <= _LARGEST_SWAP_GROUP)
        groups, members = spans(firsts[small], sizes[small])
        lefts, rights = spans(firsts[small][groups], sizes[small][groups])
        lefts, rights = order[members[lefts]], order[rights]
        differ = self.words[lefts] != self.words[rights]
        lefts, rights = lefts[differ], rights[differ]
        pairs, places = numbered(self.words[lefts].astype(np.int64) << 32 | self.words[rights])
        times = _entities_per_word(self.entities[lefts], places, len(pairs))
        words, others = pairs >> 32, pairs & LOW
        ours, theirs = self.chances[words] + _UNSEEN, self.chances[others] + _UNSEEN
        reliability = (times - 1) / np.sqrt(np.minimum(ours, theirs) * np.sqrt(ours * theirs))
        return words, others, reliability


def _entities_per_word(entities: Ints, words: Ints, size: int) -> Ints:
    return np.bincount(distinct(words.astype(np.int64) << 32 | entities) >> 32, minlength=size)
