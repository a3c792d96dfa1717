"""The words that pairs of a query and a text share, and the scores that are made of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linker.index.arrays import Floats, Ints, group_sum, look_up
from linker.index.term_counts import Counts, TermCounts

BM25_SATURATION = 1.2
"""κ of equation 7.3, at Lucene's default (7.4.1)."""
BM25_LENGTH_SCALING = 0.75
"""ν, likewise."""
SMOOTHING = 0.2
"""Jelinek and Mercer's α (7.3): the weight of the whole collection's language model."""


class Overlap:
    """Pair i is the query `owners[i]` with the text `rows[i]`."""

    def __init__(self, queries: Counts, owners: Ints, texts: TermCounts, rows: Ints) -> None:
        self._queries, self._owners, self._texts, self._rows = queries, owners, texts, rows
        self._vocabulary = texts.vocabulary
        # Of each pair, the side with fewer words is looked up in the other.
        shorter = queries.cells.lengths(owners) < texts.counts.cells.lengths(rows)
        pairs, words, asked, found = _shared(shorter.nonzero()[0], queries, owners, texts.counts, rows)
        others = _shared((~shorter).nonzero()[0], texts.counts, rows, queries, owners)
        self._pairs, self._words = np.append(pairs, others[0]), np.append(words, others[1])
        self._asked, self._found = np.append(asked, others[3]), np.append(found, others[2])
        self._lengths = texts.counts.totals[rows[self._pairs]]

    @cached_property
    def _idf(self) -> Floats:
        return self._vocabulary.idf(self._words)

    def _sum(self, of_words: Floats) -> Floats:
        """A word counts as often as the query has it."""
        return group_sum(self._pairs, self._asked * of_words, len(self._rows))

    def _over_query_norm(self, sums: Floats) -> Floats:
        scaled: Floats = sums / self._vocabulary.norms(self._queries).clip(min=1e-9)[self._owners]
        return scaled

    def cosine(self) -> Floats:
        """Of the TF-IDF vectors."""
        products = self._sum(self._found * self._idf**2)
        return self._over_query_norm(products / self._texts.norms[self._rows].clip(min=1e-9))

    def tf_idf(self) -> Floats:
        """Equation 7.2, with Lucene's factors: the root of the frequency, over the root of the length."""
        coordination = self._sum(np.ones(1)) / self._queries.totals[self._owners].clip(min=1)
        sums = self._sum(np.sqrt(self._found / self._lengths) * self._idf**2)
        return self._over_query_norm(coordination * sums)

    def bm25(self) -> Floats:
        """Equations 7.3 and 7.4. As in Lucene, 1 is added under the logarithm, so no match counts against."""
        holders = self._vocabulary.frequencies(self._words)
        idf = np.log1p((self._vocabulary.texts - holders + 0.5) / (holders + 0.5))
        length = 1 - BM25_LENGTH_SCALING + BM25_LENGTH_SCALING * self._lengths / self._vocabulary.mean_length
        return self._sum(idf * self._found * (BM25_SATURATION + 1) / (self._found + BM25_SATURATION * length))

    def language_model(self) -> Floats:
        """The logarithm of equation 7.5, smoothed, less what a text without any of the words would get."""
        background = look_up(self._vocabulary.words, self._vocabulary.shares, self._words)
        return self._sum(np.log1p((1 - SMOOTHING) * self._found / self._lengths / (SMOOTHING * background)))


def _shared(
    pairs: Ints, walked: Counts, walked_rows: Ints, searched: Counts, searched_rows: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
    """For each shared word of these pairs, return the pair, the word, and its count on each side."""
    places, words, counts = walked.gather(walked_rows[pairs])
    others = searched.at(searched_rows[pairs][places], words)
    hits = others.nonzero()[0]
    return pairs[places[hits]], words[hits], counts[hits], others[hits]


FORMULAS: dict[str, Callable[[Overlap], Floats]] = {
    "tf-idf": Overlap.tf_idf,
    "bm25": Overlap.bm25,
    "language-model": Overlap.language_model,
}


@dataclass(frozen=True, slots=True)
class WordMatcher:
    texts: TermCounts
    formula: Callable[[Overlap], Floats]

    def scores(self, contexts: Sequence[list[str]], owners: Ints, entities: Ints) -> Floats:
        scores = self.formula(Overlap(Counts.of_texts(contexts), owners, self.texts, entities))
        return np.where(self.texts.counts.totals[entities] > 0, scores, np.nan)
