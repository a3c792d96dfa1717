"""A long text is linked a section at a time: the work is linear, and each subject is its own context."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from linker.candidates.cuts import LONGEST_SECTION, cuts
from linker.candidates.passages import Passage, Span, passages_of
from linker.index.abbreviations import defined_abbreviations
from linker.index.everyday import EverydayWords
from linker.index.text import Text

_TOKEN = re.compile(r"\w+(?:[-/.]\w+)*")
_PART = re.compile(r"\w+")


class Section(NamedTuple):
    start: int
    text: Text
    spans: dict[Span, Span] | None
    """From each given span that starts here to its place in `text`. None if they are to be found."""


def sections_of(text: str, spans: Collection[Span] | None, everyday: EverydayWords) -> Iterator[Section]:
    """Leave out the sections that have none of the given spans."""
    if len(text) <= LONGEST_SECTION:
        yield Section(0, Text(text), None if spans is None else {span: span for span in spans})
        return
    bounds = cuts(text, everyday)
    within: list[dict[Span, Span]] = [{} for _ in bounds[1:]]
    for span in spans or ():
        start = bounds[number := bisect(bounds, span.start) - 1]
        end = min(span.end, span.start + LONGEST_SECTION)
        within[number][span] = Span(span.start - start, end - start, span.given)
    current: dict[str, tuple[str, str]] = {}
    for (start, end), local in zip(pairwise(bounds), within, strict=True):
        current |= _by_token(defined_abbreviations(text[start:end]))
        if spans is None or local:
            part = text[start : max([end, *(start + span.end for span in local.values())])]
            yield Section(start, Text(part, _used_in(part, current)), None if spans is None else local)


def noted_passages[Note](
    text: str, notes: Mapping[Span, Note], most_forms: int, everyday: EverydayWords
) -> Iterator[tuple[Passage, list[list[Note]]]]:
    """Yield the passages that linking would make of these spans, with the notes on each form's spans."""
    for section in sections_of(text, notes, everyday):
        local = {place: notes[span] for span, place in (section.spans or {}).items()}
        for passage in passages_of(section.text, local, most_forms):
            yield passage, [[local[span] for span in form.spans] for form in passage.forms]


def _by_token(long_forms: dict[str, str]) -> dict[str, tuple[str, str]]:
    tokens = ((_TOKEN.search(short), short, long) for short, long in long_forms.items())
    return {
        token[0].removesuffix("s"): (short, long)
        for token, short, long in tokens
        if token and not short.islower()
    }


def _used_in(text: str, definitions: dict[str, tuple[str, str]]) -> dict[str, str]:
    """An abbreviation means what it last stood for, unless it is in brackets here, as if defined anew."""
    if not definitions:
        return {}
    tokens = {token.removesuffix("s") for token in {*_TOKEN.findall(text), *_PART.findall(text)}}
    used = (definitions[token] for token in sorted(tokens & definitions.keys()))
    return {short: long for short, long in used if f"({short}" not in text}
