"""Unpacking a .7z archive in one pass: its members are compressed as one, so none can be sought."""

import struct
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path, PurePath, PurePosixPath
from typing import BinaryIO

from py7zr import SevenZipFile
from py7zr.exceptions import ArchiveError, PasswordRequired
from py7zr.io import Py7zIO, WriterFactory

from kb_store.compression import reporting_damage
from kb_store.progress import Progress
from kb_store.readers.files import Part, SourceFile
from kb_store.readers.members import candidates
from sparql.errors import InputError


def offer_members(
    archive: Path, stored: BinaryIO, offer: Callable[[SourceFile], bool], folder: Path, progress: Progress
) -> list[PurePath]:
    """Offer each candidate once it is unpacked, and delete it if it is taken. Return all the names."""
    unpacked: dict[PurePosixPath, Path] = {}

    def offer_finished() -> None:
        for names in [names for names in waiting if all(name in unpacked for name in names)]:
            waiting.remove(names)
            if offer(SourceFile(tuple(Part.on_disk(unpacked[name], name) for name in names), archive)):
                for name in names:
                    unpacked[name].unlink()

    class Unpacker(WriterFactory):
        def create(self, filename: str) -> Py7zIO:
            """`filename` has been altered by py7zr, but the members come in the archive's order."""
            writing.close()
            offer_finished()
            number, (name, size) = next(coming)
            unpacked[name] = folder / str(number)
            step = f"Unpacking {archive.name}, {name}"
            return _Member(
                writing.enter_context(unpacked[name].open("wb")), lambda at: progress(step, at, size)
            )

    try:
        with (
            reporting_damage(str(archive), ArchiveError, struct.error),
            SevenZipFile(stored) as packed,
            ExitStack() as writing,
        ):
            members = [(PurePosixPath(member.filename), member) for member in packed.list()]
            filled = [name for name, member in members if member.uncompressed]
            waiting = candidates(filled, str(archive))
            wanted = {name for names in waiting for name in names}
            chosen = [(name, member) for name, member in members if name in wanted and member.uncompressed]
            coming = enumerate((name, member.uncompressed) for name, member in chosen)
            packed.extract(targets=[member.filename for _, member in chosen], factory=Unpacker())
    except PasswordRequired as error:
        raise InputError(f"{archive}: it has a password. Unpack the archive, and give its folder.") from error
    offer_finished()
    return list(filled)


class _Member(Py7zIO):
    def __init__(self, out: BinaryIO, tell: Callable[[int], None]) -> None:
        self._out, self._tell = out, tell

    def write(self, s: bytes | bytearray) -> int:
        self._tell(self.size())
        return self._out.write(s)

    def read(self, size: int | None = None) -> bytes:
        return b""

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._out.seek(offset, whence)

    def flush(self) -> None:
        self._out.flush()

    def size(self) -> int:
        return self._out.tell()
