"""Gradient descent for a Network. An example is a group of rows, of which some, or none, are right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Bools, Floats, Ints, group_sum, offsets_of
from linker.index.network import Network
from linker.index.ragged import Ragged
from linker.methods.learning.features import USERS_OWN, Features, probabilities

_BATCH = 128


@dataclass(frozen=True, slots=True)
class Examples:
    features: Floats
    right: Ragged
    """For each example, whether each of its rows is right."""
    weights: Floats

    @classmethod
    def of(cls, features: Floats, groups: Ints, right: Bools, weights: Floats) -> Self:
        """`groups` ascend, and index `weights`. A group without rows or weight teaches nothing."""
        rows = weights[groups] > 0
        sizes = np.bincount(groups[rows], minlength=len(weights))
        return cls(
            np.ascontiguousarray(features[rows]),
            Ragged(offsets_of(sizes[sizes > 0]), right[rows]),
            weights[sizes > 0],
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        offsets = offsets_of(np.concatenate([part.right.lengths() for part in parts]))
        right = Ragged(offsets, np.concatenate([part.right.values for part in parts]))
        return cls(
            np.concatenate([p.features for p in parts]), right, np.concatenate([p.weights for p in parts])
        )


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    rate: float
    pull: float
    """Towards the starting weights, or towards zero for a new network."""
    keeps_signs: bool = True
    blind: float = 0.0
    """How often an example loses one kind of evidence, as it would in a KB that lacks that kind."""


def new_network(features: Features, hinges: int, seed: int) -> Network:
    random = np.random.default_rng(seed)
    inputs = random.normal(0, 0.15, (len(features.names), hinges))
    inputs = np.where(
        features.signs[:, None] == 0,
        inputs,
        (inputs * features.signs[:, None]).clip(min=0) * features.signs[:, None],
    )
    parts = (
        0.1 * features.signs,
        inputs,
        -0.3 * inputs.sum(axis=0),
        np.zeros(((features.signs == 0).sum(), hinges)),
        np.full(hinges, 0.2),
        np.array([-2.0]),
    )
    return Network(*(part.astype(np.float32) for part in parts))


def fit(
    start: Network, features: Features, examples: Examples, schedule: Schedule, *, is_new: bool, seed: int = 0
) -> Network:
    """Minimise the log loss with Adam, at a rate that falls to zero."""
    random = np.random.default_rng(seed)
    network = Network(*(np.array(part) for part in start.parts()))
    anchors = [np.zeros_like(part) if is_new else part for part in start.parts()]
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in anchors]
    count = len(examples.weights)
    order = np.concatenate([random.permutation(count) for _ in range(schedule.epochs)])
    batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
    weights = examples.weights / examples.weights.mean() / _BATCH if count else examples.weights
    masks = np.array([features.without(lost) for lost in (None, *features.optional)])
    signs = features.signs * [schedule.keeps_signs or kind == USERS_OWN for kind in features.kinds]
    for step, batch in enumerate(batches, 1):
        groups, rows = examples.right.places(batch)
        inputs = examples.features[rows]
        if schedule.blind and len(masks) > 1:
            lost = random.integers(1, len(masks), len(batch)) * (random.random(len(batch)) < schedule.blind)
            inputs *= masks[lost[groups]]
        gradients = _gradients(network, inputs, groups, examples.right.values[rows], weights[batch])
        rate = schedule.rate * min(step / 20, 1) * (1 - (step - 1) / len(batches))
        for number, (part, gradient) in enumerate(zip(network.parts(), gradients, strict=True)):
            (mean, square), is_bias = moments[number], number in (2, 5)
            gradient = gradient + (0 if is_bias and is_new else schedule.pull) * (part - anchors[number])
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-4)
        network.linear[network.linear * signs < 0] = 0
        network.inputs[network.inputs * signs[:, None] < 0] = 0
        network.outputs[network.outputs < 0] = 0
    return network


def _gradients(network: Network, inputs: Floats, groups: Ints, right: Bools, weights: Floats) -> list[Floats]:
    hinges, gates = layer = network.layer(inputs)
    predicted = probabilities(groups, network.scores(inputs, layer), len(weights))
    wanted = (predicted + 1e-12) * right
    wanted /= group_sum(groups, wanted, len(weights)).clip(min=1e-30)[groups]
    errors = ((predicted - wanted) * weights[groups]).astype(np.float32)
    gated = gates * errors[:, None]
    through, gated_hinges = gated * (hinges != 0), gated * hinges
    return [
        errors @ inputs,
        (inputs.T @ through) * network.outputs,
        through.sum(axis=0) * network.outputs,
        (inputs[:, : len(network.gates)].T @ (gated_hinges * (2 - gates))) * network.outputs,
        gated_hinges.sum(axis=0),
        errors.sum(keepdims=True),
    ]
