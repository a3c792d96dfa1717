"""The lines of a corpus."""

from collections.abc import Iterator
from typing import BinaryIO


def lines_of(file: BinaryIO) -> Iterator[bytes]:
    """A carriage return alone ends a line only where no line feed follows, as in a classic Mac's files."""
    for line in file:
        yield from (line,) if line.endswith(b"\n") else line.splitlines(keepends=True)
