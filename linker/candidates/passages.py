"""The units of linking. A name keeps one sense within a passage, and passages keep the work linear."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linker.index.text import Text

PASSAGE_LENGTH = 8000
"""In code points: a long news article."""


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
    """The whole document."""
    start: int
    end: int
    forms: list[Form]


def passages_of(text: Text, spans: Sequence[Span], most_forms: int) -> list[Passage]:
    """Cut a document evenly, so that no passage is left with a name or two and no context."""
    size = len(text.string)
    length = size // (size // PASSAGE_LENGTH + 1) + 1
    passages: list[Passage] = []
    forms: dict[tuple[str, tuple[int, ...] | None], Form] = {}
    for span in sorted(spans, key=lambda span: span[:2]):
        part_start = span.start - span.start % length
        if not passages or span.start >= passages[-1].end or len(forms) >= most_forms:
            passages.append(Passage(text, part_start, min(part_start + length, size), []))
            forms = {}
        identity = (text.string[span.start : span.end], span.given)
        if (form := forms.get(identity)) is None:
            form = forms[identity] = Form(*identity)
            passages[-1].forms.append(form)
        form.spans.append(span)
    return passages
