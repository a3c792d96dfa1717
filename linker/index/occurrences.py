"""Where the keys of a lexicon stand in a text."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from struct import Struct

import numpy as np
from marisa_trie import Trie

from linker.index.arrays import Bools, Ints
from linker.index.ragged import Ragged
from linker.index.text import Text

_REACH = 120
"""In code points: no longer name is looked for."""
_MOST_KEYS_SIEVED = 2_000_000
"""For more, making the sieve would hold up a process's first link."""
_WORD_AND_KEY = Struct("ii")


class Finder:
    """A word alone is looked up once. The trie is searched only where two words may open a key together."""

    def __init__(self, keys: Trie, words: Trie, key_words: Ragged) -> None:
        self._keys, self._key_words = keys, key_words
        self._sieve_bits = (4 * len(keys) + 1).bit_length()

        @lru_cache(maxsize=1 << 16)
        def numbers(stem: str) -> bytes:
            word = words.get(stem, -1)
            return _WORD_AND_KEY.pack(word, -1 if word < 0 else keys.get(stem + " ", -1))

        self._numbers = numbers

    def occurrences(self, text: Text) -> Ints:
        """Return a row of (first word, number of words, key) for each match, in the order of the text."""
        if self not in text.found:
            text.found[self] = self._search(text.stems if len(self._keys) else [])
        return text.found[self]

    def keys_among(self, stems: list[str], firsts: Iterable[int]) -> Ints:
        """Return the same rows for the matches that begin at the given words."""
        joined, prefixes = " ".join(stems) + " ", self._keys.iter_prefixes_with_ids
        lengths = list(accumulate(map(len, stems), initial=0))
        found = [
            value
            for first in firsts
            for key, number in prefixes(joined[lengths[first] + first : lengths[first] + first + _REACH])
            for value in (first, key.count(" "), number)
        ]
        return np.array(found, np.int64).reshape(-1, 3)

    def _search(self, stems: list[str]) -> Ints:
        words, keys = np.frombuffer(b"".join(map(self._numbers, stems)), np.int32).reshape(-1, 2).T
        is_searched = np.zeros(len(stems), bool)
        is_searched[:-1] = (words[:-1] | words[1:]) >= 0
        if len(self._keys) <= _MOST_KEYS_SIEVED:
            # A key's words are listed without repeats, so the sieve knows nothing of "Bora Bora".
            is_searched[:-1] &= self._sieve[self._holes(words[:-1], words[1:])] | (words[:-1] == words[1:])
        alone = ((keys >= 0) & ~is_searched).nonzero()[0]
        rows = np.ones((len(alone), 3), np.int64)
        rows[:, 0], rows[:, 2] = alone, keys[alone]
        rows = np.concatenate([rows, self.keys_among(stems, is_searched.nonzero()[0].tolist())])
        return rows[rows[:, 0].argsort(kind="stable")]

    @cached_property
    def _sieve(self) -> Bools:
        firsts, words = self._key_words.offsets[:-1][self._key_words.lengths() > 1], self._key_words.values
        sieve = np.zeros(1 << self._sieve_bits, bool)
        sieve[self._holes(words[firsts], words[firsts + 1])] = True
        return sieve

    def _holes(self, firsts: Ints, seconds: Ints) -> Ints:
        mixed = firsts.astype(np.uint32) * np.uint32(0x9E3779B1) + seconds.astype(np.uint32)
        holes: Ints = mixed * np.uint32(0x85EBCA6B) >> 32 - self._sieve_bits
        return holes
