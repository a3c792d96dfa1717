"""What a proposed span looks like in its text, and where exactly it ends."""

import re
from typing import NamedTuple

from linker.candidates.rewrites import Rewriter
from linker.methods.spotting.proposals import Proposal
from linker.methods.spotting.reading import CONTENT_WORD, FUNCTION_WORD, Reading

_DOTTED = re.compile(r"(?:[A-Z][a-z]{0,5}\. ?)+")
_PUNCTUATED = re.compile(r'[,:] |(?:\w{4}|[)\]])\. |"|^[^(]*\) ')


class Looks(NamedTuple):
    lower: bool
    capitalised: bool
    acronym: bool
    several_words: bool
    opens: bool
    mixed: bool
    shouting: bool
    commonness: float
    least_commonness: float
    length: float
    capital_before: bool
    capital_after: bool
    joined_before: bool
    joined_after: bool
    also_lower: bool
    also_proper: bool
    defined: bool
    dotted: bool
    headship: float
    first_familiarity: float
    least_familiarity: float
    head_after: float
    modifier_before: float
    words: float
    inflected: bool
    punctuated: bool
    weak_start: bool
    common_noun: bool


def looks_of(reading: Reading, proposal: Proposal, surface: str) -> Looks:
    first, last, text, facts, capital = (
        proposal.first,
        proposal.last,
        reading.text,
        reading.facts,
        reading.capital,
    )
    commonness, inside = reading.commonness[first:last], facts[first:last]
    before, after = text.gaps[first] if first else "\n", text.gaps[last] if last < len(facts) else "\n"
    is_upper, is_lower, is_phrase = surface.isupper(), surface.islower(), " " in surface
    beside = (*text.words[max(first - 1, 0) : first], *text.words[last : last + 1])
    after_opening_word = before == " " and reading.opens[first - 1] and facts[first - 1].commonness > 0.55
    return Looks(
        lower=is_lower,
        capitalised=capital[first],
        acronym=is_upper,
        several_words=is_phrase,
        opens=reading.opens[first],
        mixed=not is_upper and (any(map(str.isdigit, surface)) or not (is_phrase or surface[1:].islower())),
        shouting=is_upper and any(len(word) > 3 and word.isupper() for word in beside),
        commonness=max(commonness[0], commonness[-1]),
        least_commonness=min(commonness),
        length=min(len(surface), 16) / 8,
        capital_before=before == " " and capital[first - 1] and not after_opening_word,
        capital_after=after == " " and capital[last],
        joined_before=before in ("-", "'", "’"),
        joined_after=after == "-",
        also_lower=capital[first] and reading.lower_stems.issuperset(text.stems[first:last]),
        also_proper=capital[first] and text.stems[first] in reading.proper_stems,
        defined=proposal.abbreviation is not None,
        dotted=surface.endswith("."),
        headship=inside[-1].headship,
        first_familiarity=inside[0].familiarity,
        least_familiarity=min(word.familiarity for word in inside),
        head_after=facts[last].headship if after in (" ", "-") else 0,
        modifier_before=facts[first - 1].familiarity * (facts[first - 1].commonness < CONTENT_WORD)
        if before == " "
        else 0,
        words=min(len(inside), 5) / 3,
        inflected=proposal.is_inflected,
        punctuated=len(inside) > 1 and bool(_PUNCTUATED.search(surface)),
        weak_start=len(inside) > 1 and not capital[first] and commonness[0] > FUNCTION_WORD,
        common_noun=is_lower and all(word.is_common_noun for word in inside),
    )


def end_of(reading: Reading, proposal: Proposal, rewriter: Rewriter) -> int:
    """Take in the bracket that closes within a name, and the dot of an abbreviation."""
    text = reading.text
    start, end = text.starts[proposal.first], text.ends[proposal.last - 1]
    surface, following = text.string[start:end], text.string[end : end + 1]
    if following == ")" and surface.count("(") > surface.count(")"):
        return end + 1
    if following == "." and _DOTTED.fullmatch(surface + "."):
        goes_on = proposal.last < len(text.words) and not reading.capital[proposal.last]
        unknown = proposal.keys[0] < 0 or len(surface) < 4
        if "." in surface or ((goes_on or unknown) and rewriter.abbreviates(surface + ".")):
            return end + 1
    return end
