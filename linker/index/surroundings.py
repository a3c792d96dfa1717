"""Which kinds of entity a corpus has after or before which words: teams before a score, towns after "in"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Floats, Ints, Tally
from linker.index.corpus import Annotated
from linker.index.ragged import Ragged
from linker.index.text import Text
from linker.index.traits import Traits
from linker.index.words import checksum

_LEAST_USES_OF_A_LINK = 12
_SMOOTHING = 1.5
"""In expected uses: a cue must have had the chance to meet a link before its absence counts."""


def cues_around(text: Text, start: int, end: int) -> tuple[int, int]:
    before, after = text.neighbours(*text.words_of(start, end))
    return checksum("<" + before) >> 1, checksum(">" + after) >> 1


@dataclass(frozen=True, slots=True)
class Surroundings:
    cues: Tally
    links: Tally
    """The share of annotations that have each frequent link."""
    together: Tally
    """By cue << 32 | link."""

    @classmethod
    def of(cls, corpus: Sequence[Annotated], texts: Sequence[Text], traits: Traits) -> Self:
        rows = {
            (number, entities[0], *cues_around(text, start, end))
            for number, (document, text) in enumerate(zip(corpus, texts, strict=True))
            for start, end, entities in document.annotations
            if entities
        }
        table = np.array(sorted(rows), np.int64).reshape(-1, 4)
        owners, links = traits.links.gather(table[:, 1])
        uses = Tally.of(links, np.ones(len(links)))
        frequent, common = uses[links] >= _LEAST_USES_OF_A_LINK, uses.sums >= _LEAST_USES_OF_A_LINK
        pairs = (table[owners[frequent], 2:] << 32 | links[frequent, None]).ravel()
        return cls(
            Tally.of(table[:, 2:].ravel(), np.ones(2 * len(table))),
            Tally(uses.codes[common].astype(np.int64), uses.sums[common] / max(len(table), 1)),
            Tally.of(pairs, np.ones(len(pairs))),
        )

    def affinity(self, cues: Ragged, groups: Ints, links: Ints) -> Floats:
        """Return, for each link, the mean log of how much more often than chance it met its group's cues."""
        shares = self.links[links]
        frequent = shares.nonzero()[0]
        owners, places = cues.places(groups[frequent])
        entries = frequent[owners]
        expected = self.cues[cues.values][places] * shares[entries]
        seen = self.together[cues.values[places].astype(np.int64) << 32 | links[entries]]
        lifts = np.log((seen + _SMOOTHING) / (expected + _SMOOTHING)) / np.sqrt(cues.lengths(groups[entries]))
        return np.bincount(entries, lifts, len(links)).astype(np.float64)
