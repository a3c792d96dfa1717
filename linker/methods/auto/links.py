"""The candidates' neighbours, types and label words, laid out once for the steps that compare them."""

from dataclasses import dataclass
from typing import Self

from linker.index.arrays import Floats, Ints, among, distinct, group_sum
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.index.traits import CHANNELS, NEIGHBOUR
from linker.methods.auto.slate import Slate


@dataclass(frozen=True, slots=True)
class Links:
    """An entry for each link of each row of a slate."""

    rows: Ints
    in_passage: Ints
    """passage << 32 | link"""
    rarity: Floats
    cells: Ints
    """The entry's place in a table of rows by channels."""
    cell_rarity: Floats
    neighbours: Ints
    """The entries of that channel."""
    spoken: Floats
    """For each row, how many words of the label are in the mention."""

    @classmethod
    def of(cls, slate: Slate, index: Index) -> Self:
        traits, vocabulary = index.traits, index.kb_names.words
        rows, links = traits.links.gather(slate.entities)
        # The words of the mention itself are in every rival's label, and tell nothing.
        words = Ragged.of_rows(
            [[vocabulary[w] for w in key.split() if w in vocabulary] for key in slate.keys]
        )
        own = distinct(words.codes() + traits.channel_starts[1])
        kept = ~among(own, (slate.forms << 32)[rows] | links)
        spoken = group_sum(rows, ~kept, len(slate.entities))
        rows, links = rows[kept], links[kept]
        channels, rarity = traits.channels(links), traits.link_weights[links]
        cells = rows * len(CHANNELS) + channels
        cell_rarity = group_sum(cells, rarity, len(slate.entities) * len(CHANNELS))
        in_passage = (slate.passage_of_row << 32)[rows] | links
        return cls(rows, in_passage, rarity, cells, cell_rarity, (channels == NEIGHBOUR).nonzero()[0], spoken)

    def mean(self, values: Floats) -> Floats:
        """Return the entries' mean by row and channel, rare links counting most."""
        sums = group_sum(self.cells, values * self.rarity, len(self.cell_rarity))
        return (sums / (self.cell_rarity + 0.05)).reshape(-1, len(CHANNELS))
