"""Random walks over the KB's graph: the thesis's algorithm 1, with many walkers in step."""

from collections.abc import Iterator

import numpy as np

from linker.index.arrays import Floats, Ints, Ragged

JUMP_PROBABILITY = 0.1
WALK_LENGTH = 100
_WALKERS = 2048


def jump_probabilities(graph: Ragged) -> Floats:
    """Return each node's normalised inverse edge frequency (equations 6.4 and 6.5)."""
    degrees = graph.lengths()
    connected = degrees > 0
    frequencies = np.zeros(len(graph))
    frequencies[connected] = np.log(len(graph.values) / 2 / degrees[connected])
    if not frequencies.any():  # a single edge: both its ends have log(1)
        frequencies[connected] = 1
    probabilities: Floats = frequencies / frequencies.sum()
    return probabilities


def random_walks(graph: Ragged, steps: int, seed: int) -> Iterator[Ints]:
    """Yield about `steps` visited nodes, hidden ones included, as blocks with a walk in each row."""
    random = np.random.default_rng(seed)
    degrees, cumulative = graph.lengths(), jump_probabilities(graph).cumsum()

    def jump(count: int) -> Ints:
        return np.asarray(cumulative.searchsorted(random.random(count) * cumulative[-1], side="right"))

    for remaining in range(-(-steps // WALK_LENGTH), 0, -_WALKERS):
        nodes = jump(min(remaining, _WALKERS))
        visits = np.empty((WALK_LENGTH, len(nodes)), np.int32)
        for step in range(WALK_LENGTH):
            visits[step] = nodes
            choices = (random.random(len(nodes)) * degrees[nodes]).astype(np.int64)
            nodes = graph.values[graph.offsets[nodes] + choices]
            jumping = (random.random(len(nodes)) < JUMP_PROBABILITY).nonzero()[0]
            nodes[jumping] = jump(len(jumping))
        yield visits.T
