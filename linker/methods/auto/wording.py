"""The words of a slate's passages as one table."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from struct import Struct

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import Ints, Numbers, distinct, offsets_of
from linker.index.everyday import EverydayWords
from linker.index.term_counts import word_code
from linker.index.terms import term
from linker.index.words import stem

_COMMON = 0.4
_TOO_COMMON_FOR_A_NAME = 0.68
_PACKED = Struct("=Ii???")
_ROW = np.dtype([("stem", "u4"), ("term", "i4"), ("lower", "?"), ("common", "?"), ("may_name", "?")])


class Wording:
    """Each part is made once, and only when asked."""

    def __init__(self, passages: Sequence[Passage], everyday: EverydayWords) -> None:
        self.passages, self._everyday = passages, everyday

    @cached_property
    def words(self) -> Numbers:
        """A record for each word. `may_name` says whether it could be a name by itself."""
        words = chain.from_iterable(passage.text.words for passage in self.passages)
        return np.frombuffer(b"".join(map(_packer(self._everyday.commonness), words)), _ROW)

    @cached_property
    def offsets(self) -> Ints:
        """Where each passage begins in `words`."""
        return offsets_of([len(passage.text.words) for passage in self.passages])

    @cached_property
    def terms(self) -> Ints:
        """passage << 32 | term, sorted."""
        return self._by_passage(self.words["term"])

    @cached_property
    def stems(self) -> Ints:
        """passage << 32 | the stem's word_code, sorted."""
        return self._by_passage(self.words["stem"])

    def _by_passage(self, codes: Ints) -> Ints:
        return distinct((np.arange(len(self.passages)) << 32).repeat(np.diff(self.offsets)) | codes)


@lru_cache(maxsize=4)
def _packer(commonness_of: Callable[[str], float]) -> Callable[[str], bytes]:
    """Joining bytes is the quickest way from a list of words to arrays."""

    @lru_cache(maxsize=1 << 16)
    def packed(word: str) -> bytes:
        commonness = commonness_of(word_stem := stem(word))
        may_name = commonness < _TOO_COMMON_FOR_A_NAME and len(word) > 1 and not word.isdigit()
        return _PACKED.pack(
            word_code(word_stem), term(word_stem), word.islower(), commonness > _COMMON, may_name
        )

    return packed
