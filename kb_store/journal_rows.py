"""The journal's rows: how a version, a correction and a revision are written inside a transaction."""

import secrets
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple, Self

from kb_store.journal_file import packed
from kb_store.versions import Outcome, Version

SHARED = 2
"""The `is_current` of a text that several files have."""


class Row(NamedTuple):
    """A version in the table's columns. Packed, many can wait in memory for one commit."""

    key: str
    whole: str
    least_confidence: float | None
    text_digest: str
    digest: str
    context: str
    own_triples: bytes
    triples: bytes | None

    @classmethod
    def of(cls, v: Version) -> Self:
        blobs = packed(v.own_triples), None if v.triples == v.own_triples else packed(v.triples)
        return cls(v.key, v.whole, v.least_confidence, v.text_digest, v.digest, v.context, *blobs)


def corrections_of(db: sqlite3.Connection, key: str) -> dict[int, str]:
    return dict(db.execute("SELECT number, content FROM corrections WHERE key = ? ORDER BY number", (key,)))


def add_corrections(db: sqlite3.Connection, key: str, contents: Iterable[str]) -> None:
    db.executemany("INSERT INTO corrections (key, content) VALUES (?, ?)", ((key, each) for each in contents))


def new_revision(db: sqlite3.Connection) -> int | None:
    return db.execute("INSERT INTO changes (stamp) VALUES (?)", (secrets.token_hex(8),)).lastrowid


def record(db: sqlite3.Connection, row: Row) -> Outcome:
    key, text_digest, digest = row.key, row.text_digest, row.digest
    current = db.execute(
        "SELECT text_digest, digest, is_current FROM versions WHERE key = ? AND is_current", (key,)
    ).fetchone()
    if current and current[:2] == (text_digest, digest):
        return "unchanged"
    outcome: Outcome = (
        "stored" if current is None else "updated" if current[0] == text_digest else "superseded"
    )
    if outcome == "superseded":
        db.execute("UPDATE versions SET is_current = 0 WHERE key = ? AND is_current", (key,))
    # A text that comes back takes the place of its earlier version, so replaying a corpus adds no rows.
    db.execute(
        "INSERT OR REPLACE INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (new_revision(db), *row[:2], current[2] if outcome == "updated" else 1, *row[2:]),
    )
    return outcome
