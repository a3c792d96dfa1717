"""What a span has in common with others, of which a corpus can say how many were mentions."""

import numpy as np

from linker.index.arrays import Ints, group_sum
from linker.index.index import Index
from linker.index.words import checksum
from linker.methods.spotting.proposals import Proposal
from linker.methods.spotting.reading import Reading

CUES = ("key", "first", "last", "ending", "before", "after", "edge", "neighbour", "ancestor", "type")


def word_cues(reading: Reading, proposal: Proposal, key: str, surface: str) -> list[int]:
    first, last, text = proposal.first, proposal.last, reading.text
    case = "U" if surface.isupper() else "C" if reading.capital[first] else "l"
    before, after = text.neighbours(first, last)
    edge = f"{text.gaps[first][-2:]}|{text.gaps[last][:2]}|{proposal.keys[0] >= 0}"
    words = (
        ("l" if reading.opens[first] and case == "C" else case) + key,
        f"{case}{text.stems[first]}{last - first > 1}",
        case + text.stems[last - 1],
        case + key[-5:],
        case + before,
        case + after,
        case + edge,
    )
    return list(map(checksum, words))


def entity_cues(index: Index, keys: Ints) -> Ints:
    """Return the likeliest sense's chief neighbour, that one's chief neighbour, and its last type, from 1."""
    cues = np.zeros((len(keys), 3), np.int64)
    known = (keys >= 0).nonzero()[0]
    entities = index.kb_names.senses.gather(keys[known], 1)[1]
    owners, neighbours = index.entities.graph.gather(entities, 1)
    cues[known[owners], 0] = neighbours + 1
    cues[known[owners], 1] = index.entities.graph.gather(neighbours, 1)[1] + 1
    owners, types = index.entities.types.gather(entities)
    cues[known, 2] = group_sum(owners, (types.astype(np.int64) + 1) ** 2 % 1_000_003, len(known))
    return cues
