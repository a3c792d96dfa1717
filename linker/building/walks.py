"""Random walks over the KB's graph: the thesis's algorithm 1 and DeepWalk's, with many walkers in step."""

from collections.abc import Iterator

import numpy as np

from linker.index.arrays import Floats, Ints
from linker.index.ragged import Ragged

JUMP_PROBABILITY = 0.1
WALK_LENGTH = 100
DEEPWALK_LENGTH = 10
"""Short, so that a walk from every node takes about as many steps as algorithm 1 does."""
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
    cumulative = jump_probabilities(graph).cumsum()

    def jump(count: int) -> Ints:
        return np.asarray(cumulative.searchsorted(random.random(count) * cumulative[-1], side="right"))

    for remaining in range(-(-steps // WALK_LENGTH), 0, -_WALKERS):
        nodes = jump(min(remaining, _WALKERS))
        visits = np.empty((WALK_LENGTH, len(nodes)), np.int32)
        for step in range(WALK_LENGTH):
            visits[step] = nodes
            nodes = _neighbours(graph, nodes, random)
            jumping = (random.random(len(nodes)) < JUMP_PROBABILITY).nonzero()[0]
            nodes[jumping] = jump(len(jumping))
        yield visits.T


def deepwalk_walks(graph: Ragged, steps: int, seed: int) -> Iterator[Ints]:
    """Yield likewise the walks of section 6.5.3: equally many from each node, and without jumps."""
    random = np.random.default_rng(seed)
    connected = graph.lengths().nonzero()[0]
    for _ in range(max(1, round(steps / DEEPWALK_LENGTH / len(connected)))):
        for starts in np.array_split(random.permutation(connected), len(connected) // _WALKERS + 1):
            visits: list[Ints] = [starts]
            for _ in range(DEEPWALK_LENGTH - 1):
                visits.append(_neighbours(graph, visits[-1], random))
            yield np.stack(visits, axis=1)


def _neighbours(graph: Ragged, nodes: Ints, random: np.random.Generator) -> Ints:
    choices = (random.random(len(nodes)) * graph.lengths(nodes)).astype(np.int64)
    chosen: Ints = graph.values[graph.offsets[nodes] + choices]
    return chosen
