"""The journal of stored documents. It is the truth; everything that queries read is made from it."""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from sparql.errors import StorageError
from sparql.locks import locked

FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 120
SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE changes (revision INTEGER PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE versions (
    revision INTEGER PRIMARY KEY REFERENCES changes,
    key TEXT NOT NULL,
    text_digest TEXT NOT NULL,
    digest TEXT NOT NULL,
    context TEXT NOT NULL,
    own_triples BLOB NOT NULL,
    triples BLOB NOT NULL,
    UNIQUE (key, text_digest)
);
CREATE INDEX versions_in_order ON versions (key, revision);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
IS_CURRENT = "revision = (SELECT max(revision) FROM versions AS rival WHERE rival.key = versions.key)"

Outcome = Literal["stored", "unchanged", "updated", "superseded"]


@dataclass(frozen=True, slots=True)
class Version:
    """One text under one key, with its annotations as N-Triples."""

    key: str
    text_digest: str
    context: str
    own_triples: bytes
    """What queries see."""
    triples: bytes
    """What an export gives back."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"\n".join(sorted(self.triples.splitlines()))).hexdigest()


@dataclass(frozen=True, slots=True)
class Receipt:
    """What storing did: `updated` replaced the links of the same text, `superseded` another text."""

    key: str
    outcome: Outcome


class Position(NamedTuple):
    """A state of the journal. The stamp tells apart the histories of copies that have diverged."""

    revision: int
    stamp: str


START = Position(0, "start")


class Journal:
    """Each call has its own connection, so one object may be shared by threads and across a fork."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def append(self, versions: Iterable[Version]) -> list[Receipt]:
        """Store all of the versions or none. They are on the disk when this returns."""
        versions = list(versions)  # the caller may still be linking, which must not hold up other writers
        with self._connect() as db, db:
            db.execute("BEGIN IMMEDIATE")
            return [Receipt(version.key, _record(db, version)) for version in versions]

    def position(self) -> Position:
        with self._connect() as db:
            row = db.execute("SELECT revision, stamp FROM changes ORDER BY revision DESC LIMIT 1").fetchone()
        return Position(*row) if row else START

    def has_passed(self, position: Position) -> bool:
        with self._connect() as db:
            row = db.execute("SELECT 1 FROM changes WHERE revision = ? AND stamp = ?", position).fetchone()
        return row is not None or position == START

    def changes_since(self, position: Position) -> Iterator[tuple[str, bytes]]:
        """Yield the key and own triples of each document that is no longer as it was at `position`."""
        with self._connect() as db:
            yield from db.execute(
                f"SELECT key, own_triples FROM versions WHERE revision > ? AND {IS_CURRENT}",
                (position.revision,),
            )

    def versions(self, *, superseded_too: bool) -> Iterator[tuple[Version, bool]]:
        """Yield versions, oldest first, each with whether it is the current one of its key."""
        with self._connect() as db:
            for *fields, current in db.execute(
                f"SELECT key, text_digest, context, own_triples, triples, {IS_CURRENT} AS is_current "
                "FROM versions WHERE is_current OR ? ORDER BY revision",
                (superseded_too,),
            ):
                yield Version(*fields), bool(current)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as db:
                db.execute("PRAGMA synchronous = FULL")
                self._check_format(db)
                yield db
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"The journal of stored results, {self._path}, cannot be used: {error}."
            ) from error

    def _check_format(self, db: sqlite3.Connection) -> None:
        if _format_of(db) == 0:
            # SQLite does not wait for its own lock while it switches to WAL.
            with locked(self._path.parent):
                if _format_of(db) == 0:
                    db.executescript(SCHEMA)
        if (found := _format_of(db)) != FORMAT_VERSION:
            raise StorageError(
                f"{self._path} has format {found}, and this release reads {FORMAT_VERSION}. Upgrade doser."
            )


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _record(db: sqlite3.Connection, version: Version) -> Outcome:
    current = db.execute(
        "SELECT text_digest, digest FROM versions WHERE key = ? ORDER BY revision DESC LIMIT 1",
        (version.key,),
    ).fetchone()
    digest = version.digest
    if current == (version.text_digest, digest):
        return "unchanged"
    revision = db.execute("INSERT INTO changes (stamp) VALUES (?)", (secrets.token_hex(8),)).lastrowid
    # A text that comes back takes the place of its earlier version, so replaying a corpus adds no rows.
    db.execute(
        "INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            revision,
            version.key,
            version.text_digest,
            digest,
            version.context,
            version.own_triples,
            version.triples,
        ),
    )
    if current is None:
        return "stored"
    return "updated" if current[0] == version.text_digest else "superseded"
