"""The members of .zip and .7z archives. A member's name is never used as a path."""

import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import BinaryIO, cast

from kb_store.compression import open_stored, reporting_damage
from kb_store.progress import Progress
from kb_store.readers.files import Part, SourceFile
from kb_store.readers.members import Choice, candidates, is_hidden
from sparql.errors import InputError

Visit = Callable[[SourceFile], None]


def is_archive(name: PurePath) -> bool:
    return name.suffix.lower() in (".zip", ".7z")


def visit_members(archive: Path, visit: Visit, scratch: Path, progress: Progress) -> None:
    """Call `visit` with each member that is a source. It can be read only during that call."""
    choice = Choice()

    def offer(member: SourceFile) -> bool:
        if taken := choice.takes(member):
            visit(member)
        return taken

    with open_stored(archive) as stored, tempfile.TemporaryDirectory(dir=scratch) as unpacked:
        if archive.suffix.lower() == ".zip":
            names = _offer_zipped(archive, stored, offer)
        else:
            from kb_store.readers.seven_zip import offer_members

            names = offer_members(archive, stored, offer, Path(unpacked), progress)
        for table in choice.tables():
            visit(table)
    if not (choice.has_source or choice.tables() or all(map(is_hidden, names))):
        raise choice.nothing_found(str(archive), "archive")


def _offer_zipped(archive: Path, stored: BinaryIO, offer: Callable[[SourceFile], bool]) -> list[PurePath]:
    def opened(member: zipfile.ZipInfo) -> BinaryIO:
        try:
            return cast(BinaryIO, zipped.open(member.filename))
        except RuntimeError as error:  # a password, or a method that Python lacks
            raise InputError(f"{archive}: {error}. Unpack the archive, and give its folder.") from error

    with reporting_damage(str(archive)):
        zipped = zipfile.ZipFile(stored)
    members = {PurePosixPath(member.filename): member for member in zipped.infolist() if member.file_size}
    for names in candidates(members, str(archive)):
        parts = (Part(name, members[name].file_size, partial(opened, members[name])) for name in names)
        offer(SourceFile(tuple(parts), archive))
    return list(members)
