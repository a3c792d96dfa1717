"""A dry run does the real work, on a copy of what the linker has stored."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kb_store.scratch import scratch_folder
from linker.api import Linker
from sparql.errors import StorageError


@contextmanager
def stand_in(linker: Linker) -> Iterator[Linker]:
    with scratch_folder() as folder:
        results = linker.directory / "results"
        for part in linker.directory.iterdir():
            if part != results:
                (folder / part.name).symlink_to(part)
        for database in (*results.glob("*.sqlite"), *results.glob("enrichment/*.sqlite")):
            _copy(database, folder / database.relative_to(linker.directory))
        yield Linker.open(folder)


def _copy(database: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(database)) as original, closing(sqlite3.connect(target)) as copy:
            original.backup(copy)
    except sqlite3.Error as error:
        raise StorageError(
            f"{database} cannot be copied for the dry run: {error}. If the disk is full, set TMPDIR."
        ) from error
