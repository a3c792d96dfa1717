"""Cheap copies of an Oxigraph store that nobody is writing to."""

import shutil
from pathlib import Path


def clone_store(original: Path, copy: Path) -> None:
    """Make a writable store at `copy`. RocksDB never changes a table file, so those are shared."""
    copy.mkdir(parents=True)
    for file in original.iterdir():
        if file.suffix == ".sst":
            try:
                (copy / file.name).hardlink_to(file)
                continue
            except OSError:  # exFAT and some network drives have no hard links
                pass
        shutil.copyfile(file, copy / file.name)
