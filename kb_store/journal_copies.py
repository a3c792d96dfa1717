"""Copying a journal that is in use, checking one, and putting a copy back."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kb_store.journal import Journal
from kb_store.journal_connections import connected
from kb_store.journal_file import LOCK_WAIT_SECONDS, DamagedJournalError, faults_of
from sparql.errors import InputError

_TABLES = ("changes", "erasures", "corrections", "versions")


class NewerResultsError(InputError):
    """A journal has changes that the copy lacks."""


def copy_database(original: Path, copy: Path) -> None:
    """The copy is of one moment. A journal's writers go on meanwhile."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(original.parent, os.W_OK) and not Path(f"{original}-wal").exists():
        shutil.copyfile(original, copy)  # nobody has it open, and SQLite could not make its index here
    else:
        with (
            closing(sqlite3.connect(original, timeout=LOCK_WAIT_SECONDS)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    copy.chmod(original.stat().st_mode | 0o200)


def copy_journal(journal: Journal, copy: Journal) -> None:
    with faults_of(journal.path):
        if not journal.path.exists() or not journal.path.stat().st_size:
            journal.position()  # refuses one that has been lost
        copy_database(journal.path, copy.path)


def check_journal(journal: Journal) -> None:
    """Read all of it. Each version's triples have zlib's checksum."""
    with connected(journal.path) as db:
        if (finding := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamagedJournalError(journal.path, " ".join(finding.split()))
    for _ in journal.versions(superseded_too=True):
        continue


@contextmanager
def putting_back(copy: Journal, journal: Journal, *, even_if_newer: bool) -> Iterator[None]:
    """Replace the journal's content in one transaction that ends with the block. A server may stay up."""
    copy.position()  # makes or upgrades it
    with connected(journal.path) as db:
        db.execute("ATTACH ? AS copy", [str(copy.path)])
        with db:
            db.execute("BEGIN IMMEDIATE")
            newer = "SELECT count(*) FROM (SELECT * FROM main.changes EXCEPT SELECT * FROM copy.changes)"
            if not even_if_newer and (count := db.execute(newer).fetchone()[0]):
                raise NewerResultsError(
                    f"The stored results in {journal.path.parent.parent} have changes that the backup lacks "
                    f"({count:,}). To keep them and restore only the linker, add --keep-results. "
                    "To go back to the backup's, add --replace-results."
                )
            for table in _TABLES:
                db.execute(f"DELETE FROM main.{table}")
                db.execute(f"INSERT INTO main.{table} SELECT * FROM copy.{table}")
            yield
        db.execute("DETACH copy")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def set_aside(journal: Journal) -> Path:
    """Move an unreadable journal out of the way. It may be the only trace of the latest changes."""
    folder = journal.path.with_name(time.strftime("unreadable-%Y%m%d-%H%M%S"))
    folder.mkdir(exist_ok=True)
    # Backwards, so that the log never meets a new file, and the mark of a begun journal goes last.
    for file in sorted(journal.path.parent.glob("journal.*"), reverse=True):
        file.rename(folder / file.name)
    return folder
