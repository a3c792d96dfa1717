"""Text with <e> tags around its mentions: the thesis's Example 6.1, and CALBC's IeXML."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from linker.documents.corpora.ids import ids_in, is_whole, prefixed
from linker.documents.corpora.record import Ids, Record, mentions_of
from linker.documents.model import Document
from sparql.errors import InputError

# Namespace, id, semantic type, semantic group and token numbers, of which any may be empty.
_IEXML_ID = re.compile(r"([^:]*):(?:(?<=[^:]:)\1:)?([^:]*):(T\d{3}.*|[^:]*:.*)")
_TOKENS = re.compile(r":(\d+(?:,\d+)*)$")


class _Open(NamedTuple):
    tag: str
    attributes: Mapping[str, str]
    start: int
    first_token: int


class TaggedText:
    """Collects a document from its text and its tags, in order."""

    def __init__(self) -> None:
        self.length = 0
        self.unclosed: list[_Open] = []
        self._pieces: list[str] = []
        self._tokens: list[tuple[str, int, int]] = []
        self._spans: list[tuple[int, int, Ids]] = []

    def write(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self.length += len(text)

    def separate(self, space: str) -> None:
        """Keep what comes next from running into the last word."""
        if self._pieces and not self._pieces[-1][-1].isspace():
            self.write(space)

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.unclosed.append(_Open(tag, attributes, self.length, len(self._tokens)))

    def close(self, place: str) -> None:
        opened = self.unclosed.pop()
        if opened.tag == "w":
            self._tokens.append((opened.attributes.get("id", ""), opened.start, self.length))
        elif opened.tag == "e":
            self._spans += self._annotations(opened, place)

    def record(self, document_id: str | None = None) -> Record:
        text = "".join(self._pieces)
        spans = (span for span in self._spans if text[span[0] : span[1]].strip())
        return Record(Document(text, mentions_of(spans), document_id))

    def _annotations(self, opened: _Open, place: str) -> Iterator[tuple[int, int, Ids]]:
        tokens = {token: (start, end) for token, start, end in self._tokens[opened.first_token :]}
        for written in map(str.strip, opened.attributes.get("id", "").split("|")):
            start, end = opened.start, self.length
            fields = None if is_whole(written) else _IEXML_ID.fullmatch(written)
            if not fields:
                yield start, end, ids_in(written, opened.attributes.get("type", ""))
                continue
            if tokens and (numbers := _TOKENS.search(written)):
                named = numbers[1].split(",")
                if missing := [number for number in named if number not in tokens]:
                    raise InputError(
                        f"{place}: the id {written!r} names the token {missing[0]}, but its <e> has no "
                        f'<w id="{missing[0]}">. Correct the numbers.'
                    )
                start, end = min(tokens[n][0] for n in named), max(tokens[n][1] for n in named)
            namespace, local = fields[1], fields[2]
            yield start, end, (prefixed(f"{namespace}:{local}".removeprefix(":")),) if local else None
