"""The folders of the view: which are whole snapshots, and which of those are worth keeping."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kb_store.cloning import is_shared, store_files
from kb_store.versions import Position
from sparql.locks import locked
from sparql.runner import SCRATCH_PREFIX

SPACING = 16
"""Of two kept snapshots, the earlier is about this many times as old, counted in the journal's revisions."""
LEAST_ROOM = 32 << 20
_SEAL = "snapshot.json"


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A store that never changes. A folder is one only while it has its seal, which is written last."""

    folder: Path
    kb: str
    revision: int
    """It has every document whose last change is no later."""
    cleared: Position
    """It has nothing that the journal had erased by then."""
    files: dict[str, list[int]]

    @classmethod
    def of(cls, folder: Path, kb: str, revision: int, cleared: Position) -> Self:
        return cls(folder, kb, revision, cleared, _fingerprints(folder))

    @classmethod
    def all_in(cls, view: Path) -> Iterator[Self]:
        for folder in view.iterdir():
            with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError):
                name, kb, revision, cleared, files = json.loads((folder / _SEAL).read_bytes())
                if name == folder.name:  # a draft starts with the seal of its original
                    yield cls(folder, kb, int(revision), Position(*cleared), files)

    def seal(self) -> Self:
        record = [self.folder.name, self.kb, self.revision, self.cleared, self.files]
        (self.folder / _SEAL).write_text(json.dumps(record), encoding="utf-8")
        return self

    def is_intact(self) -> bool:
        """Not all damage is reported: a cut list of files reads as an earlier state, a bad block as false."""
        return self.files == _fingerprints(self.folder)


def worth_keeping(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Of a series, oldest first, keep both ends and a few between, from which a deletion can restart.

    Those between may take as much room of their own as the documents do. The earliest save the most work.
    """
    if len(snapshots) <= 2:
        return list(snapshots)
    oldest, newest = snapshots[0], snapshots[-1]
    spaced = [newest]
    for snapshot, earlier in zip(snapshots[-2:0:-1], snapshots[-3::-1], strict=True):
        if newest.revision - earlier.revision > SPACING * (newest.revision - spaced[0].revision + 1):
            spaced.insert(0, snapshot)
    counted, of_kb, kept = _sizes(newest), _sizes(oldest), [oldest]
    room = max(sum(counted.values()) - sum(of_kb.values()), LEAST_ROOM)
    counted |= of_kb
    for snapshot in spaced[:-1]:
        own = {inode: size for inode, size in _sizes(snapshot).items() if inode not in counted}
        if sum(own.values()) <= room:
            room -= sum(own.values())
            counted |= own
            kept.append(snapshot)
    return [*kept, newest]


def remove_all_but(view: Path, kept: Sequence[Snapshot]) -> list[Path]:
    """Return the folders that queries still read. Those are no longer snapshots, and go at a later call."""
    folders, in_use = {snapshot.folder for snapshot in kept}, []
    for folder in filter(Path.is_dir, list(view.iterdir())):
        if folder not in folders:
            (folder / _SEAL).unlink(missing_ok=True)
            if not remove(folder, wait=False):
                in_use.append(folder)
        elif leftovers := list(folder.glob(f"{SCRATCH_PREFIX}*")):
            with suppress(BlockingIOError), locked(folder, wait=False):
                for leftover in leftovers:
                    shutil.rmtree(leftover, ignore_errors=True)
    return in_use


def remove(folder: Path, *, wait: bool) -> bool:
    try:
        with suppress(FileNotFoundError), locked(folder, wait=wait):
            shutil.rmtree(folder)
    except BlockingIOError:
        return False
    return True


def _fingerprints(folder: Path) -> dict[str, list[int]]:
    return {file.name: _fingerprint(file) for file in store_files(folder) if file.name != _SEAL}


def _fingerprint(file: Path) -> list[int]:
    """Reading the large files at each query would take too long."""
    if is_shared(file):
        return [(status := file.stat()).st_size, status.st_mtime_ns]
    return [zlib.crc32(file.read_bytes())]


def _sizes(snapshot: Snapshot) -> dict[int, int]:
    with os.scandir(snapshot.folder) as files:
        return {file.inode(): file.stat().st_size for file in files if file.is_file()}
