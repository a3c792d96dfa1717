"""Cutting names and texts into words, the same way for both, in any script.

Only the `regex` package knows scripts, and it is three times slower than `re`. So it tells each character's
kind once, and `re` cuts a copy of the text in which one stand-in for each kind has taken their places.
"""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

# Scripts written without spaces have a word for each character.
_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_GREEK_SCRIPT = r"\p{Greek}µ"
_UNSPACED, _GREEK, _MARK, _MARK_OF_A_SCRIPT, _FRACTION, _OTHER = "\x80\x81\x82\x83\x84\x85"
_KINDS = {
    rf"[\p{{L}}&&[{_UNSPACED_SCRIPTS}]]": _UNSPACED,
    rf"[\p{{L}}&&[{_GREEK_SCRIPT}]]": _GREEK,
    r"\p{L}": "a",
    rf"[\p{{M}}&&[{_UNSPACED_SCRIPTS}{_GREEK_SCRIPT}]]": _MARK_OF_A_SCRIPT,
    r"[\p{M}\N{SOFT HYPHEN}]": _MARK,
    r"[\p{N}&&\w]": "0",
    r"\p{N}": _FRACTION,
    r"\w": "_",
}
# What is common in Western texts stands for itself, which spares most of them the copy.
_LATIN, _PUNCTUATION = "A-Za-zÀ-ÖØ-öø-ɏ", "\xa0-\xa9«®°±·»\u2010-\u2027€"
_MARKS = _MARK + _MARK_OF_A_SCRIPT
_W = rf"[{_LATIN}0-9_{_UNSPACED}{_GREEK}{_MARKS}]"
_POSSESSIVE = rf"(?:(?<={_W}['’][sS])|(?<={_W} ['’][sS]))(?!{_W})"
# Letters and digits part, as do Latin and Greek, so that "IL1β" and "IL-1 beta" are the same words.
_WORD_SHAPES = (
    rf"[{_LATIN}](?:[{_LATIN}{_MARK}]++|(?!{_POSSESSIVE}))(?:\+\+|#(?!{_W})|)",  # C++ and C# are not C
    rf"[0-9{_FRACTION}]++",
    rf"{_UNSPACED}[{_MARKS}]*+",
    rf"{_GREEK}[{_GREEK}{_MARKS}]*+",
)
_WORD = re.compile(f"({'|'.join(_WORD_SHAPES)})")
_UNCOMMON = re.compile(rf"[^\x00-\x7f{_LATIN}{_PUNCTUATION}]")


def words_in(text: str) -> list[str]:
    return _WORD.findall(text) if text.isascii() else pieces_of(text)[1::2]


def pieces_of(text: str) -> list[str]:
    """Return what stands before the first word, that word, and so on to what follows the last."""
    if text.isascii() or not _UNCOMMON.search(text):
        return _WORD.split(text)
    shapes = _WORD.split(_UNCOMMON.sub(lambda found: _stand_in(found[0]), text))
    return [text[start:end] for start, end in pairwise(accumulate(map(len, shapes), initial=0))]


@lru_cache(maxsize=1 << 16)
def _stand_in(character: str) -> str:
    import regex

    return next(
        (kind for pattern, kind in _KINDS.items() if regex.match(f"(?V1){pattern}", character)), _OTHER
    )
