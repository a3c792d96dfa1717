"""The units of linking. A name keeps one sense within a passage."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from linker.index.text import Text


class Span(NamedTuple):
    start: int
    end: int
    given: tuple[int, ...] | None = None
    """The only entities that it may mean, if the caller says so."""


@dataclass(slots=True)
class Form:
    """The mentions of a passage that are written alike."""

    surface: str
    given: tuple[int, ...] | None
    spans: list[Span] = field(default_factory=list)


@dataclass(slots=True)
class Passage:
    text: Text
    """A section of the document. One that is crowded with names has several passages."""
    forms: list[Form]


def passages_of(text: Text, spans: Iterable[Span], most_forms: int) -> list[Passage]:
    passages: list[Passage] = []
    forms: dict[object, Form] = {}
    ordered = sorted(spans, key=lambda span: span[:2])
    qualifiers = _rival_qualifiers(text.string, ordered)
    for span in ordered:
        if not passages or len(forms) >= most_forms:
            passages.append(Passage(text, []))
            forms = {}
        surface = text.string[span.start : span.end]
        identity = (surface, span.given, qualifiers.get(span))
        if (form := forms.get(identity)) is None:
            form = forms[identity] = Form(surface, span.given)
            passages[-1].forms.append(form)
        form.spans.append(span)
    return passages


def _rival_qualifiers(text: str, spans: list[Span]) -> dict[Span, str]:
    """A text with "Paris, Texas" and "Paris, France" has two senses. Return what follows each such span."""
    qualified: dict[str, dict[Span, str]] = defaultdict(dict)
    for span, following in pairwise(spans):
        if following.start - span.end == 2 and text[span.end] == ",":
            qualified[text[span.start : span.end]][span] = text[following.start : following.end]
    return {
        span: name
        for found in qualified.values()
        if len(set(found.values())) > 1
        for span, name in found.items()
    }
