"""What a finished stage's files must be, so that damage is noticed before it gives wrong links.

Reading gigabytes at each opening would be too slow. So, as in git's index, a large file is trusted while its
size and its time are as they were noted. That time is an even second, which every file system and archive
keeps, and which a later write hardly ever gives.
"""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path

from kb_store.landing import written_whole

CHECKSUMS = "checksums.json"
_ALWAYS_READ = 1 << 18
_TICK = 2_000_000_000
_UNCHECKED = (CHECKSUMS, ".", "LOG", "LOCK")
"""Drafts, and RocksDB's diary and lock, hold no data."""


def seal(folder: Path) -> None:
    """Note every file of a stage, and put it all on the disk."""
    noted = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith(_UNCHECKED):
            status = path.stat()
            _set_time(path, status.st_mtime_ns // _TICK * _TICK)
            noted[str(path.relative_to(folder))] = [status.st_size, path.stat().st_mtime_ns, _checksum(path)]
        sync(path)
    with written_whole(folder / CHECKSUMS) as file:
        file.write(json.dumps(noted).encode())
    sync(folder)


def is_sealed(folder: Path) -> bool:
    """The stages of release 0.3 and before are not."""
    return (folder / CHECKSUMS).exists()


def damage_in(folder: Path, *, thorough: bool = False) -> str | None:
    """Return what is wrong with the first file that is not as it was sealed. Only `thorough` trusts none."""
    if not is_sealed(folder):
        return None if folder.is_dir() else f"{folder} is missing"
    try:
        noted = json.loads((folder / CHECKSUMS).read_bytes())
        return next(
            filter(None, (_damage(folder / name, thorough, *note) for name, note in noted.items())), None
        )
    except ValueError, TypeError, AttributeError:
        return f"{folder / CHECKSUMS} is garbled"
    except FileNotFoundError as error:
        return f"{error.filename} is missing"


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _damage(path: Path, thorough: bool, size: int, time: int, checksum: int) -> str | None:
    status = path.stat()
    if status.st_size != size:
        return f"{path} has {status.st_size:,} bytes, not {size:,}"
    # A read-only copy would be read at every opening. It answers no queries, so its store may be spared.
    is_trusted = status.st_mtime_ns == time or (path.suffix == ".sst" and not os.access(path, os.W_OK))
    if is_trusted and size > _ALWAYS_READ and not thorough:
        return None
    is_sound = _checksum(path) == checksum
    # A sound copy need not be read again, and a file that has decayed must never be trusted again.
    if is_sound != (status.st_mtime_ns == time):
        _set_time(path, time if is_sound else time + _TICK)
    return None if is_sound else f"{path} has other bytes than were written"


def _set_time(path: Path, time: int) -> None:
    with suppress(OSError):  # in a read-only or another user's copy, the file is read each time
        os.utime(path, ns=(path.stat().st_atime_ns, time))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
