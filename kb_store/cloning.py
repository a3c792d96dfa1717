"""Cheap copies of an Oxigraph store that nobody is writing to."""

import shutil
from pathlib import Path

NOTE_SUFFIX = ".note"
"""Of our own files in a store's folder. They are replaced, never changed."""


def clone_store(original: Path, copy: Path) -> None:
    """Make a writable store at `copy`. RocksDB never changes a table file, so those are shared."""
    copy.mkdir(parents=True)
    for file in original.iterdir():
        (link_or_copy if file.suffix in (".sst", NOTE_SUFFIX) else shutil.copyfile)(file, copy / file.name)


def link_or_copy(original: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(original)
    except OSError:  # exFAT and some network drives have no hard links
        shutil.copyfile(original, copy)
