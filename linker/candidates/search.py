"""Finding a lexicon's keys that resemble each of many names."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linker.candidates.resemblance import QueryWords, measured
from linker.index.arrays import LOW, Floats, Ints, best_of_groups, distinct, group_sum, offsets_of, run_starts
from linker.index.lexicon import Lexicon, compact
from linker.index.words import is_mark

_POSTINGS_OF_A_PHRASE = 300
_POSTINGS_OF_A_WORD = 80
_POSTINGS_AT_ONCE = 20_000
"""So many stay in the processor's cache."""
_KEYS_BY_WORDS = 28
_BROADER_KEYS = 6
_KEYS_BY_TRIGRAMS = 8
_UNKNOWN_WORD_WEIGHT = 0.8
_LONGEST_PHRASE = 6


class KeyMatches(NamedTuple):
    queries: Ints
    keys: Ints
    measures: Floats
    """A column for each of MEASURES."""


def _parts(key: str) -> list[str]:
    """Return the shorter runs of a key's last words."""
    words = key.split()[-_LONGEST_PHRASE:]
    runs = (words[first:last] for first in range(len(words)) for last in range(first + 1, len(words) + 1))
    return [" ".join(run) + " " for run in runs if len(run) > 1 or len(run[0]) > 2]


class Search:
    def __init__(self, lexicon: Lexicon, variants: Callable[[str], dict[str, float]]) -> None:
        self.lexicon = lexicon
        self._variants = variants
        self._word = lru_cache(maxsize=1 << 16)(self._read_word)

    def exact(self, keys: Sequence[str]) -> Ints:
        """Return (query << 32 | key) for the keys that equal a query but for spaces."""
        found = np.array([self.lexicon.compacts.get(compact(key), -1) for key in keys], np.int64)
        queries = (found >= 0).nonzero()[0]
        owners, matches = self.lexicon.compact_keys.gather(found[queries])
        pairs: Ints = queries[owners] << 32 | matches
        return pairs

    def matches(self, keys: Sequence[str], known: Ints, misspelt: Ints) -> KeyMatches:
        """Measure the `known` pairs, those that share words, and more for the queries with no exact match."""
        words = self._words(keys)
        nearest = self.lexicon.trigrams.nearest(
            [keys[query] for query in misspelt.tolist()], _KEYS_BY_TRIGRAMS
        )
        by_trigrams = [
            query << 32 | found.astype(np.int64) for query, found in zip(misspelt, nearest, strict=True)
        ]
        parts = [
            query << 32 | found
            for query in misspelt.tolist()
            for found in map(self.lexicon.keys.get, _parts(keys[query]))
            if found is not None
        ]
        pairs = distinct(
            np.concatenate([known, *self._by_words(words), *by_trigrams, np.array(parts, np.int64)])
        )
        queries, found = pairs >> 32, pairs & LOW
        return KeyMatches(queries, found, measured(self.lexicon, keys, words, queries, found))

    def _read_word(self, word: str) -> tuple[float, bool, list[int], list[float]]:
        numbers, weights = self.lexicon.words, self.lexicon.word_weights
        known = {numbers[other]: alike for other, alike in self._variants(word).items() if other in numbers}
        # A word is no rarer than its close variants together.
        close = [float(weights[number]) for number, alike in known.items() if alike > 0.8]
        return min(close, default=_UNKNOWN_WORD_WEIGHT), is_mark(word), list(known), list(known.values())

    def _words(self, keys: Sequence[str]) -> QueryWords:
        split = [dict.fromkeys(key.split()) for key in keys]
        read = [self._word(word) for words in split for word in words]
        lengths = np.array([len(words) for words in split], np.int64)
        owners = np.arange(len(keys)).repeat(lengths)
        weights = np.array([entry[0] for entry in read])
        marks = np.array([entry[1] for entry in read], bool)
        origins = np.arange(len(read)).repeat([len(entry[2]) for entry in read])
        return QueryWords(
            query_weights=group_sum(owners, weights, len(keys)).clip(min=1e-6),
            query_lengths=lengths,
            query_marks=group_sum(owners, marks, len(keys)),
            queries=owners[origins],
            words=np.array([word for entry in read for word in entry[2]], np.int64),
            likeness=np.array([alike for entry in read for alike in entry[3]]),
            weights=weights[origins],
            marks=marks[origins],
            is_last=origins == offsets_of(lengths)[1:][owners[origins]] - 1,
            origins=origins,
        )

    def _by_words(self, words: QueryWords) -> Iterator[Ints]:
        limits = np.where(words.query_lengths[words.queries] > 1, _POSTINGS_OF_A_PHRASE, _POSTINGS_OF_A_WORD)
        lengths = np.minimum(self.lexicon.word_keys.lengths(words.words), limits)
        starts = run_starts(words.queries)
        blocks = run_starts(offsets_of(lengths)[starts] // _POSTINGS_AT_ONCE)
        for first, last in pairwise([*starts[blocks].tolist(), len(lengths)]):
            yield from self._best_by_words(words, *self._shared(words, slice(first, last), lengths))

    def _shared(self, words: QueryWords, block: slice, lengths: Ints) -> tuple[Ints, Ints, Floats]:
        """Return queries, the keys that have some of their words, and the weight of those words."""
        postings, queries, lengths = self.lexicon.word_keys, words.queries[block], lengths[block]
        # One plain sort of query, key and word, packed in that order. A query goes by its first word.
        bits = len(queries).bit_length()
        codes = (queries.searchsorted(queries) << 31 + bits | np.arange(len(queries))).repeat(lengths)
        places = np.arange(len(codes))
        places += (postings.offsets[words.words[block]] + lengths - lengths.cumsum()).repeat(lengths)
        codes |= postings.values.take(places).astype(np.int64) << bits
        codes.sort()
        weights = (words.weights[block] * words.likeness[block]).take(codes & (1 << bits) - 1)
        codes >>= bits
        firsts = run_starts(codes)
        pairs = codes.take(firsts)
        return queries.take(pairs >> 31), pairs & (1 << 31) - 1, np.add.reduceat(weights, firsts)

    def _best_by_words(self, words: QueryWords, queries: Ints, keys: Ints, shared: Floats) -> Iterator[Ints]:
        ours = words.query_weights[queries]
        shared = np.minimum(shared, ours)
        of_query, of_key = shared / ours, shared / np.maximum(self.lexicon.key_weights[keys], shared)
        prominence, is_phrase = self.lexicon.prominence[keys], (words.query_lengths > 1)[queries]
        # Every name that holds a single word fits it about as well, so there prominence must choose.
        alike = 0.6 * of_query + 0.4 * of_key + np.where(is_phrase, 0.25, 0.8) * prominence
        # A phrase that no name covers often means the broad entity that a part of it names.
        broader = (0.2 * of_query + 0.8 * of_key + prominence) * is_phrase
        starts = run_starts(queries)
        sizes = np.diff(starts, append=len(queries))
        for scores, limit in ((alike, _KEYS_BY_WORDS), (broader, _BROADER_KEYS)):
            close = (scores > (0.6 * np.maximum.reduceat(scores, starts)).repeat(sizes)).nonzero()[0]
            chosen = close[best_of_groups(queries[close], scores[close], limit)]
            yield queries[chosen] << 32 | keys[chosen]
