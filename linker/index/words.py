"""The forms in which words and names are compared."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from linker.index.cutting import words_in
from linker.index.english import english

_ACCENTS = dict.fromkeys([0xAD, *range(0x300, 0x370), 0x2BB, 0x2BC, 0x2BE, 0x2BF])
_PLAIN_LETTERS = _ACCENTS | {
    ord(letter): plain
    for letter, plain in zip("øłđðıħæœþ", ["o", "l", "d", "d", "i", "h", "ae", "oe", "th"], strict=True)
}
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_SPELLED_OUT = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_MARKS = frozenset(_SPELLED_OUT.values())
_TYPED_FOR = {name[0]: name for name in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "kappa")}
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_BRITISH = re.compile(r"[ao](?=e[^s])|(?<=..o)u(?=rs?$)")
# "X" is left out: it is a letter far more often than a ten.
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8"}
_ROMAN |= {"ix": "9", "xi": "11", "xii": "12", "xiii": "13", "xiv": "14", "xv": "15", "xvi": "16"}


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """Drop case and accents."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN_LETTERS).replace(" ", "")
    return _SPELLED_OUT.get(folded, folded) or word


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Fold, read Roman numerals, and drop a plural "s" and the extra letter of "oedema" or "tumour"."""
    folded = word.lower() if word.isascii() else fold(word)
    if len(folded) > 5 and ("e" in folded or "our" in folded):
        folded = _BRITISH.sub("", folded)
    if len(folded) > 3 and folded[-1] == "s" and folded[-2] not in "sui":
        return folded[:-3] + "y" if len(folded) > 5 and folded.endswith("ies") else folded[:-1]
    return _ROMAN.get(folded) or english()["plurals"].get(folded, folded)


def without_humps(name: str) -> str:
    """Return "Body Of Water" for BodyOfWater."""
    return _HUMP.sub(" ", name)


def is_mark(word_stem: str) -> bool:
    """Whether the word marks one of a series, where a near miss is another member: "2", "b", "alpha"."""
    return word_stem.isdigit() or (len(word_stem) == 1 and word_stem.isascii()) or word_stem in _MARKS


def letter_names(word_stem: str) -> list[str]:
    """Return the Greek letter that a Latin one is typed for, or the reverse: "TNF-a", "TNF-alpha"."""
    return [b if a == word_stem else a for a, b in _TYPED_FOR.items() if word_stem in (a, b)]


def key_of(name: str) -> str:
    """Return what a name is filed under. A space ends each word, so a prefix is whole words."""
    return _key(words_in(name))


def _key(words: list[str]) -> str:
    return " ".join(map(stem, words)) + " " if words else ""


class Spelling(NamedTuple):
    """A name's key, with checksums that tell a closer match from a looser one under that key."""

    key: str
    folded: int
    """Equal where the words are, but for case and accents."""
    cased: int
    """Equal where the letters and digits are, whatever stands between them."""
    verbatim: int


def spell(name: str) -> Spelling:
    words = words_in(name := name.replace("\N{SOFT HYPHEN}", ""))
    return Spelling(
        _key(words), checksum(" ".join(map(fold, words))), checksum("".join(words)), checksum(name)
    )


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
