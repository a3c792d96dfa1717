"""The stretches of a text that might be mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from linker.index.cutting import words_in
from linker.index.index import Index
from linker.methods.spotting.reading import CONTENT_WORD, FUNCTION_WORD, Reading

_LEAST_HEADSHIP = 0.35
_LONGEST_PHRASE = 4
_LONGEST_RUN = 6
_BREAK = re.compile(r"\n\s*\n|[!?;]\s|\t|。")
_FIRST_UNSPACED_SCRIPT = "\u0e00"

Words = tuple[int, int]
"""The first word and, exclusive, the last."""


@dataclass(slots=True)
class Proposal:
    first: int
    last: int
    keys: list[int]
    """In each of the index's lexicons; -1 where there is none."""
    is_inflected: bool = False
    abbreviation: str | None = None
    """The short form, if the text defines one and this is it or its long form."""


def proposals(reading: Reading, index: Index) -> list[Proposal]:
    """Return the known names in the text, and whatever else looks like a name, in order."""
    text, lexicons = reading.text, index.lexicons
    found: dict[Words, Proposal] = {}
    unknown = [-1] * len(lexicons)
    for source, lexicon in enumerate(lexicons):
        for first, length, key in lexicon.finder.occurrences(text).tolist():
            if _is_plausible(reading, first, last := first + length):
                found.setdefault((first, last), Proposal(first, last, unknown.copy())).keys[source] = key
    for first, length, key in _inflected(reading, index):
        if (first, last := first + length) not in found and _is_plausible(reading, first, last):
            found[first, last] = Proposal(first, last, [key, *unknown[1:]], is_inflected=True)
    defined = dict(_defined(reading))
    for first, last in (*_capitalised_runs(reading), *_rare_tokens(reading), *_phrases(reading), *defined):
        if (first, last) not in found and first < last and _is_plausible(reading, first, last):
            stems = text.stems[first:last]
            found[first, last] = Proposal(
                first, last, [names.loosely(stems) if len(names) else -1 for names in lexicons]
            )
    for words in defined.keys() & found.keys():
        found[words].abbreviation = defined[words]
    return [found[words] for words in sorted(found)]


def _is_plausible(reading: Reading, first: int, last: int) -> bool:
    if _is_glued(reading, first) or _is_glued(reading, last):
        return False
    if last - first > 1:
        return not any(gap != " " and _BREAK.search(gap) for gap in reading.text.gaps[first + 1 : last])
    word = reading.text.words[first]
    stands_out = reading.capital[first] and (not reading.opens[first] or (word.isupper() and len(word) > 1))
    return not word.isdigit() and (stands_out or reading.commonness[first] < FUNCTION_WORD)


def _is_glued(reading: Reading, place: int) -> bool:
    """Whether a boundary here would cut a token such as "IL6"."""
    words = reading.text.words
    touching = not reading.text.gaps[place] and 0 < place < len(words)
    return touching and max(words[place - 1][-1], words[place][0]) < _FIRST_UNSPACED_SCRIPT


def _inflected(reading: Reading, index: Index) -> list[list[int]]:
    """Find the names that the text has in another case or number, as "Москве" for "Москва"."""
    bases = [word.base for word in reading.facts]
    changed = [place for place, stem in enumerate(reading.text.stems) if stem != bases[place]]
    firsts = sorted({first for place in changed for first in range(max(place - 2, 0), place + 1)})
    rows: list[list[int]] = index.kb_names.finder.keys_among(bases, firsts).tolist()
    return rows


def _capitalised_runs(reading: Reading) -> Iterator[Words]:
    words, capital, first = reading.text.words, reading.capital, 0
    for place, gap in enumerate(reading.text.gaps[1:], 1):
        joins = gap in (" ", "-", ".", "'") or (gap == ". " and len(words[place - 1]) == 1)
        if not (capital[first] and joins and place < len(words) and capital[place]):
            if capital[first] and place - first <= _LONGEST_RUN:
                yield first, place
                if reading.opens[first] or reading.commonness[first] > 0.4:  # as in "President Okoro"
                    yield first + 1, place
                yield place - 1, place
            first = place


def _rare_tokens(reading: Reading) -> Iterator[Words]:
    """Yield what stands between spaces, if it is no everyday word and no plain number."""
    first = 0
    for place, gap in enumerate(reading.text.gaps[1:], 1):
        if gap not in ("", "-", "/", ".") or place == len(reading.commonness):
            words = reading.text.words[first:place]
            is_odd = not reading.commonness[first] or (len(words) > 1 and any(map(str.isdigit, words)))
            if is_odd and (not words[0].isdigit() or len(words[-1]) > 2) and len(words) <= 2 * _LONGEST_RUN:
                yield first, place
            first = place


def _phrases(reading: Reading) -> Iterator[Words]:
    """Yield the runs of content words that end in a word that many names end in, such as "syndrome"."""
    words, gaps, commonness = reading.text.words, reading.text.gaps, reading.commonness
    for head, facts in enumerate(reading.facts):
        if facts.headship > _LEAST_HEADSHIP and facts.commonness < CONTENT_WORD and words[head].islower():
            for first in range(head - 1, max(head - _LONGEST_PHRASE, -1), -1):
                is_content = commonness[first] < CONTENT_WORD or len(words[first]) == 1
                if not is_content or gaps[first + 1] not in ("", " ", "-"):
                    break
                yield first, head + 1


def _defined(reading: Reading) -> Iterator[tuple[Words, str]]:
    """Yield where each defined abbreviation, or its long form, stands."""
    by_first_word: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
    for short, long in reading.text.long_forms.items():
        for name in filter(None, map(words_in, (short, long))):
            by_first_word[name[0]].append((name, short))
    words = reading.text.words
    for first, word in enumerate(words if by_first_word else ()):
        for name, short in by_first_word.get(word, ())[:20]:
            if words[first : first + len(name)] == name:
                yield (first, first + len(name)), short
