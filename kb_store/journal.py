"""The journal of stored documents and corrections. It is the truth; what queries read is made from it."""

import sqlite3
import sys
import zlib
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from kb_store.journal_connections import connected, kept_open
from kb_store.journal_file import DamagedJournalError, begun_mark
from kb_store.journal_rows import SHARED, Row, add_corrections, corrections_of, new_revision, record
from kb_store.versions import START, Position, Receipt, Recorded, Version
from sparql.errors import NotFoundError

_ENTRIES = """
SELECT key, revision, (
    SELECT stamp FROM changes
    WHERE revision = (SELECT max(revision) FROM versions AS part WHERE part.whole = versions.key)
) FROM versions WHERE is_current AND key = whole
"""


def not_stored(key: str) -> NotFoundError:
    return NotFoundError(f"Nothing is stored under the key {key!r}. `doser list DIR` shows the keys.")


class Journal:
    """Each call has a connection to itself, so one object may be shared by threads and across a fork."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def is_begun(self) -> bool:
        return self.path.exists() or begun_mark(self.path).exists()

    def kept_open(self) -> AbstractContextManager[None]:
        return kept_open(self.path)

    def append(
        self,
        versions: Iterable[Version],
        inherited: Mapping[str, Sequence[str]] | None = None,
        shared: Iterable[str] = (),
    ) -> list[Receipt]:
        """Store all of the versions or none. They are on the disk when this returns.

        A key that is new starts with its `inherited` corrections, and the `shared` keys are marked so.
        Both are read after the versions.
        """
        # The caller may still be linking. Neither that nor packing may hold up other writers.
        rows = list(map(Row.of, versions))
        with self._writing() as db:
            db.execute("CREATE INDEX IF NOT EXISTS contexts ON versions (context) WHERE is_current")
            receipts = [Receipt(row.key, record(db, row)) for row in rows]
            for receipt in receipts:
                if inherited and receipt.outcome == "stored":
                    add_corrections(db, receipt.key, inherited.get(receipt.key, ()))
            db.executemany(
                "UPDATE versions SET is_current = ? WHERE key = ? AND is_current",
                ((SHARED, key) for key in shared),
            )
            return receipts

    def amend(self, changes: Sequence[tuple[str, Collection[int], Iterable[str]]]) -> None:
        """For each key, withdraw some of its corrections and add others: for all of the keys, or for none."""
        with self._writing() as db:
            for key, withdrawn, made in changes:
                changed = db.execute(
                    "UPDATE versions SET revision = ?, least_confidence = iif(?, 0, least_confidence) "
                    "WHERE key = ? AND is_current",
                    (new_revision(db), bool(withdrawn), key),
                )
                if not changed.rowcount:
                    raise not_stored(key)
                db.executemany("DELETE FROM corrections WHERE number = ?", ((each,) for each in withdrawn))
                add_corrections(db, key, made)

    def erase(self, wholes: Iterable[str]) -> None:
        """Overwrite every version and correction of all of these keys, or of none."""
        with self._writing() as db:
            for whole in dict.fromkeys(wholes):
                db.execute(
                    "DELETE FROM corrections WHERE key IN (SELECT key FROM versions WHERE whole = ?)",
                    (whole,),
                )
                if not db.execute("DELETE FROM versions WHERE whole = ?", (whole,)).rowcount:
                    raise not_stored(whole)
            db.execute("INSERT INTO erasures VALUES (?)", (new_revision(db),))
            db.commit()
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def position(self) -> Position:
        with connected(self.path) as db:
            row = db.execute("SELECT revision, stamp FROM changes ORDER BY revision DESC LIMIT 1").fetchone()
        return Position(*row) if row else START

    def follows_from(self, position: Position) -> bool:
        """Whether `changes_since` leads from there to here: it was passed, and nothing was erased since."""
        with connected(self.path) as db:
            row = db.execute(
                "SELECT 1 FROM changes WHERE revision = ? AND stamp = ? "
                "AND NOT EXISTS (SELECT 1 FROM erasures WHERE erasures.revision > changes.revision)",
                position,
            ).fetchone()
        return row is not None or position == START

    def changes_since(self, position: Position) -> Iterator[Recorded]:
        """Yield each document that is no longer as it was at `position`."""
        return self._read("revision > ? AND is_current", position.revision)

    def count_since(self, position: Position) -> int:
        """Return how many `changes_since` yields, or a few more."""
        with connected(self.path) as db:
            found = db.execute("SELECT count(*) FROM versions WHERE revision > ?", (position.revision,))
            return int(found.fetchone()[0])

    def first_parts(self, key: str | None = None) -> Iterator[Recorded]:
        """Yield the first part of this whole or of each, the last changed first."""
        if key is not None:
            return self._read("is_current AND key = whole AND key = ?", key)
        return self._read("is_current AND key = whole ORDER BY revision DESC")

    def versions(self, *, superseded_too: bool, whole: str | None = None) -> Generator[Recorded]:
        """Yield the versions of everything, or of one key's parts, oldest first."""
        if whole is None:
            return self._read("is_current OR ? ORDER BY revision", superseded_too)
        return self._read("whole = ? AND (is_current OR ?) ORDER BY id", whole, superseded_too)

    def corrected(self) -> Iterator[Recorded]:
        """Yield all versions of the keys that have corrections."""
        return self._read("key IN (SELECT key FROM corrections) ORDER BY key, text_digest")

    def key_of_context(self, context: str, prefix: str) -> str | None:
        """The prefix of the key narrows the search in a journal that has no index of contexts yet."""
        with connected(self.path) as db:
            found = db.execute(
                "SELECT key FROM versions WHERE context = ? AND is_current AND key >= ? AND key < ?",
                (context, prefix, prefix + chr(sys.maxunicode)),
            )
            return min((key for (key,) in found), default=None)

    def is_shared(self, key: str) -> bool:
        with connected(self.path) as db:
            found = db.execute("SELECT 1 FROM versions WHERE key = ? AND is_current = ?", (key, SHARED))
            return found.fetchone() is not None

    def corrected_wholes(self, prefix: str) -> list[str]:
        return self._wholes("key IN (SELECT key FROM corrections WHERE key >= ?1 AND key < ?2)", prefix, -1)

    def latest_wholes(self, prefix: str, most: int) -> list[str]:
        return self._wholes("whole >= ?1 AND whole < ?2", prefix, most)

    def _wholes(self, condition: str, prefix: str, most: int) -> list[str]:
        """Return some of the keys that start so, the last changed first."""
        with connected(self.path) as db:
            found = db.execute(
                f"SELECT whole FROM versions WHERE {condition} "
                "GROUP BY whole ORDER BY max(revision) DESC LIMIT ?3",
                (prefix, prefix + chr(sys.maxunicode), most),
            )
            return [whole for (whole,) in found]

    def corrections(self, keys: Iterable[str]) -> list[dict[int, str]]:
        with connected(self.path) as db:
            return [corrections_of(db, key) for key in keys]

    def all_corrections(self) -> Iterator[str]:
        with connected(self.path) as db:
            yield from (row[0] for row in db.execute("SELECT content FROM corrections ORDER BY number"))

    def least_certain(self) -> Iterator[Recorded]:
        return self._read("is_current AND least_confidence IS NOT NULL ORDER BY least_confidence")

    def set_least_confidences(self, by_revision: dict[int, float | None]) -> None:
        with self._writing() as db:
            db.executemany(
                "UPDATE versions SET least_confidence = ?2 WHERE revision = ?1", by_revision.items()
            )

    def entries(self, before: int | None) -> Iterator[tuple[str, int, str]]:
        """Yield the key, revision and stamp of each whole, the last changed first."""
        with connected(self.path) as db:
            yield from db.execute(f"{_ENTRIES} AND revision < ? ORDER BY revision DESC", (before or 1 << 62,))

    def entry(self, key: str) -> tuple[str, int, str] | None:
        with connected(self.path) as db:
            return next(db.execute(f"{_ENTRIES} AND key = ?", (key,)), None)

    def count(self) -> int:
        with connected(self.path) as db:
            return int(
                db.execute("SELECT count(*) FROM versions WHERE is_current AND key = whole").fetchone()[0]
            )

    def _read(self, condition: str, *values: object) -> Generator[Recorded]:
        with connected(self.path) as db:
            for revision, is_current, least, own, everything, key, whole, text_digest, context in db.execute(
                "SELECT revision, is_current, least_confidence, own_triples, triples, "
                f"key, whole, text_digest, context FROM versions WHERE {condition}",
                values,
            ):
                if not (isinstance(own, bytes) and isinstance(everything, bytes | None) and key and context):
                    raise DamagedJournalError(self.path, f"revision {revision} is garbled")
                own = zlib.decompress(own)
                triples = own if everything is None else zlib.decompress(everything)
                version = Version(key, whole, text_digest, context, own, triples, least)
                yield Recorded(version, revision, bool(is_current), corrections_of(db, key))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with connected(self.path) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db
