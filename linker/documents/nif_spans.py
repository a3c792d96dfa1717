"""Which NIF strings are mentions, and where in the text they lie."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from linker.documents import spelling as s
from linker.documents import vocabulary as v
from linker.documents.descriptions import Description
from linker.documents.naming import offsets_in
from sparql.errors import InputError

_MENTION_CLASSES = frozenset(f"<{v.NIF}{name}>" for name in ("Phrase", "EntityOccurrence"))
_STRUCTURE_CLASSES = frozenset(
    f"<{v.NIF}{name}>" for name in ("Word", "Sentence", "Paragraph", "Title", "Section")
)
_WORD_PROPERTIES = frozenset(f"<{v.NIF}{name}>" for name in ("posTag", "lemma", "stem", "oliaLink"))
_INDEX = re.compile(r"\s*\+?([0-9]{1,18})\s*")
_PLAIN_INDEX = re.compile(r'"([0-9]{1,18})"')
_QUOTED_CHARACTERS = 60


def is_mention(description: Description) -> bool:
    """Many corpora give mentions no telling class, so a string is one unless it is marked as structure."""
    if s.TA_IDENT_REF in description or s.TA_CLASS_REF in description:
        return True
    classes = description.get(s.TYPE, ())
    if not _MENTION_CLASSES.isdisjoint(classes):
        return True
    if s.IS_STRING in description and s.ANCHOR_OF not in description:
        return False
    return _STRUCTURE_CLASSES.isdisjoint(classes) and _WORD_PROPERTIES.isdisjoint(description)


def index_of(node: str, description: Description, predicate: str) -> int | None:
    """A begin or end index of any datatype. The IRI counts only where the property is missing."""
    values = description.get(predicate)
    if not values:
        offsets = offsets_in(s.value_of(node))
        return offsets[predicate == s.END_INDEX] if offsets else None
    if len(values) == 1 and (plain := _PLAIN_INDEX.match(values[0])):
        return int(plain[1])
    found = [_INDEX.fullmatch(s.value_of(value)) if s.is_literal(value) else None for value in values]
    indexes = {int(digits[1]) if digits else None for digits in found}
    if len(indexes) > 1 or None in indexes:
        raise InputError(
            f"{node} has the nif:{s.value_of(predicate).removeprefix(v.NIF)} {' and '.join(values)}. "
            "Give it one whole number, 0 or more."
        )
    return indexes.pop()


@dataclass(slots=True)
class Span:
    """A NIF string, with the indexes that its file gives it."""

    node: str
    description: Description
    begin: int
    end: int
    sentence_begin: int
    """Where the string that it refers to begins, if that is a sentence rather than the context."""

    def fault(self, text: str, shift: int) -> str | None:
        """What is wrong with this span if its indexes, plus `shift`, are offsets into `text`."""
        start, end = self.begin + shift, self.end + shift
        if start >= end:
            return f"{self.node} spans {self.begin}..{self.end}. Make nif:endIndex exceed nif:beginIndex."
        if start < 0 or end > len(text):
            return (
                f"{self.node} spans {self.begin}..{self.end}, outside its text of {len(text)} code points. "
                "Count code points from 0, not bytes or UTF-16 units."
            )
        terms = self.description.get(s.ANCHOR_OF, ())
        if len(terms) == 1 and "\\" not in terms[0] and terms[0] == f'"{text[start:end]}"':
            return None
        anchors = [s.value_of(term) for term in terms if s.is_literal(term)]
        if not anchors or text[start:end] in anchors:
            return None
        if not any(self._runs_on(anchor, text, start, end) for anchor in anchors):
            return (
                f"{self.node} has the nif:anchorOf {anchors[0][:_QUOTED_CHARACTERS]!r}, but the text at "
                f"{self.begin}..{self.end} is {text[start:end][:_QUOTED_CHARACTERS]!r}. Correct the offsets: "
                "they count code points from 0, and the end is exclusive."
            )
        return None

    def _runs_on(self, anchor: str, text: str, start: int, end: int) -> bool:
        # Gold corpora (OKE 2015) have anchors that run on by a space or by whole words. Where the caller
        # gives the link as well, no answer of ours depends on which end is right.
        return (
            s.TA_IDENT_REF in self.description
            and len(anchor) > end - start
            and text.startswith(anchor, start)
            and not text[end].isalnum()
        )


def place(mentions: Sequence[Span], text: str, context_begin: int) -> bool:
    """Whether the indexes count from the start of a wider text, not of the string that each refers to.

    NIF prescribes the latter, but files that are split into sentences are written both ways.
    """

    def first_fault(*, wider: bool) -> str | None:
        faults = (span.fault(text, -context_begin if wider else span.sentence_begin) for span in mentions)
        return next(filter(None, faults), None)

    as_prescribed = first_fault(wider=False)
    if as_prescribed is None:
        return False
    in_wider_text = first_fault(wider=True)
    if in_wider_text is None:
        return True
    meant_wider = all(span.begin >= context_begin + span.sentence_begin for span in mentions)
    raise InputError(in_wider_text if meant_wider else as_prescribed)
