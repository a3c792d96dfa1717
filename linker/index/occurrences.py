"""Where the keys of a lexicon stand in a text."""

from collections.abc import Iterable
from itertools import accumulate, compress

import numpy as np

from linker.index.arrays import Ints
from linker.index.lexicon import Lexicon
from linker.index.text import Text

_REACH = 120
"""In code points: no longer name is looked for."""


def occurrences(text: Text, lexicon: Lexicon) -> Ints:
    """Return a row of (first word, number of words, key) for each match, in the order of the text."""
    if id(lexicon) not in text.found:
        firsts = compress(range(len(text.stems)), map(lexicon.begins_a_key, text.stems))
        text.found[id(lexicon)] = keys_among(text.stems, firsts, lexicon)
    return text.found[id(lexicon)]


def keys_among(stems: list[str], firsts: Iterable[int], lexicon: Lexicon) -> Ints:
    """Return the same rows for the matches that begin at the given words."""
    joined, prefixes = " ".join(stems) + " ", lexicon.keys.iter_prefixes_with_ids
    lengths = list(accumulate(map(len, stems), initial=0))
    found = [
        value
        for first in (firsts if len(lexicon) else ())
        for key, number in prefixes(joined[lengths[first] + first : lengths[first] + first + _REACH])
        for value in (first, key.count(" "), number)
    ]
    return np.array(found, np.int64).reshape(-1, 3)
