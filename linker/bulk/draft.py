"""An output until it is whole, and what is needed to carry it on after an interruption."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO

from linker.bulk.tally import Doubts, Tally
from linker.documents.nif_merging import temporary_database
from sparql.errors import InputError, StorageError
from sparql.locks import locked
from sparql.room import room_for


@dataclass(slots=True)
class Checkpoint:
    job: str
    batches: int = 0
    digest: str = ""
    """That of the last batch."""
    size: int = 0
    """The bytes of output that are on the disk."""
    tally: Tally = field(default_factory=Tally)
    doubts: Doubts = field(default_factory=Doubts)


class Draft:
    """A stream. What went into it cannot be taken back, so it keeps no checkpoint."""

    def __init__(self, out: BinaryIO, db: sqlite3.Connection) -> None:
        self.out, self.db = out, db

    def saved(self) -> Checkpoint | None:
        return None

    def save(self, checkpoint: Checkpoint) -> None:
        pass

    def go_back(self, checkpoint: Checkpoint | None) -> None:
        """Drop what came after the checkpoint or, without one, everything."""

    def note_fault(self, fault: str) -> None:
        pass

    def faults(self) -> Iterator[str]:
        return iter(())


class _FileDraft(Draft):
    """The database holds NIF's claims too, so that one commit saves them with the checkpoint."""

    def __init__(self, out: BinaryIO, db: sqlite3.Connection) -> None:
        super().__init__(out, db)
        db.execute("BEGIN")  # a short run never commits
        db.execute("CREATE TABLE IF NOT EXISTS checkpoint (one INTEGER PRIMARY KEY, state TEXT)")
        db.execute("CREATE TABLE IF NOT EXISTS faults (message BLOB)")
        self.is_worth_keeping = self.saved() is not None

    def saved(self) -> Checkpoint | None:
        for (text,) in self.db.execute("SELECT state FROM checkpoint").fetchall():
            state = json.loads(text)
            if state["size"] <= os.fstat(self.out.fileno()).st_size:
                return Checkpoint(
                    **state | {"tally": Tally(**state["tally"]), "doubts": Doubts(**state["doubts"])}
                )
        return None

    def save(self, checkpoint: Checkpoint) -> None:
        os.fsync(self.out.fileno())
        checkpoint.size = self.out.tell()
        self.db.execute("REPLACE INTO checkpoint VALUES (1, ?)", (json.dumps(asdict(checkpoint)),))
        self.is_worth_keeping = True
        self.db.commit()

    def go_back(self, checkpoint: Checkpoint | None) -> None:
        if checkpoint is None:
            for (table,) in self.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                self.db.execute(f"DELETE FROM {table}")
            if self.out.seek(0, os.SEEK_END):  # new bytes must never pass for the old checkpoint's
                self.db.commit()
            self.is_worth_keeping = False
        self.out.truncate(self.out.seek(checkpoint.size if checkpoint else 0))

    def note_fault(self, fault: str) -> None:
        self.db.execute("INSERT INTO faults VALUES (?)", (fault.encode(errors="backslashreplace"),))

    def faults(self) -> Iterator[str]:
        return (row[0].decode() for row in self.db.execute("SELECT message FROM faults ORDER BY rowid"))


@contextmanager
def stream_draft(out: BinaryIO) -> Iterator[Draft]:
    mend = "Make room for it, or set TMPDIR"
    with _explained("SQLite's temporary file", mend), closing(temporary_database()) as db:
        yield Draft(out, db)


@contextmanager
def file_draft(path: Path, report: Callable[[str], None]) -> Iterator[Draft]:
    """The draft lies in a hidden folder beside `path`, and replaces it once it is whole."""
    target = path.resolve()
    folder = target.with_name(f".{target.name}.unfinished")
    with room_for(path), ExitStack() as stack:
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            stack.enter_context(locked(folder, wait=False))
        except BlockingIOError:
            raise InputError(f"Another run is writing {path}. Wait for it, or write elsewhere.") from None
        stack.enter_context(_explained(str(folder), "Make room on its disk or, to start over, remove it"))
        (folder / "output").touch()
        out = stack.enter_context((folder / "output").open("r+b"))
        draft = _FileDraft(out, stack.enter_context(closing(sqlite3.connect(folder / "state.sqlite"))))
        try:
            yield draft
            os.fsync(out.fileno())
            if target.exists():
                shutil.copymode(target, folder / "output")
            (folder / "output").replace(target)
            draft.is_worth_keeping = False
        finally:
            if draft.is_worth_keeping:
                report(f"What is done is kept in {folder}. Run this again to go on from there.")
            else:
                draft.db.close()
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _explained(place: str, mend: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StorageError(f"{place} cannot be used: {error}. {mend}.") from error
