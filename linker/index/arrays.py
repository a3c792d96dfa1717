"""Sorting, searching and work on groups, without Python loops.

Throughout the linker a pair of numbers is one 64-bit code, `first << 32 | second`, so that sorting
or searching pairs is sorting or searching one array. `code >> 32` and `code & LOW` take it apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]
LOW = 0xFFFF_FFFF


def keep_scratch_memory() -> None:
    """Spare each batch a tenth of its time, which goes into page faults on its short-lived arrays.

    glibc hands large blocks back to the system until it has once freed a larger one: see mallopt(3).
    """
    np.empty(12 << 20, np.uint8)


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges end to end. Return each element's range, and the element."""
    owners, elements = (
        np.arange(len(starts)).repeat(lengths),
        (starts + lengths - lengths.cumsum()).repeat(lengths),
    )
    return owners, np.arange(len(owners)) + elements


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Return where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return begins.nonzero()[0]


def distinct(values: Ints) -> Ints:
    """Like np.unique, which hashes integers and is several times slower than this sort."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def stable_order(values: Ints) -> Ints:
    """Like a stable argsort of codes. A plain sort is faster, where each code has room for its place."""
    place_bits = len(values).bit_length()
    if place_bits < 10 or values.dtype != np.int64:
        return values.argsort(kind="stable")
    highs, lows = values >> 32, values & LOW
    low_bits = int(lows.max()).bit_length()
    if highs.min() < 0 or int(highs.max()).bit_length() + low_bits + place_bits > 63:
        return values.argsort(kind="stable")
    packed = (highs << low_bits | lows) << place_bits | np.arange(len(values))
    packed.sort()
    order: Ints = packed & (1 << place_bits) - 1
    return order


def numbered(values: Ints) -> tuple[Ints, Ints]:
    """Return the distinct values in order, and each value's place among them."""
    order = stable_order(values)
    ordered = values[order]
    begins = np.ones(len(values), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    places = np.empty(len(values), np.int64)
    places[order] = begins.cumsum() - 1
    return ordered[begins], places


def look_up(keys: Ints, values: NDArray[Any], wanted: Ints) -> NDArray[Any]:
    """Return the value of each wanted key among the sorted `keys`, or 0 where it is not there."""
    if not len(keys):
        return np.zeros(len(wanted), values.dtype)
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    found: NDArray[Any] = values[places] * (keys[places] == wanted)
    return found


def among(keys: Ints, wanted: Ints) -> Bools:
    """Return whether each wanted key is one of the sorted `keys`."""
    return places_in(keys, wanted) >= 0


def places_in(keys: Ints, wanted: Ints) -> Ints:
    """Return where each wanted key is among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def group_sum(groups: Ints, values: NDArray[Any], size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_max(groups: Ints, values: NDArray[Any], size: int, floor: float = 0.0) -> Floats:
    highest = np.full(size, floor, np.float64)
    np.maximum.at(highest, groups, values.astype(np.float64, copy=False))
    return highest


def best_of_groups(groups: Ints, scores: NDArray[Any], limit: int) -> Ints:
    """Return the places of each group's highest scores: by group, best first, ties as they stand."""
    # A float's bits order as it does once the negative ones are mirrored; one sort then does for two.
    bits = (0 - scores.astype(np.float32)).view(np.int32)
    order = stable_order(groups.astype(np.int64) << 32 | (bits ^ (bits >> 31 | -(1 << 31))).view(np.uint32))
    firsts = run_starts(groups[order])
    rank = np.arange(len(order)) - firsts.repeat(np.diff(firsts, append=len(order)))
    best: Ints = order[rank < limit]
    return best


@dataclass(frozen=True, slots=True)
class Tally:
    """Sums by sparse integer codes."""

    codes: Ints
    sums: Floats

    @classmethod
    def of(cls, codes: Ints, weights: Floats) -> Self:
        distinct_codes, places = numbered(codes)
        return cls(distinct_codes, group_sum(places, weights, len(distinct_codes)))

    @classmethod
    def of_pairs(cls, firsts: Ints, seconds: Ints, weights: Floats) -> Self:
        """Leave out the sums of 0. Where the pairs fill much of their table, that saves the sort."""
        width = int(seconds.max(initial=0)) + 1
        if int(firsts.max(initial=0)) * width > 8 * len(weights):
            return cls.of((firsts << 32 | seconds)[weights != 0], weights[weights != 0])
        sums = group_sum(firsts * width + seconds, weights, 0)
        cells = sums.nonzero()[0]
        return cls(cells // width << 32 | cells % width, sums[cells])

    def __getitem__(self, codes: Ints) -> Floats:
        return look_up(self.codes, self.sums, codes)
