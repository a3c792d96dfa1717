"""The journal's SQLite file: its tables, its faults, and the way from an earlier format to this one."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sparql.errors import BusyError, StorageError
from sparql.locks import locked
from sparql.room import lacks_room, no_room

FORMAT_VERSION = 2
LOCK_WAIT_SECONDS = 120
_CHANGES = "CREATE TABLE changes (revision INTEGER PRIMARY KEY, stamp TEXT NOT NULL);"
# The blobs come last, so that reading another column does not walk through them.
_TABLES = """
CREATE TABLE erasures (revision INTEGER PRIMARY KEY REFERENCES changes);
CREATE TABLE corrections (number INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, content TEXT NOT NULL);
CREATE INDEX corrections_by_key ON corrections (key);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL UNIQUE REFERENCES changes,
    key TEXT NOT NULL,
    whole TEXT NOT NULL,
    is_current INTEGER NOT NULL,
    least_confidence REAL,
    text_digest TEXT NOT NULL,
    digest TEXT NOT NULL,
    context TEXT NOT NULL,
    own_triples BLOB NOT NULL,
    triples BLOB,
    UNIQUE (key, text_digest)
);
CREATE INDEX parts ON versions (whole, revision);
CREATE INDEX wholes ON versions (revision, key) WHERE is_current AND key = whole;
CREATE INDEX doubtful ON versions (least_confidence) WHERE is_current AND least_confidence IS NOT NULL;
"""
_FROM_FORMAT_1 = f"""
ALTER TABLE versions RENAME TO old_versions;
{_TABLES}
INSERT INTO versions SELECT
    revision, revision, key, iif(instr(key, context || '#part=') = 1, context, key),
    revision = (SELECT max(revision) FROM old_versions AS rival WHERE rival.key = old_versions.key),
    0, text_digest, digest, context, packed(own_triples), iif(triples = own_triples, NULL, packed(triples))
FROM old_versions;
DROP TABLE old_versions;
"""
_UPGRADES = {0: _CHANGES + _TABLES, 1: _FROM_FORMAT_1}


_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class UnreadableJournalError(StorageError):
    """Trying again will not help."""


class DamagedJournalError(UnreadableJournalError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(path, str(cause))

    def __str__(self) -> str:
        path, cause = self.args
        return (
            f"The journal of stored results, {path}, is damaged ({cause}). Restore a backup: doser restore "
            f"BACKUP {path.parent.parent}. Without one, move {path.with_suffix('.*')} to another folder, "
            "to go on with no stored results."
        )


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, zlib.error, UnicodeDecodeError) as error:
        is_garbled = isinstance(error, sqlite3.OperationalError | zlib.error | UnicodeDecodeError)
        name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT" if is_garbled else "")
        if lacks_room(error):
            raise no_room(path) from error
        if name.startswith(_SIGNS_OF_DAMAGE):
            raise DamagedJournalError(path, error) from error
        if name.startswith("SQLITE_BUSY"):
            raise BusyError(f"Another process kept {path} for {LOCK_WAIT_SECONDS} s. Try again.") from error
        raise StorageError(
            f"The journal of stored results, {path}, cannot be used: {error}. "
            "Check that you may write it and its folder, and that its disk has room."
        ) from error


def begun_mark(path: Path) -> Path:
    """To SQLite, a file that was deleted or emptied is a new one. This empty file tells them apart."""
    return path.with_suffix(".begun")


def packed(triples: bytes) -> bytes:
    """N-Triples shrink more than tenfold, even at the quickest level."""
    return zlib.compress(triples, 1)


def opened(path: Path) -> sqlite3.Connection:
    """Return a connection to the journal, which is made or upgraded first where need be."""
    path.parent.mkdir(exist_ok=True)
    db = sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = ON")
        if _format_of(db) != FORMAT_VERSION:
            _upgrade(db, path)
        if not begun_mark(path).exists():
            with suppress(OSError):
                begun_mark(path).touch()
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(db: sqlite3.Connection, path: Path) -> None:
    # SQLite does not wait for its own lock while it switches to WAL.
    with locked(path.parent):
        if (found := _format_of(db)) == FORMAT_VERSION:
            return
        if found not in _UPGRADES:
            raise UnreadableJournalError(
                f"{path} has format {found}, and this DoSeR reads up to {FORMAT_VERSION}. Upgrade DoSeR."
            )
        if not found and begun_mark(path).exists():
            raise DamagedJournalError(path, "it was deleted or emptied")
        db.create_function("packed", 1, packed)
        db.execute("PRAGMA journal_mode = WAL")
        db.executescript(
            f"BEGIN IMMEDIATE; {_UPGRADES[found]} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
        )
        if found:  # its free pages may hold texts, which a later deletion would not reach
            db.execute("VACUUM")


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
