"""A file to read, whether it lies on disk or in an archive, whole or in parts."""

import codecs
import io
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from kb_store.compression import decompressing, open_stored, reporting_damage
from kb_store.progress import Progress, silent

_CHUNK_BYTES = 1 << 18
_HEAD_BYTES = 1 << 14


@dataclass(frozen=True, slots=True)
class Part:
    """Stored bytes, in the compression that the name promises."""

    name: PurePath
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]

    @classmethod
    def on_disk(cls, path: Path, name: PurePath | None = None) -> "Part":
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

    @cached_property
    def base_iri(self) -> str:
        return (self.archive.resolve() / self.name if self.archive else Path(self.name).resolve()).as_uri()

    @cached_property
    def head(self) -> bytes:
        with self.open() as content:
            return content.read(_HEAD_BYTES)

    def open(self, progress: Progress = silent, doing: str = "Loading") -> AbstractContextManager[BinaryIO]:
        return streamed(self.chunks(progress, doing))

    def chunks(self, progress: Progress = silent, doing: str = "Loading") -> Generator[bytes, None, None]:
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
def streamed(chunks: Generator[bytes, None, None]) -> Iterator[BinaryIO]:
    """Yield a file whose content is made as it is read."""
    with closing(chunks), io.BufferedReader(_Chunks(chunks), _CHUNK_BYTES) as stream:
        yield stream
