"""Work on very many rows a block at a time, so that only the result takes memory."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from linker.index.arrays import spans
from linker.index.ragged import Ragged


def numbered_words(texts: Iterable[Iterable[str]]) -> tuple[list[str], Ragged]:
    """Return the words in the order of their first use, and each text's as places there."""
    numbers: defaultdict[str, int] = defaultdict()
    numbers.default_factory = numbers.__len__
    words, ends = array("i"), array("q", [0])
    for text in texts:
        words.extend(map(numbers.__getitem__, text))
        ends.append(len(words))
    numbers.default_factory = None  # else the cycle would keep it all until a collection
    return list(numbers), Ragged(np.frombuffer(ends, np.int64), np.frombuffer(words, np.int32))


def side_by_side(parts: Sequence[Ragged], size: int) -> Ragged:
    """Join each of the `size` rows of the parts, in the parts' order."""
    if len(parts) == 1:
        return parts[0]
    offsets = sum((part.offsets for part in parts), np.zeros(size + 1, np.int64))
    values, filled = np.empty(offsets[-1], np.int32), offsets[:-1].copy()
    for part in parts:
        lengths = part.lengths()
        values[spans(filled, lengths)[1]] = part.values
        filled += lengths
    return Ragged(offsets, values)
