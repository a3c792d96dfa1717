"""Finding the keys that share most character trigrams with a misspelt or compounded one."""

import itertools
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Ints, distinct, run_starts
from linker.index.blocks import side_by_side
from linker.index.ragged import Ragged

_BUCKET_BITS = 18
_BLOCK_KEYS = 200_000
_POSTINGS_READ = 6000
"""A search reads its rarest trigrams up to this many postings: common ones cost most and say least."""
_LEAST_TRIGRAMS_READ = 4
_MANY_KEYS = 2_000_000
"""Among more, the postings read are those of little but the trigrams that a slip has made."""
_TRIGRAMS_PAST_A_SLIP = 6
"""A slip spoils up to four, so two of any six are right."""
_KEYS_CHECKED = 300


def _hashed(keys: Sequence[str]) -> tuple[Ints, Ints]:
    """Return each trigram's key and bucket. None spans two words, so word order does not matter."""
    points = np.frombuffer((" " + "".join(keys)).encode("utf-32-le"), np.uint32)
    owners = np.arange(len(keys), dtype=np.int32).repeat([len(key) for key in keys])[:-1]
    mixed = (points[:-2] * np.uint32(0x9E3779B1) ^ points[1:-1]) * np.uint32(0x85EBCA6B) ^ points[2:]
    buckets = (mixed * np.uint32(0xC2B2AE35)) >> (32 - _BUCKET_BITS)
    inside = points[1:-1] != ord(" ")
    return owners[inside], buckets[inside].astype(np.int32)


def trigram_similarity(one: str, other: str) -> float:
    """Return Dice's coefficient over the trigrams of two keys."""
    ours, theirs = ({f" {key}"[i : i + 3] for i in range(len(key) - 1)} for key in (one, other))
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


@dataclass(frozen=True, slots=True)
class Trigrams:
    postings: Ragged
    sizes: Ints
    """The number of trigrams in each key."""

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        parts, sizes, first = [], np.zeros(len(keys), np.uint8), 0
        for block in batched(keys, _BLOCK_KEYS):
            owners, buckets = _hashed(block)
            sizes[first : first + len(block)] = np.bincount(owners, minlength=len(block)).clip(max=255)
            parts.append(Ragged.of_pairs(buckets, owners + first, 1 << _BUCKET_BITS))
            first += len(block)
        return cls(side_by_side(parts, 1 << _BUCKET_BITS), sizes)

    def nearest(self, keys: Sequence[str], limit: int) -> list[Ints]:
        """For each key, return up to `limit` filed keys that look like it, in no order."""
        owners, buckets = _hashed(keys)
        pairs = distinct(owners.astype(np.int64) << 32 | buckets)
        owners, buckets = pairs >> 32, pairs & LOW
        lengths = self.postings.lengths(buckets)
        order = np.lexsort((lengths, owners))
        starts, lengths = self.postings.offsets[buckets[order]].tolist(), lengths[order].tolist()
        bounds = owners.searchsorted(np.arange(len(keys) + 1)).tolist()
        search = self._nearest_of_many if len(self.sizes) > _MANY_KEYS else self._nearest
        return [
            search(starts[first:last], list(lengths[first:last]), limit)
            for first, last in itertools.pairwise(bounds)
        ]

    def _nearest(self, starts: list[int], lengths: list[int], limit: int) -> Ints:
        read: list[Ints] = []
        postings = 0
        for start, length in zip(starts, lengths, strict=True):
            if postings + length > _POSTINGS_READ and len(read) >= _LEAST_TRIGRAMS_READ:
                break
            if length:
                read.append(self.postings.values[start : start + length])
                postings += length
        if not read:
            return np.zeros(0, np.int32)
        hits = np.concatenate(read)
        hits.sort()
        firsts = run_starts(hits)
        shared = np.append(firsts[1:], len(hits)) - firsts
        close = (shared > shared.max() // 2).nonzero()[0]
        found: Ints = hits[firsts[close]]
        if len(found) <= limit:
            return found
        size_gap = np.abs(self.sizes[found].astype(np.int32) - len(starts))
        scores = shared[close] / len(read) - 0.4 * size_gap / (len(starts) + size_gap)
        best: Ints = found[np.argsort(-scores, kind="stable")[:limit]]
        return best

    def _nearest_of_many(self, starts: list[int], lengths: list[int], limit: int) -> Ints:
        """Take the keys that have two of the rarest trigrams, and look the best up under all the others."""
        rows = [
            self.postings.values[start : start + size] for start, size in zip(starts, lengths, strict=True)
        ]
        read = max(_TRIGRAMS_PAST_A_SLIP, bisect(list(itertools.accumulate(lengths)), _POSTINGS_READ))
        hits = np.concatenate([np.zeros(0, np.int32), *rows[:read]])
        hits.sort()
        again = hits[1:][hits[1:] == hits[:-1]]
        if not len(again):
            return self._nearest(starts, lengths, limit)
        firsts = run_starts(again)
        found, shared = again[firsts], np.diff(firsts, append=len(again)) + 1
        sizes = self.sizes[found].astype(np.int16)
        doubts = np.abs(sizes - len(rows)) - 2 * shared.astype(np.int16)
        best = np.sort(doubts.argsort(kind="stable")[: max(_KEYS_CHECKED, limit)])
        found, shared, sizes = found[best], shared[best], sizes[best]
        for row in rows[read:]:
            shared += row.take(row.searchsorted(found), mode="clip") == found
        nearest: Ints = found[np.argsort(-shared / (sizes + len(rows)), kind="stable")[:limit]]
        return nearest
