"""Abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re

from linker.index.words import fold

_BRACKET = re.compile(r"[(\[（]\s*+([^()\[\]（）;,]{2,80}?)\s*+(?:[)\]）]|[;,] )")
_CLAUSE_END = re.compile(r".*(?:[.;:!?] |[(\[\n])", re.DOTALL)
_LONGEST_SHORT_FORM = 12
_REACH = 150


def defined_abbreviations(text: str) -> dict[str, str]:
    """Map short forms to long ones, from "long form (LF)" and "LF (long form)". The first one holds."""
    found: dict[str, str] = {}
    for bracket in _BRACKET.finditer(text):
        inside, before = bracket[1], text[max(bracket.start() - _REACH, 0) : bracket.start()]
        earlier = _CLAUSE_END.match(before)
        words = before[earlier.end() if earlier else 0 :].split()
        if not words:
            continue
        if _is_short(inside):
            short, long = inside, _long_form(inside, words[-min(len(inside) + 5, 2 * len(inside)) :])
        elif _is_short(words[-1]) and not words[-1][1:].islower():
            short, long = words[-1], _long_form(words[-1], inside.split())
        else:
            continue
        if long and len(long) > len(short) and short not in long.split():
            found.setdefault(short, long)
    return found


def _is_short(text: str) -> bool:
    return 1 < len(text) <= _LONGEST_SHORT_FORM and text.count(" ") < 2 and any(map(str.isalpha, text[:3]))


def _long_form(short: str, words: list[str]) -> str | None:
    """Return the fewest last words that hold the short form's letters in order, the first as an initial."""
    letters = [letter for letter in fold(short) if letter.isalnum()]
    if len(words) >= len(letters) and [fold(word)[0] for word in words[-len(letters) :]] == letters:
        return " ".join(words[-len(letters) :])
    folded = " ".join(map(fold, words))
    place = len(folded)
    for letter in reversed(letters[1:]):
        if (place := folded.rfind(letter, 0, place)) < 0:
            return None
    while letters and (place := folded.rfind(letters[0], 0, place)) >= 0:
        if place == 0 or not folded[place - 1].isalnum():
            return " ".join(words[folded.count(" ", 0, place) :])
    return None
