"""Entity embeddings, whose cosine is the thesis's relatedness (equation 6.3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Floats, Ints

_BLOCK_ROWS = 10_000


def unit_rows(matrix: Floats) -> Floats:
    unit: Floats = matrix / np.sqrt(np.square(matrix).sum(axis=-1, keepdims=True)).clip(min=1e-9)
    return unit


@dataclass(frozen=True, slots=True)
class Vectors:
    rows: Ints
    """Each entity's row of the matrix. Row 0 is zero, for all that have no vector."""
    matrix: Floats
    """Rows of length 1."""

    @classmethod
    def of(cls, entities: Ints, matrix: Floats, size: int) -> Self:
        rows = np.zeros(size, np.int32)
        rows[entities] = np.arange(1, len(entities) + 1)
        units = np.zeros((len(matrix) + 1, matrix.shape[1]), np.float32)
        for first in range(0, len(matrix), _BLOCK_ROWS):
            units[1:][first : first + _BLOCK_ROWS] = unit_rows(matrix[first : first + _BLOCK_ROWS])
        return cls(rows, units)

    def __getitem__(self, entities: Ints) -> Floats:
        return self.matrix[self.rows[entities]]

    def __len__(self) -> int:
        return len(self.matrix) - 1
