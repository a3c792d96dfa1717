"""What has been read from an endpoint so far. Each step is one transaction, so it is kept whole or not."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sparql.errors import StorageError

_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS listings (pattern TEXT PRIMARY KEY, total, listed, last_key, finished);
CREATE TABLE IF NOT EXISTS nodes (iri TEXT PRIMARY KEY, steps, key, done DEFAULT 0) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS waiting ON nodes (steps, iri) WHERE NOT done;
CREATE TABLE IF NOT EXISTS lines (line TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class Listing(NamedTuple):
    """How far the subjects that match a pattern have been listed."""

    pattern: str
    total: int
    listed: int = 0
    last_key: str = ""
    finished: bool = False


class Node(NamedTuple):
    iri: str
    steps: int
    """How far it lies from a listed subject. Nearer nodes are read first."""
    key: str = ""


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def listing(self, pattern: str) -> Listing | None:
        row = self._database.execute("SELECT * FROM listings WHERE pattern = ?", [pattern]).fetchone()
        return Listing(*row) if row else None

    def forget(self, listing: Listing) -> None:
        with self._database:
            self._database.execute("DELETE FROM listings WHERE pattern = ?", [listing.pattern])

    def record(
        self,
        *,
        listing: Listing | None = None,
        found: Iterable[Node] = (),
        done: Iterable[Node] = (),
        triples: Iterable[tuple[str, str, str]] = (),
    ) -> int:
        """Return how many of the nodes found are new."""
        with self._database as database:
            if listing:
                database.execute("REPLACE INTO listings VALUES (?, ?, ?, ?, ?)", listing)
            lines = ([f"{subject} {predicate} {value} .\n"] for subject, predicate, value in triples)
            database.executemany("INSERT OR IGNORE INTO lines VALUES (?)", lines)
            database.executemany("UPDATE nodes SET done = 1 WHERE iri = ?", ([node.iri] for node in done))
            added = database.executemany("INSERT OR IGNORE INTO nodes VALUES (?, ?, ?, 0)", found)
            return max(added.rowcount, 0)

    def waiting(self, most: int) -> list[Node]:
        """Return nodes that are yet to be read, all of the same number of steps."""
        rows = self._database.execute(
            "SELECT iri, steps, key FROM nodes WHERE NOT done ORDER BY steps, iri LIMIT ?", [most]
        )
        nodes = [Node(*row) for row in rows]
        return [node for node in nodes if node.steps == nodes[0].steps]

    def done_and_known(self) -> tuple[int, int]:
        done, known = self._database.execute("SELECT total(done), count(*) FROM nodes").fetchone()
        return int(done), known

    def text(self) -> Iterator[str]:
        """Yield the lines in blocks: sorted, and each once."""
        rows = self._database.execute("SELECT line FROM lines ORDER BY line")
        while block := rows.fetchmany(10_000):
            yield "".join(line for (line,) in block)


@contextmanager
def opened_ledger(path: Path) -> Iterator[Ledger]:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_TABLES)
            yield Ledger(database)
    except sqlite3.Error as error:
        raise StorageError(
            f"{path}: {error}. If the disk is full, free some space; else delete this file to start anew."
        ) from error
