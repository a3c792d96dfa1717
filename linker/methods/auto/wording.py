"""The words of a slate's passages as one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from struct import Struct
from typing import Self

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import Bools, Ints, distinct, offsets_of
from linker.index.everyday import EverydayWords
from linker.index.terms import term
from linker.index.words import checksum, stem

_COMMON = 0.4
_TOO_COMMON_FOR_A_NAME = 0.68
_PACKED = Struct("=Ii???")
_ROW = np.dtype([("stem", "u4"), ("term", "i4"), ("lower", "?"), ("common", "?"), ("may_name", "?")])


@dataclass(frozen=True, slots=True)
class Wording:
    ranges: list[tuple[int, int]]
    """Each passage's words in its text."""
    offsets: Ints
    """Where they begin in the next three."""
    is_lower: Bools
    is_common: Bools
    may_name: Bools
    """Whether the word could be a name by itself."""
    terms: Ints
    """passage << 32 | term, sorted."""
    sizes: Ints
    """Each passage's number of distinct stems."""

    @classmethod
    def of(cls, passages: Sequence[Passage], everyday: EverydayWords) -> Self:
        ranges = [passage.text.words_of(passage.start, passage.end) for passage in passages]
        words = [
            passage.text.words[first:last] for passage, (first, last) in zip(passages, ranges, strict=True)
        ]
        rows = np.frombuffer(b"".join(map(_packer(everyday.commonness), chain.from_iterable(words))), _ROW)
        lengths = list(map(len, words))
        owners = (np.arange(len(passages)) << 32).repeat(lengths)
        return cls(
            ranges,
            offsets_of(lengths),
            rows["lower"],
            rows["common"],
            rows["may_name"],
            distinct(owners | rows["term"]),
            np.bincount(distinct(owners | rows["stem"]) >> 32, minlength=len(passages)),
        )


@lru_cache(maxsize=4)
def _packer(commonness_of: Callable[[str], float]) -> Callable[[str], bytes]:
    """Joining bytes is the quickest way from a list of words to arrays."""

    @lru_cache(maxsize=1 << 16)
    def packed(word: str) -> bytes:
        commonness = commonness_of(word_stem := stem(word))
        may_name = commonness < _TOO_COMMON_FOR_A_NAME and len(word) > 1 and not word.isdigit()
        return _PACKED.pack(
            checksum(word_stem), term(word_stem), word.islower(), commonness > _COMMON, may_name
        )

    return packed
