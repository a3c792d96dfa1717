"""A full disk, in the ways that the system and our libraries report it."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sparql.errors import StorageError

_CAUSES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# RocksDB gives the system's words, and SQLite, numpy and marisa-trie their own.
_OWN_WORDS = (
    "database or disk is full",
    r"\d+ requested and \d+ written",
    r"writer\.cc:\d+: MARISA_IO_ERROR",
)
_WORDS = re.compile("|".join([*map(os.strerror, _CAUSES), *_OWN_WORDS]))
# Where SQLite cannot write or grow a file, it hides the cause behind "disk I/O error".
_SQLITE_NAMES = (
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_SHMSIZE",
    "SQLITE_IOERR_SHMOPEN",
    "SQLITE_IOERR_TRUNCATE",
)


class NoRoomError(StorageError):
    """A disk or a quota is full. The same request will work once there is room."""


def lacks_room(error: BaseException | None) -> bool:
    """Whether that is why `error`, or an error that it was raised from, came about."""
    if error is None:
        return False
    if isinstance(error, NoRoomError) or getattr(error, "sqlite_errorname", None) in _SQLITE_NAMES:
        return True
    is_of_a_library = isinstance(error, OSError | RuntimeError) or hasattr(error, "sqlite_errorname")
    return bool(is_of_a_library and _WORDS.search(str(error))) or lacks_room(error.__cause__)


def no_room(place: Path | str) -> NoRoomError:
    return NoRoomError(
        f"There is no room to write {place}: the disk is full, or a quota or file size limit is reached. "
        "Nothing that was stored is lost. Make room, and try again."
    )


@contextmanager
def room_for(place: Path | str) -> Iterator[None]:
    """Report a full disk inside the block as NoRoomError."""
    try:
        yield
    except Exception as error:
        if lacks_room(error) and not isinstance(error, NoRoomError):
            raise no_room(place) from error
        raise
