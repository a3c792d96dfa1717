"""Where to cut a long text: between sentences that few telling words tie together."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from linker.index.arrays import LOW, Floats, Ints, distinct, group_sum
from linker.index.blocks import numbered_words
from linker.index.cutting import words_in
from linker.index.everyday import EverydayWords
from linker.index.words import stem

LONGEST_SECTION = 8000
"""In code points, like the next four: a long news article."""
_SHORTEST_SECTION = 400
_SHORTEST_OF_ONE_SUBJECT = 2500
_LONGEST_SENTENCE = 2000
_REACH = 1000
"""Two uses of a word that are so far apart tie about a third as strongly as two side by side."""
_LEAST_TIE = 0.3
"""A rare word on both sides of a place counts 1. So a stretch without any is not cut for want of them."""
_SENTENCES_COMPARED = 10
_LOOSE = 0.33
"""Where ties fall to this share of their strength on either side, the subject changes."""
_ACROSS_A_BLANK_LINE = 0.6
_WITHIN_A_SENTENCE = 1000.0
_TOO_COMMON_TO_TIE = 0.6
# The dot after a short word may be that of "St. Louis".
_SENTENCE_END = re.compile(
    r"""[.!?](?:(?:(?<=\w{4}.)|(?<=[ )\]\d%].))["”’)]*+ ++(?![a-z\d])|["”’) ]{0,3}\r?\n\s*+)"""
    r"|\n[ \r]?\n\s*+|。\s*+"
)


def cuts(text: str, everyday: EverydayWords) -> list[int]:
    """Return where each section starts, and last the text's length."""
    chosen = [0, len(text)]
    if len(text) <= LONGEST_SECTION:
        return chosen
    breaks = dict(_breaks(text))
    places = np.array([0, *breaks, len(text)])
    ties = _against_neighbours(_ties(text, places, everyday)[1:-1] + _LEAST_TIE) * list(breaks.values())
    order = ties.argsort(kind="stable")
    for place, tie in zip(places[1:][order].tolist(), ties[order].tolist(), strict=True):
        number = bisect(chosen, place)
        start, end = chosen[number - 1 : number + 1]
        shorter = min(place - start, end - place)
        if (tie < _LOOSE and shorter >= _SHORTEST_SECTION) or (
            end - start > LONGEST_SECTION and shorter >= _SHORTEST_OF_ONE_SUBJECT
        ):
            chosen.insert(number, place)
    return chosen


def _against_neighbours(ties: Floats) -> Floats:
    """Divide by the lesser of the peaks before and after, as in Hearst's TextTiling (1997)."""
    peaks = sliding_window_view(np.pad(ties, _SENTENCES_COMPARED), _SENTENCES_COMPARED + 1).max(axis=1)
    relative: Floats = ties / np.minimum(peaks[: len(ties)], peaks[-len(ties) :])
    return relative


def _breaks(text: str) -> Iterator[tuple[int, float]]:
    """Yield each place that could be cut, with a factor for the ties across it."""
    start = 0
    for end in (*_SENTENCE_END.finditer(text), None):
        following = end.end() if end else len(text)
        while following - start > _LONGEST_SENTENCE:
            first, last = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
            gaps = (text.rfind(gap, first, last) + 1 for gap in "\n, ")
            yield (start := next(filter(None, gaps), last)), _WITHIN_A_SENTENCE
        if end and following < len(text):
            yield (start := following), _ACROSS_A_BLANK_LINE if end[0].count("\n") > 1 else 1.0


def _ties(text: str, places: Ints, everyday: EverydayWords) -> Floats:
    """Return for each place how strongly the words that stand on both sides of it tie them together."""
    sentences = (map(stem, words_in(text[start:end])) for start, end in pairwise(places.tolist()))
    vocabulary, words = numbered_words(sentences)
    commonness = [1 if len(word) < 2 or word.isdigit() else everyday.commonness(word) for word in vocabulary]
    weights = (1 - np.array(commonness) / _TOO_COMMON_TO_TIE).clip(min=0)
    uses = distinct(words.values.astype(np.int64) << 32 | words.owners())
    again = (uses[:-1] >> 32 == uses[1:] >> 32).nonzero()[0]
    firsts, lasts = (uses[again] & LOW) + 1, uses[again + 1] & LOW
    strengths = weights[uses[again] >> 32] * np.exp((places[firsts] - places[lasts]) / _REACH)
    changes = group_sum(firsts, strengths, len(places)) - group_sum(lasts + 1, strengths, len(places))
    return changes.cumsum().round(6)
