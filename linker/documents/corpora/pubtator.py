"""PubTator: a title line, an abstract line, and a row for each annotation or relation.

bioc's reader is not used: it takes a row with an empty id for a relation, and prints a bad line and goes on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from linker.documents.corpora.ids import ids_in
from linker.documents.corpora.lines import lines_of
from linker.documents.corpora.record import Ids, Record, mentions_of, reads_as, wrong_offsets
from linker.documents.decoding import decode
from linker.documents.model import Document
from linker.documents.unread import Unread
from sparql.errors import InputError

_TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_LAYOUT = "Write ID|t|title, ID|a|abstract, or ID, start, end, text, type and ids with tabs between them."


@dataclass(slots=True)
class _Article:
    id: str
    text: str
    spans: list[tuple[int, int, Ids]] = field(default_factory=list)
    names: list[tuple[str, str]] = field(default_factory=list)

    def record(self) -> Record:
        return Record(Document(self.text, mentions_of(self.spans), self.id), tuple(self.names))

    def annotate(self, cells: list[str], place: str) -> None:
        owner, first, last, surface, kind, ids, parts = [*cells, "", "", ""][:7]
        if owner.strip() != self.id:
            raise InputError(
                f"{place}: this row is of document {owner}, but follows the text of {self.id}. "
                "Put each row after its own document's text."
            )
        start, end = int(first), int(last)
        if not (start < end <= len(self.text) and reads_as(self.text[start:end], surface)):
            raise wrong_offsets(place, surface, self.text[start:end], f"{start}..{end}")
        self.spans.append((start, end, ids_in(ids, kind)))
        if "|" in parts and parts.count("|") == ids.count("|"):
            for name, part_ids in zip(parts.split("|"), ids.split("|"), strict=True):
                self.names += [(name.strip(), each) for each in ids_in(part_ids, kind) or ()]


def split(file: BinaryIO, name: str) -> Iterator[Unread]:
    lines: list[bytes] = []
    first, article = 1, None
    for number, data in enumerate(lines_of(file), start=1):
        line = data.decode("utf-8-sig", "replace")
        if text := _TEXT_LINE.match(line):
            starts = text[2] == "t" or text[1].strip() != article
            article = text[1].strip()
        else:  # a stray line between two articles is a part of neither
            starts = bool(line.strip()) and (article is None or not ("\t" in line or lines[-1].strip()))
            article = None if starts else article
        if starts:
            yield from _share(lines, name, first)
            lines, first = [], number
        if starts or lines:
            lines.append(data)
    yield from _share(lines, name, first)


def _share(lines: list[bytes], name: str, first_line: int) -> Iterator[Unread]:
    if lines:
        yield Unread(f"{name}, line {first_line}", sum(map(len, lines)), _record, (lines, name, first_line))


def _record(lines: list[bytes], name: str, first_line: int) -> Record:
    article = None
    for number, data in enumerate(lines, start=first_line):
        line, place = decode(data, name, first_line=number).rstrip("\r\n"), f"{name}, line {number}"
        cells = line.split("\t")
        if text := _TEXT_LINE.fullmatch(line.rstrip("\t")):  # a spreadsheet fills each row up with tabs
            if article:
                article.text += " " + text[3]
            else:
                article = _Article(text[1].strip(), text[3])
        elif article and len(cells) >= 4 and all(re.fullmatch(r"\d{1,9}", cell) for cell in cells[1:3]):
            article.annotate(cells, place)
        elif line.strip() and not (article and _is_relation(cells)):
            raise InputError(f"{place}: {line[:60]!r} is not a line of PubTator. {_LAYOUT}")
    assert article, "a share starts with a text, or with a line that was refused"
    return article.record()


def _is_relation(cells: list[str]) -> bool:
    return len(cells) >= 4 and cells[1][:1].isalpha() and not any(cells[5:])
