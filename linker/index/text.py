"""A text cut into words, once and only when asked, for all the steps that read it."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate

from linker.index.abbreviations import defined_abbreviations
from linker.index.arrays import Ints
from linker.index.cutting import pieces_of
from linker.index.words import stem


class Text:
    def __init__(self, string: str, defined_earlier: dict[str, str] | None = None) -> None:
        """A section of a document also knows the abbreviations that those before it define."""
        self.string = string
        self._defined_earlier = defined_earlier or {}
        self.found: dict[object, Ints] = {}
        """The occurrences that each finder has found, kept because spotting and ranking both need them."""

    @cached_property
    def _pieces(self) -> list[str]:
        return pieces_of(self.string)

    @cached_property
    def _bounds(self) -> list[int]:
        return list(accumulate(map(len, self._pieces)))

    @cached_property
    def words(self) -> list[str]:
        return self._pieces[1::2]

    @cached_property
    def gaps(self) -> list[str]:
        """What stands before each word, and last what follows them all."""
        return self._pieces[::2]

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def starts(self) -> list[int]:
        return self._bounds[:-1:2]

    @cached_property
    def ends(self) -> list[int]:
        return self._bounds[1::2]

    @cached_property
    def long_forms(self) -> dict[str, str]:
        """What each abbreviation that the text defines stands for."""
        return self._defined_earlier | defined_abbreviations(self.string)

    def words_of(self, start: int, end: int) -> tuple[int, int]:
        """Return the range of the words that a span touches."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def neighbours(self, first: int, last: int) -> tuple[str, str]:
        """Return what stands on each side of a range of words: punctuation, a word, or 0 for a number."""
        before = self.gaps[first].strip(" ")[-1:] or (self.stems[first - 1] if first else "")
        after = self.gaps[last].strip(" ")[:1] or (self.stems[last] if last < len(self.stems) else "")
        return "0" if before.isdigit() else before, "0" if after.isdigit() else after

    def around(self, start: int, end: int, width: int) -> list[str]:
        first, last = self.words_of(start, end)
        return self.stems[max(first - width, 0) : last + width]
