"""A JSON file cut into its documents' bytes, as it is read."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO, NamedTuple

from linker.documents.unread import WrongFileError

MAX_DOCUMENT_BYTES = 256 << 20
_BLOCK = 1 << 16
_SPACE = codecs.BOM_UTF8 + b" \t\r\n"
# An array; or a first object that is indented, or is followed by a comma or by a bare carriage return.
_NOT_LINES = re.compile(rb"\[|\{[ \t]*[\r\n]|\{[^\r\n]*+(?:(?<=\},)[\r\n]|\r\{|(?<=[,\[{])\r?\n[ \t])")
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_BETWEEN_VALUES = re.compile(rb"(?:[\s,]++|\xef\xbb\xbf)*+")
_SCALAR = re.compile(_STRING + rb'|[^"][^\s,\]]*+(?=.)', re.DOTALL)
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|' + _STRING + rb")*+(?:([\[{])|[\]}])", re.DOTALL)


class Value(NamedTuple):
    data: bytes
    line: int
    """Where it starts."""
    number: int | None = None
    """Its position among the values, unless its line tells it from them."""


def json_values(file: BinaryIO, name: str) -> Iterator[Value]:
    """Yield the lines of JSON Lines, the items of an array, or objects that follow one another."""
    start = file.read(_BLOCK)
    if _NOT_LINES.match(start.lstrip(_SPACE)):
        return _items(start, file, name)
    return _lines(start, file, name)


def _lines(start: bytes, file: BinaryIO, name: str) -> Iterator[Value]:
    first = io.BytesIO(start)
    for number in count(1):
        if not (line := first.readline()).endswith(b"\n"):
            line += file.readline(MAX_DOCUMENT_BYTES + 1)
        if not line:
            return
        _check_size(len(line), name, number)
        if line.lstrip(_SPACE):
            yield Value(line, number)


def _items(buffer: bytes, file: BinaryIO, name: str) -> Iterator[Value]:
    at, line, numbers, is_in_array = 0, 1, count(1), False
    while True:
        gap = _BETWEEN_VALUES.match(buffer, at)
        assert gap is not None
        at, line = gap.end(), line + gap[0].count(b"\n")
        if buffer.startswith(b"]" if is_in_array else b"[", at):
            at, is_in_array = at + 1, not is_in_array
        elif end := _end_of_value(buffer, at):
            yield Value(buffer[at:end], line, next(numbers))
            at, line = end, line + buffer.count(b"\n", at, end)
        else:
            _check_size(len(buffer) - at, name, line)
            # As much again as is held, so that a long value is scanned only a few times.
            if not (more := file.read(max(_BLOCK, len(buffer) - at))):
                break
            buffer, at = buffer[at:] + more, 0
    if is_in_array or at < len(buffer):
        raise WrongFileError(
            f"{name}, line {line}: the JSON from here on is never closed. If the file is cut short, "
            "copy it again. Otherwise, check its quotes and brackets."
        )


def _end_of_value(buffer: bytes, at: int) -> int | None:
    """Return None if it does not end within the buffer."""
    if not buffer.startswith((b"{", b"["), at):
        scalar = _SCALAR.match(buffer, at)
        return scalar.end() if scalar else None
    depth = 0
    while bracket := _UP_TO_BRACKET.match(buffer, at):
        at, depth = bracket.end(), depth + (1 if bracket[1] else -1)
        if not depth:
            return at
    return None


def _check_size(size: int, name: str, line: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise WrongFileError(
            f"{name}, line {line}: this document is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB. "
            "Write one document a line, and split a very long text."
        )
