"""Where the keys of a lexicon stand in a text."""

from itertools import accumulate

import numpy as np

from linker.index.arrays import Ints
from linker.index.lexicon import Lexicon
from linker.index.text import Text

_REACH = 120
"""In code points: no longer name is looked for."""


def occurrences(text: Text, lexicon: Lexicon) -> Ints:
    """Return a row of (first word, number of words, key) for each match, in the order of the text."""
    if id(lexicon) not in text.found:
        joined = " ".join(text.stems) + " "
        starts = accumulate((len(stem) + 1 for stem in text.stems), initial=0)
        prefixes = lexicon.keys.iter_prefixes_with_ids
        found = [
            (first, key.count(" "), number)
            for first, start in enumerate(starts if len(lexicon) else ())
            for key, number in prefixes(joined[start : start + _REACH])
        ]
        text.found[id(lexicon)] = np.array(found, np.int64).reshape(-1, 3)
    return text.found[id(lexicon)]
