"""Counting more distinct pairs than memory holds."""

import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from kb_store.progress import Progress

_SHARES = 128
_BATCH = 10_000

Pair = tuple[str, str]


@dataclass(slots=True)
class PairCounter:
    """When memory is full, the counts are dealt out to files in `folder`, by the pair's first half."""

    folder: Path
    pairs_in_memory: int = 1_000_000
    _counts: Counter[Pair] = field(default_factory=Counter)
    _batches: Counter[int] = field(default_factory=Counter)

    def add(self, pairs: Iterator[Pair]) -> None:
        for batch in batched(pairs, _BATCH):
            self._counts.update(batch)
            if len(self._counts) >= self.pairs_in_memory:
                self._set_aside()

    def totals(self, progress: Progress) -> Iterator[tuple[str, str, int]]:
        if self._batches:
            self._set_aside()
        yield from ((*pair, count) for pair, count in self._counts.items())
        for done, (share, batches) in enumerate(self._batches.items()):
            progress("Adding up repeated triples", done, len(self._batches))
            counts: dict[Pair, int] = {}
            with (self.folder / str(share)).open("rb") as file:
                for _ in range(batches):
                    for pair, count in pickle.load(file).items():
                        counts[pair] = counts.get(pair, 0) + count
            yield from ((*pair, count) for pair, count in counts.items())

    def _set_aside(self) -> None:
        shares: defaultdict[int, dict[Pair, int]] = defaultdict(dict)
        for pair, count in self._counts.items():
            shares[zlib.crc32(pair[0].encode()) % _SHARES][pair] = count
        self._counts.clear()
        for share, counts in shares.items():
            self._batches[share] += 1
            with (self.folder / str(share)).open("ab") as file:
                pickle.dump(counts, file)
