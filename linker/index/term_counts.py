"""How often each word stands in each of many texts: what TF-IDF, BM25 and language models are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, Tally, group_sum, look_up, numbered, offsets_of
from linker.index.ragged import Ragged
from linker.index.words import checksum


@lru_cache(maxsize=1 << 17)
def word_code(word: str) -> int:
    """A hash in place of a vocabulary, so that texts counted apart can be compared."""
    return checksum(word) >> 1


def coded(texts: Iterable[Sequence[str]]) -> Ragged:
    return Ragged.of_rows([list(map(word_code, text)) for text in texts])


@dataclass(frozen=True, slots=True)
class Counts:
    """A sparse table. Its columns are words, or anything else that has a number."""

    cells: Ragged
    """row << 32 | column, ascending."""
    counts: Floats
    totals: Floats
    """Of each row."""

    @classmethod
    def of(cls, rows: Ints, columns: Ints, size: int, amounts: Floats | None = None) -> Self:
        tally = Tally.of(
            rows.astype(np.int64) << 32 | columns, np.ones(len(rows)) if amounts is None else amounts
        )
        owners = tally.codes >> 32
        return cls(
            Ragged(offsets_of(np.bincount(owners, minlength=size)), tally.codes),
            tally.sums.astype(np.float32),
            group_sum(owners, tally.sums, size).astype(np.float32),
        )

    @classmethod
    def of_texts(cls, texts: Iterable[Sequence[str]]) -> Self:
        words = coded(texts)
        return cls.of(words.owners(), words.values, len(words))

    def __len__(self) -> int:
        return len(self.cells)

    def at(self, rows: Ints, columns: Ints) -> Floats:
        return look_up(self.cells.values, self.counts, rows.astype(np.int64) << 32 | columns)

    def gather(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """For each cell of the rows, return its place in `rows`, its column and its count."""
        owners, places = self.cells.places(rows)
        return owners, self.cells.values[places] & LOW, self.counts[places]


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The statistics of a collection of texts. An empty row is no text."""

    words: Ints
    holders: Ints
    """Document frequencies."""
    shares: Floats
    """Of all the collection's words."""
    texts: int
    mean_length: float

    @classmethod
    def of(cls, counts: Counts) -> Self:
        words, places = numbered(counts.cells.values & LOW)
        uses, texts = group_sum(places, counts.counts, len(words)), int(np.count_nonzero(counts.totals))
        total = max(float(uses.sum()), 1.0)
        return cls(words, np.bincount(places), uses / total, texts, total / max(texts, 1))

    def frequencies(self, words: Ints) -> Ints:
        return look_up(self.words, self.holders, words)

    def idf(self, words: Ints) -> Floats:
        """Lucene's, which unlike log(|D| / df) is defined for a word that no text has."""
        idf: Floats = 1 + np.log((self.texts + 1) / (self.frequencies(words) + 1))
        return idf

    def norms(self, counts: Counts) -> Floats:
        """Return the length of each row's TF-IDF vector."""
        weights = counts.counts * self.idf(counts.cells.values & LOW)
        return np.sqrt(group_sum(counts.cells.values >> 32, weights**2, len(counts)))


@dataclass(frozen=True, slots=True)
class TermCounts:
    counts: Counts
    vocabulary: Vocabulary
    norms: Floats

    @classmethod
    def of(cls, counts: Counts, vocabulary: Vocabulary | None = None) -> Self:
        vocabulary = vocabulary or Vocabulary.of(counts)
        return cls(counts, vocabulary, vocabulary.norms(counts).astype(np.float32))
