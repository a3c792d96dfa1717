"""Whether a value that a client sent says what a literal of the KB says."""

import re
from decimal import Decimal
from enum import IntEnum

from pyoxigraph import Literal
from rapidfuzz import fuzz

from linker.index.lexicon import LONGEST_NAME, compact
from linker.index.words import key_of

XSD = "http://www.w3.org/2001/XMLSchema#"
_NUMBER = re.compile(r"[+-]?(?:\d{1,3}(?:[, ]\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?(?:[eE][+-]?\d{1,2})?")
_DATE = re.compile(r"(\d{4}(?:-\d\d){0,2})(?:T.*|Z|[+-]\d\d:\d\d)?")
_YEARS = range(1000, 2200)
_TOLERANCE = Decimal("0.1")
"""Figures such as populations are counted anew, so one that is this near contradicts nothing."""
_RESPELT = 85


class Verdict(IntEnum):
    DIFFERS = -1
    UNCLEAR = 0
    AGREES = 1


def plain_form(text: str) -> str | Decimal | None:
    """Return what two values have in common if they are plainly the same: a number, a day or a name's key."""
    if len(text := text.strip()) > LONGEST_NAME:
        return None
    if _NUMBER.fullmatch(text):
        return _number(text)
    return date[1] if (date := _DATE.fullmatch(text)) else compact(key_of(text)) or None


def compare(text: str, literal: Literal) -> Verdict:
    stated, datatype = literal.value.strip(), literal.datatype.value.removeprefix(XSD)
    if text == stated:
        return Verdict.AGREES
    is_date = datatype in ("date", "dateTime", "gYear", "gYearMonth")
    if (theirs := _DATE.fullmatch(stated)) and (is_date or len(theirs[1]) == len("2000-01-01")):
        if not (ours := _DATE.fullmatch(text.removesuffix(".0"))):
            return Verdict.UNCLEAR
        return _verdict(ours[1].startswith(theirs[1]) or theirs[1].startswith(ours[1]))
    if _NUMBER.fullmatch(stated):
        if not _NUMBER.fullmatch(text):
            return Verdict.UNCLEAR
        is_code = datatype == "string" and stated.isdigit()
        return _compare_numbers(_number(text), _number(stated), is_code=is_code)
    return compare_names(text, stated)


def compare_names(text: str, stated: str) -> Verdict:
    if max(len(text), len(stated)) > LONGEST_NAME:
        return Verdict.UNCLEAR
    ours, theirs = key_of(text), key_of(stated)
    if ours and compact(ours) == compact(theirs):
        return Verdict.AGREES
    # One digit makes another code, while one letter or word more seldom makes another name.
    is_near = not any(map(str.isdigit, ours + theirs)) and fuzz.token_set_ratio(ours, theirs) >= _RESPELT
    return Verdict.UNCLEAR if is_near else Verdict.DIFFERS


def _number(text: str) -> Decimal:
    return Decimal(re.sub("[, ]", "", text))


def _compare_numbers(ours: Decimal, theirs: Decimal, *, is_code: bool) -> Verdict:
    if ours == theirs or is_code or all(n == int(n) and int(n) in _YEARS for n in (ours, theirs)):
        return _verdict(ours == theirs)
    # 48.85 is 48.8534 rounded, and 49 says too little.
    step = Decimal(10) ** max(int(number.as_tuple().exponent) for number in (ours, theirs))
    if step < 1 and 2 * abs(ours - theirs) <= step:
        return Verdict.AGREES
    return Verdict.UNCLEAR if abs(ours - theirs) <= _TOLERANCE * abs(theirs) else Verdict.DIFFERS


def _verdict(agrees: bool) -> Verdict:
    return Verdict.AGREES if agrees else Verdict.DIFFERS
