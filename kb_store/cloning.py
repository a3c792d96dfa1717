"""Cheap copies of an Oxigraph store that nobody is writing to."""

import os
import shutil
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NOTE_SUFFIX = ".note"
"""Of our own files in a store's folder. They are replaced, never changed."""


def clone_store(original: Path, copy: Path) -> None:
    """Make a writable store at `copy`. RocksDB never changes a table file, so those are shared."""
    copy.mkdir(parents=True)
    for file in store_files(original):
        (link_or_copy if is_shared(file) else shutil.copyfile)(file, copy / file.name)


def store_files(folder: Path) -> list[Path]:
    """RocksDB's LOG is only for people to read, and each opening sets the last one aside."""
    with os.scandir(folder) as entries:
        return [Path(entry) for entry in entries if entry.is_file() and not entry.name.startswith("LOG")]


def is_shared(file: Path) -> bool:
    return file.suffix in (".sst", NOTE_SUFFIX)


@contextmanager
def stores_closed_on_fault() -> Iterator[None]:
    """A store writes files until its last reference goes, and the tracebacks of a fault hold some."""
    try:
        yield
    except BaseException as error:
        fault: BaseException | None = error
        while fault:
            traceback.clear_frames(fault.__traceback__)
            fault = fault.__context__
        raise


def link_or_copy(original: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(original)
    except OSError:  # exFAT and some network drives have no hard links
        shutil.copyfile(original, copy)
