"""The inputs as batches. Where one ends depends on the input alone."""

import hashlib
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from kb_store.compression import decompressing, open_stored, reporting_damage
from linker.api import File
from linker.documents.model import Document
from linker.documents.reading import split_documents, split_file
from linker.documents.tables.model import LinkedTable
from linker.documents.tables.rdf_writing import table_node
from linker.documents.unread import Unread
from sparql.errors import InputError

Input = File | BinaryIO | Document | LinkedTable
_BATCH_BYTES = 1 << 18
_BYTES_PER_DOCUMENT = 200
"""Even an empty document takes time."""
_BLOCK_BYTES = 1 << 16
_NOT_THE_USERS = re.compile(
    r"^(\.|~\$|(thumbs\.db|desktop\.ini|__MACOSX)$)|(~|:Zone\.Identifier)$", re.IGNORECASE
)
"""Hidden files, and what Windows, macOS, Office and editors leave beside documents."""


@dataclass(frozen=True, slots=True)
class Batch:
    shares: list[Unread]
    files: list[int]
    """The number of the file that each share is from, and last that of the table."""
    digest: str
    """Of all input that was read until this batch was whole."""
    position: int
    """How many bytes of files, as they are on disk, that was."""
    table: LinkedTable | None = None
    """A table that follows the shares."""


class Batches:
    def __init__(self, inputs: Iterable[Input], input_format: str | None) -> None:
        self._inputs, self._format = inputs, input_format
        self._digest = hashlib.sha256(repr(input_format).encode())
        self._position = 0

    def __iter__(self) -> Iterator[Batch]:
        shares: list[Unread] = []
        files: list[int] = []
        size = 0
        for number, given in enumerate(_expanded(self._inputs)):
            if isinstance(given, LinkedTable):
                self._note(table_node(given.table), [(cell.column, cell.link.entity) for cell in given])
                yield Batch(shares, [*files, number], self._digest.hexdigest(), self._position, given)
                shares, files, size = [], [], 0
                continue
            for share in self._shares(given, number):
                shares.append(share)
                files.append(number)
                if (size := size + share.size + _BYTES_PER_DOCUMENT) >= _BATCH_BYTES:
                    yield Batch(shares, files, self._digest.hexdigest(), self._position)
                    shares, files, size = [], [], 0
        if shares:
            yield Batch(shares, files, self._digest.hexdigest(), self._position)

    def _shares(self, given: Path | BinaryIO | Document, number: int) -> Iterator[Unread]:
        if isinstance(given, Document):
            nif = given.nif and (given.nif.own, given.nif.other)
            self._note(given, given.iri_prefix, given.iri_scheme, given.json_object, nif)
            yield Unread.ready(f"input {number + 1}", len(given.text), given)
        elif isinstance(given, Path):
            self._note(str(given))
            with (
                open_stored(given) as stored,
                reporting_damage(str(given)),
                decompressing(stored, given) as file,
            ):
                yield from self._followed(split_file(self._tapped(file), self._format, given), stored)
        else:
            is_standard = given is getattr(sys.stdin, "buffer", None)
            name = "standard input" if is_standard else str(getattr(given, "name", "the stream"))
            self._note(name)
            yield from self._followed(split_documents(self._tapped(given), self._format, name), given)

    def _followed(self, shares: Iterable[Unread], stored: BinaryIO) -> Iterator[Unread]:
        before, has_position = self._position, stored.seekable()
        for share in shares:
            if has_position:
                self._position = before + stored.tell()
            yield share

    def _tapped(self, file: BinaryIO) -> BinaryIO:
        return io.BufferedReader(_Tap(file, self._digest), _BLOCK_BYTES)

    def _note(self, *facts: object) -> None:
        self._digest.update(ascii(facts).encode())


class _Tap(io.RawIOBase):
    """Digests what is read. It waits for whole blocks, so the pace of a pipe changes nothing."""

    def __init__(self, file: BinaryIO, digest: Any) -> None:
        self._file, self._digest = file, digest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        self._digest.update(data)
        buffer[: len(data)] = data
        return len(data)


def size_of(inputs: Iterable[Input]) -> int | None:
    """Return the last batch's position, unless a pipe or a generator hides it."""
    if not isinstance(inputs, Sequence):
        return None
    total = 0
    for given in _expanded(inputs):
        if isinstance(given, Path):
            if not given.is_file():
                return None
            total += given.stat().st_size
        elif not isinstance(given, Document | LinkedTable):
            if not given.seekable():
                return None
            here = given.tell()
            total += given.seek(0, os.SEEK_END)
            given.seek(here)
    return total or None


def can_be_read_again(inputs: Iterable[Input]) -> bool:
    return isinstance(inputs, Sequence) and all(
        isinstance(given, Document | LinkedTable) or (isinstance(given, Path) and given.is_file())
        for given in _expanded(inputs)
    )


def _expanded(inputs: Iterable[Input]) -> Iterator[Path | BinaryIO | Document | LinkedTable]:
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            yield from _files_in(path) if (path := Path(given)).is_dir() else [path]
        elif isinstance(given, Document | LinkedTable | io.BufferedIOBase):
            yield given
        else:
            raise InputError(
                f"A {type(given).__name__} is no input. Give a path, a Document, or a file opened with 'rb'."
            )


def _files_in(folder: Path) -> Iterator[Path]:
    for name in sorted(entry.name for entry in os.scandir(folder) if not _NOT_THE_USERS.search(entry.name)):
        if not (path := folder / name).is_dir():
            yield path
        elif not path.is_symlink():  # it could lead in a circle
            yield from _files_in(path)
