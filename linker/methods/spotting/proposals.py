"""The stretches of a text that might be mentions, each with what can be seen of it in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from linker.candidates.abbreviations import defined_abbreviations
from linker.index.index import Index
from linker.index.lexicon import compact
from linker.index.occurrences import occurrences
from linker.index.text import Text

FUNCTION_WORD = 0.72
"""The commonness above which a word in lower case, or at the start of a sentence, names nothing."""
_LONGEST_RUN = 6
_BREAK = re.compile(r"\n|[!?;:]\s|\w?\.\s\s|\"")
_SENTENCE_END = re.compile(r"[.!?:]\W|\n|[\"“]$")
_JOINERS = ("", "-", "/", ".")


@dataclass(slots=True)
class Proposal:
    first: int
    last: int
    """Exclusive, in words."""
    keys: list[int] = field(default_factory=lambda: [-1, -1, -1])
    """In the KB's, the listed and the corpus's names."""
    is_defined: bool = False
    """The text gives it an abbreviation, or as one."""


class Reading:
    """One text, as the spotter sees it."""

    def __init__(self, text: Text, index: Index) -> None:
        self.text, self._index = text, index
        self.commonness = list(map(index.everyday_words.commonness, text.stems))
        self.capital = [word[0].isupper() for word in text.words]
        self.opens = [
            not n or bool(gap != " " and _SENTENCE_END.search(gap)) for n, gap in enumerate(text.gaps)
        ]
        """Whether a word begins a sentence, where its capital says nothing."""
        self.lower_stems = {stem for word, stem in zip(text.words, text.stems, strict=True) if word.islower()}
        inner = zip(text.stems, self.capital, self.opens, strict=False)
        self.proper_stems = {stem for stem, capital, opens in inner if capital and not opens}
        self.long_forms = defined_abbreviations(text.string)

    def proposals(self) -> list[Proposal]:
        found: dict[tuple[int, int], Proposal] = {}
        lexicons = (self._index.kb_names, self._index.listed_names, self._index.corpus_names)
        for source, lexicon in enumerate(lexicons):
            for first, length, key in occurrences(self.text, lexicon).tolist():
                if self._is_plausible(first, first + length):
                    found.setdefault((first, first + length), Proposal(first, first + length)).keys[
                        source
                    ] = key
        defined = set(self._defined())
        for first, last in (*self._capitalised_runs(), *self._rare_tokens(), *defined):
            if (first, last) not in found and first < last and self._is_plausible(first, last):
                proposal = found[first, last] = Proposal(first, last)
                squeezed = compact(" ".join(self.text.stems[first:last]))
                for source, lexicon in enumerate(lexicons):
                    if (number := lexicon.compacts.get(squeezed)) is not None:
                        proposal.keys[source] = int(lexicon.compact_keys[number][0])
        for place in defined & found.keys():
            found[place].is_defined = True
        return [found[place] for place in sorted(found)]

    def _is_plausible(self, first: int, last: int) -> bool:
        text = self.text
        if self._is_glued(first) or self._is_glued(last):
            return False
        if last - first > 1:
            return not any(gap != " " and _BREAK.search(gap) for gap in text.gaps[first + 1 : last])
        word = text.words[first]
        stands_out = self.capital[first] and (not self.opens[first] or (word.isupper() and len(word) > 1))
        return not word.isdigit() and (stands_out or self.commonness[first] < FUNCTION_WORD)

    def _is_glued(self, place: int) -> bool:
        """Whether a boundary here would cut a token such as "IL6"."""
        words = self.text.words
        return (
            0 < place < len(words)
            and not self.text.gaps[place]
            and words[place - 1][-1] < "\u0e00" > words[place][0]
        )

    def _capitalised_runs(self) -> Iterator[tuple[int, int]]:
        first = 0
        for place, gap in enumerate(self.text.gaps):
            goes_on = (
                place < len(self.capital)
                and self.capital[place]
                and (gap in (" ", "-", ".", "'") or (gap == ". " and len(self.text.words[place - 1]) == 1))
            )
            if not goes_on or place == first or not self.capital[first]:
                if place > first and self.capital[first] and place - first <= _LONGEST_RUN:
                    yield first, place
                    if self.opens[first] or self.commonness[first] > 0.4:  # as in "President Okoro"
                        yield first + 1, place
                    yield place - 1, place
                first = place

    def _rare_tokens(self) -> Iterator[tuple[int, int]]:
        first = 0
        for place, gap in enumerate(self.text.gaps):
            if place > first and (gap not in _JOINERS or place == len(self.commonness)):
                words = self.text.words[first:place]
                if any(map(str.isdigit, words)) or not self.commonness[first]:
                    yield from [(first, place)] if not words[0].isdigit() or len(words[-1]) > 2 else []
                first = place

    def _defined(self) -> Iterator[tuple[int, int]]:
        names = sorted({*self.long_forms, *self.long_forms.values()}, key=lambda name: (-len(name), name))
        for match in re.finditer("|".join(map(re.escape, names)), self.text.string) if names else ():
            yield self.text.words_of(*match.span())
