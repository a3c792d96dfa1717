"""Skip-gram with negative sampling for large graphs, as products of small matrices.

Word2Vec fetches a vector from memory for each negative sample of each pair, which is most of its time
once the vectors outgrow the processor's cache. Here a stretch of a walk shares its negative samples,
as in Ji and others' "Parallelizing Word2Vec in Shared and Distributed Memory", and the random window
gives way to its expected weights.
"""

import numpy as np

from linker.building.settings import Settings
from linker.index.arrays import Floats, Ints

SUBSAMPLING = 1e-3
"""An entity with a larger share of the visits is often passed over."""
_NOISE_EXPONENT = 0.75
_LEAST_STRETCH = 32
_BATCH_STRETCHES = 32
"""Their vectors stay in the cache. An entity that comes twice in a batch keeps one of its updates."""


class BatchedSkipGram:
    """Entities go by their rows in `counts`."""

    def __init__(self, counts: Ints, settings: Settings) -> None:
        self._random = np.random.default_rng([settings.seed, 1])
        self.inputs = self._random.random((len(counts), settings.dimensions), np.float32)
        self.inputs -= 0.5
        self.inputs *= 2 / settings.dimensions
        self.outputs = np.zeros_like(self.inputs)
        rarity = SUBSAMPLING * counts.sum() / counts
        self._chances = (np.sqrt(rarity) + rarity).astype(np.float32)
        self._noise = np.arange(len(counts), dtype=np.int32).repeat(
            np.rint(counts**_NOISE_EXPONENT).astype(int)
        )
        self._stretch = max(_LEAST_STRETCH, 6 * settings.window)
        distances = np.abs(np.subtract.outer(*[np.arange(self._stretch)] * 2))
        self._window = ((1 - (distances - 1) / settings.window).clip(min=0) * (distances > 0)).astype(
            np.float32
        )
        self._negatives = settings.negatives

    def train(self, visits: Ints, walks: Ints, rate: float) -> None:
        """Learn from visits laid end to end, given the walk that each is part of."""
        kept = (self._random.random(len(visits), np.float32) < self._chances[visits]).nonzero()[0]
        stretches = kept[: len(kept) - len(kept) % self._stretch].reshape(-1, self._stretch)
        visits, walks = visits[stretches], walks[stretches]
        noise = self._noise[self._random.integers(len(self._noise), size=visits.shape)]
        targets = np.hstack([visits, noise])
        for first in range(0, len(visits), _BATCH_STRETCHES):
            batch = slice(first, first + _BATCH_STRETCHES)
            weights = (rate * self._window) * (walks[batch, :, None] == walks[batch, None, :])
            self._step(visits[batch], targets[batch], weights)

    def _step(self, visits: Ints, targets: Ints, weights: Floats) -> None:
        inputs, outputs = self.inputs.take(visits, axis=0), self.outputs.take(targets, axis=0)
        # The logistic function of x is (1 + tanh(x / 2)) / 2.
        errors = np.tanh((0.5 * inputs) @ outputs.transpose(0, 2, 1))
        near, far = errors[:, :, : self._stretch], errors[:, :, self._stretch :]
        near[:] = (1 - near) * (0.5 * weights)
        far[:] = (1 + far) * (weights.sum(axis=2, keepdims=True) * (-0.5 * self._negatives / self._stretch))
        self.inputs[visits] = inputs + errors @ outputs
        self.outputs[targets] = outputs + errors.transpose(0, 2, 1) @ inputs
