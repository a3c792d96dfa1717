"""What a linker remembers of its enrichments: IRIs and digests, but no text, address or login.

What a store holds is never taken from here. The store itself is asked on every run.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sparql.errors import BusyError, StorageError
from sparql.locks import locked

FORMAT_VERSION = 1
_TABLES = f"""
PRAGMA secure_delete = ON;
BEGIN;
-- The runs that wrote to a graph, and the digests of the files that were written.
CREATE TABLE IF NOT EXISTS marks (mark TEXT PRIMARY KEY) WITHOUT ROWID;
-- A cache: the digest of what a record says, for as long as its inputs are the same.
CREATE TABLE IF NOT EXISTS records (job, record, inputs, digest, PRIMARY KEY (job, record)) WITHOUT ROWID;
-- The texts that were read in place. A disposable one has had no other version, which might have corrections.
CREATE TABLE IF NOT EXISTS texts (
    key TEXT PRIMARY KEY, resource, digest, linked_by, job, disposable, gone
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS texts_of_resource ON texts (resource);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
-- One run's lists are tables too, so that memory stays flat.
CREATE TEMP TABLE stored (resource, key, stamp, PRIMARY KEY (resource, key)) WITHOUT ROWID;
CREATE TEMP TABLE listed (resource TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE held (record TEXT PRIMARY KEY, resource, digest, triples, wanted DEFAULT 0) WITHOUT ROWID;
"""


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.db = database

    def mark(self, mark: str) -> None:
        """It is on the disk before it is used, so a run that is killed still knows its own work."""
        with self.db:
            self.db.execute("INSERT OR IGNORE INTO marks VALUES (?)", [mark])

    def knows(self, mark: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM marks WHERE mark = ?", [mark]).fetchone())


@contextmanager
def opened_ledger(directory: Path) -> Iterator[Ledger]:
    """Only one run at a time has a linker's ledger."""
    folder = directory / "results" / "enrichment"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "ledger.sqlite"
    with ExitStack() as held:
        try:
            held.enter_context(locked(folder, wait=False))
        except BlockingIOError:
            raise BusyError(f"Another enrichment from {directory} is running. Wait for it to end.") from None
        try:
            database = held.enter_context(closing(sqlite3.connect(path)))
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise StorageError(
                    f"{path} has format {found}, and this release reads {FORMAT_VERSION}. Upgrade doser."
                )
            database.executescript(_TABLES)
            yield Ledger(database)
            database.commit()
        except sqlite3.Error as error:
            raise StorageError(
                f"{path}: {error}. If the disk is full, free some space; "
                "else delete this file and run again with --take-over."
            ) from error
