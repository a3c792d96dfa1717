"""Rows of unequal length, and strings, as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from linker.index.arrays import LOW, Ints, distinct, offsets_of, spans


@dataclass(frozen=True, slots=True)
class Ragged:
    """Rows of unequal length, laid end to end."""

    offsets: Ints
    values: NDArray[Any]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[int]]) -> Self:
        offsets = offsets_of([len(row) for row in rows])
        return cls(offsets, np.fromiter(chain.from_iterable(rows), np.int32, int(offsets[-1])))

    @classmethod
    def of_pairs(cls, rows: Ints, values: Ints, size: int, preference: NDArray[Any] | None = None) -> Self:
        """Put each value into its row, once: in ascending order, or the most preferred first."""
        order = None if preference is None else np.argsort(-preference, kind="stable")
        if order is not None:
            values = order.argsort()[values]
        pairs = distinct(rows.astype(np.int64) << 32 | values)
        values = (pairs & LOW).astype(np.int32)
        offsets = offsets_of(np.bincount(pairs >> 32, minlength=size))
        return cls(offsets, values if order is None else order.astype(np.int32)[values])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> NDArray[Any]:
        return self.values[self.offsets.item(row) : self.offsets.item(row + 1)]

    def lengths(self, rows: Ints | None = None) -> Ints:
        return np.diff(self.offsets) if rows is None else self.offsets[rows + 1] - self.offsets[rows]

    def places(self, rows: Ints, limit: int | Ints | None = None) -> tuple[Ints, Ints]:
        """For the first `limit` values of each row, return its place in `rows` and in `values`."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return spans(starts, lengths if limit is None else np.minimum(lengths, limit))

    def gather(self, rows: Ints, limit: int | Ints | None = None) -> tuple[Ints, NDArray[Any]]:
        """For the first `limit` values of each row, return its place in `rows`, and the value."""
        owners, places = self.places(rows, limit)
        return owners, self.values[places]

    def owners(self) -> Ints:
        """Return the row of each value."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths())

    def codes(self) -> Ints:
        """Return row << 32 | value for each value."""
        codes: Ints = self.owners().astype(np.int64) << 32 | self.values
        return codes


@dataclass(frozen=True, slots=True)
class Strings:
    utf8: Ragged

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="replace") for string in strings]
        return cls(Ragged(offsets_of([len(e) for e in encoded]), np.frombuffer(b"".join(encoded), np.uint8)))

    def __len__(self) -> int:
        return len(self.utf8)

    def __getitem__(self, number: int) -> str:
        offsets = self.utf8.offsets
        return str(self.utf8.values.data[offsets.item(number) : offsets.item(number + 1)], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.take(np.arange(len(self))))

    def take(self, numbers: Ints) -> list[str]:
        if not len(numbers):
            return []
        data, offsets = self.utf8.values.data, self.utf8.offsets
        bounds = zip(offsets[numbers].tolist(), offsets[numbers + 1].tolist(), strict=True)
        return [str(data[start:end], "utf-8") for start, end in bounds]
