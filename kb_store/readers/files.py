"""A file to read, whether it lies on disk or in an archive, whole or in parts."""

import codecs
import io
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, BinaryIO, TextIO

from kb_store.compression import decompressing, open_stored, plain_name, reporting_damage
from kb_store.progress import Progress, silent
from sparql.errors import InputError

_CHUNK_BYTES = 1 << 18
_HEAD_BYTES = 1 << 14


@dataclass(frozen=True, slots=True)
class Part:
    """Stored bytes, in the compression that the name promises."""

    name: PurePath
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]

    @classmethod
    def on_disk(cls, path: Path, name: PurePath | None = None) -> Part:
        with open_stored(path):
            return cls(name or path, path.stat().st_size, partial(open_stored, path))


@dataclass(frozen=True)
class SourceFile:
    parts: tuple[Part, ...]
    """Their contents, joined, are the file. The first one names it."""
    archive: Path | None = None

    @property
    def name(self) -> PurePath:
        return self.parts[0].name

    @property
    def place(self) -> str:
        """How an error names the file."""
        return self._place_of(self.parts[0])

    @property
    def label(self) -> str:
        """How progress and summaries name the file."""
        return f"{self.archive.name}, {self.name}" if self.archive else self.name.name

    @property
    def ending(self) -> str:
        """Notepad and browsers add .txt to a name that has its ending already."""
        name = plain_name(self.name)
        inner = PurePath(name.stem).suffix.lower() if name.suffix.lower() == ".txt" else ""
        return (
            inner if inner in (".nt", ".nq", ".ttl", ".trig", ".rdf", ".owl", ".obo") else name.suffix.lower()
        )

    @cached_property
    def base_iri(self) -> str:
        return (self.archive.resolve() / self.name if self.archive else Path(self.name).resolve()).as_uri()

    @cached_property
    def head(self) -> bytes:
        with self.open() as content:
            return content.read(_HEAD_BYTES)

    def open(self, progress: Progress = silent, doing: str = "Loading") -> AbstractContextManager[BinaryIO]:
        return streamed(self.chunks(progress, doing))

    @contextmanager
    def text(self, progress: Progress = silent) -> Iterator[TextIO]:
        with self.open(progress) as content, io.TextIOWrapper(content, encoding="utf-8", newline="") as text:
            try:
                yield text
            except UnicodeDecodeError as error:
                raise InputError(f"{self.place}: this is not UTF-8 text. Save it as UTF-8.") from error

    def chunks(self, progress: Progress = silent, doing: str = "Loading") -> Generator[bytes]:
        """Yield a text's bytes, in which a line feed ends each line. Elsewhere a carriage return is text."""
        with closing(self.content(progress, doing)) as rest:
            first = next(rest, b"")
            chunks = chain([first], rest)
            yield from with_line_feeds(chunks) if b"\r" in first and b"\n" not in first else chunks

    def content(self, progress: Progress = silent, doing: str = "Loading") -> Generator[bytes]:
        """Yield the uncompressed content, without a byte order mark."""
        step, done, total = f"{doing} {self.label}", 0, sum(part.size for part in self.parts)
        mark = codecs.BOM_UTF8
        for part in self.parts:
            with (
                reporting_damage(self._place_of(part)),
                part.open() as stored,
                decompressing(stored, part.name) as content,
            ):
                progress(step, done, total)
                while chunk := content.read(_CHUNK_BYTES):
                    yield chunk.removeprefix(mark)
                    mark = b""
                    progress(step, done + stored.tell(), total)
            done += part.size

    def _place_of(self, part: Part) -> str:
        return f"{self.archive}, {part.name}" if self.archive else str(part.name)


def with_line_feeds(chunks: Iterable[bytes]) -> Generator[bytes]:
    """Write each CR LF, and each CR alone, as LF."""
    feed = b""
    for chunk in chunks:
        yield chunk.removeprefix(feed).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        feed = b"\n" if chunk.endswith(b"\r") else b""


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


@contextmanager
def streamed(chunks: Generator[bytes]) -> Iterator[BinaryIO]:
    """Yield a file whose content is made as it is read."""
    with closing(chunks), io.BufferedReader(_Chunks(chunks), _CHUNK_BYTES) as stream:
        yield stream
