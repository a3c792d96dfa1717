"""Plain text with <e> tags. It need not be XML: any other < or & is text."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from linker.documents.corpora.lines import lines_of
from linker.documents.corpora.tagged_text import TaggedText
from linker.documents.decoding import decode
from linker.documents.unread import Unread
from sparql.errors import InputError

_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TAG = re.compile(rf"<(?P<closing>/?)(?P<tag>[ews])(?:\s+{_ATTRIBUTE.pattern})*\s*(?P<empty>/?)>")
_BROKEN_TAG = re.compile(r"<e\s+id\s*=", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_LONG_DOCUMENT = 10_000
"""A blank line ends a document. A file may have none, so beyond this length any line's end does."""


def split(file: BinaryIO, name: str) -> Iterator[Unread]:
    lines = enumerate(lines_of(file), start=1)
    for number, data in lines:
        place = f"{name}, line {number}"
        try:
            if (text := _paragraph(chain([(number, data)], lines), name)).length:
                yield Unread.ready(place, text.length, text.record())
        except InputError as error:
            yield Unread.ready(place, 0, error)


def _paragraph(lines: Iterator[tuple[int, bytes]], name: str) -> TaggedText:
    """Take one document's lines, even if it has a fault."""
    text, line_end = TaggedText(), ""
    opened_at: list[str] = []
    for number, data in lines:
        try:
            line = decode(data, name, first_line=number)
            if not (content := line.rstrip("\r\n")).strip():
                break
            text.write(line_end)
            _write_line(content, text, opened_at, f"{name}, line {number}")
        except InputError:
            _pass_over(lines, text.length + len(data))
            raise
        line_end = line[len(content) :]
        if text.length > _LONG_DOCUMENT and not opened_at:
            break
    if opened_at:
        tag = text.unclosed[-1].tag
        raise InputError(f"{opened_at[-1]}: <{tag}> is not closed within its paragraph. Add </{tag}>.")
    return text


def _pass_over(lines: Iterator[tuple[int, bytes]], length: int) -> None:
    while length <= _LONG_DOCUMENT and (data := next(lines, (0, b""))[1]).strip():
        length += len(data)


def _write_line(line: str, text: TaggedText, opened_at: list[str], place: str) -> None:
    if _BROKEN_TAG.search(_TAG.sub("", line)):
        raise InputError(f'{place}: an <e> tag is malformed. Write it on one line, as <e id="ID">.')
    position = 0
    for tag in _TAG.finditer(line):
        text.write(_unescaped(line[position : tag.start()]))
        position = tag.end()
        if tag["closing"]:
            if not text.unclosed or text.unclosed[-1].tag != tag["tag"]:
                raise InputError(f"{place}: {tag[0]} closes no <{tag['tag']}>. Remove it, or open one.")
            opened_at.pop()
            text.close(place)
        elif not tag["empty"]:
            pairs = _ATTRIBUTE.findall(tag[0])
            text.open(
                tag["tag"], {key.lower(): _unescaped(double or single) for key, double, single in pairs}
            )
            opened_at.append(place)
    text.write(_unescaped(line[position:]))


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)
