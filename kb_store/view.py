"""The KB and the stored documents together, as a series of Oxigraph snapshots.

Oxigraph cannot be read beside a writer, so a snapshot never changes. The next one is a clone of it that
takes the journal's news and is then renamed into place; a crash leaves at most an unfinished draft.
"""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pyoxigraph import Store

from kb_store.cloning import clone_store
from kb_store.journal import Journal
from kb_store.progress import Progress, silent
from kb_store.versions import START, Position, Recorded
from kb_store.view_loading import replace_documents
from sparql.errors import StorageError
from sparql.locks import locked

# Oxigraph reports a failed read or write as the first, and a corrupt store as the second.
STORE_FAULTS = (OSError, RuntimeError)

Reading = Callable[[Recorded], bytes]
"""Gives what queries see of a version, as N-Triples."""


class View:
    def __init__(self, folder: Path, kb_store: Path, journal: Journal, reading: Reading) -> None:
        self._folder = folder
        self._kb_store = kb_store
        self._kb_key = kb_store.parent.name
        self._journal = journal
        self._reading = reading

    @contextmanager
    def snapshot(self, *, remake: bool = False, progress: Progress = silent) -> Iterator[Path]:
        """Yield a store with every write acknowledged so far. It stays in place until the block ends."""
        wanted = self._journal.position()
        with ExitStack() as reading:
            try:
                self._folder.mkdir(exist_ok=True)
                with locked(self._folder):
                    snapshot = self._reach(wanted, remake, progress)
                    reading.enter_context(locked(snapshot, shared=True))
                    self._remove_all_but(snapshot)
            except STORE_FAULTS as error:
                raise StorageError(
                    f"The view for queries, {self._folder}, cannot be made: {error}"
                ) from error
            yield snapshot

    def remove_outdated(self) -> None:
        """Oxigraph never forgets a string, so a snapshot that held an erased document must go whole.

        This waits for the queries that still read one.
        """
        if not self._folder.exists():
            return
        with locked(self._folder):
            newest = self._newest()
            outdated = [other for other in self._folder.iterdir() if not newest or other != newest[1]]
        for other in outdated:
            with suppress(FileNotFoundError, NotADirectoryError), locked(other):
                shutil.rmtree(other)

    def _reach(self, wanted: Position, remake: bool, progress: Progress) -> Path:
        newest = self._newest()
        if newest is not None:
            position, snapshot = newest
            if not remake:
                if position.revision >= wanted.revision:
                    return snapshot
                with suppress(*STORE_FAULTS):  # a damaged snapshot is no loss
                    Store.read_only(str(snapshot))  # opened for writing, it might come up empty instead
                    return self._advance(snapshot, position, progress)
            snapshot.rename(self._unused_name())
        if not self._kb_store.is_dir():
            raise StorageError("The linker was rebuilt, moved or deleted since it was opened. Open it again.")
        return self._advance(self._kb_store, START, progress)

    def _newest(self) -> tuple[Position, Path] | None:
        snapshots = []
        for snapshot in self._folder.iterdir():
            match snapshot.name.rsplit(".", 2):
                case [self._kb_key, revision, stamp] if revision.isdecimal():
                    snapshots.append((Position(int(revision), stamp), snapshot))
        return max((found for found in snapshots if self._journal.follows_from(found[0])), default=None)

    def _advance(self, base: Path, since: Position, progress: Progress) -> Path:
        # Read before the changes: a write that slips in between is merely applied again next time.
        reached = self._journal.position()
        draft = self._unused_name()
        clone_store(base, draft)
        if reached != since:
            replace_documents(draft, self._changes(since, progress))
        for log in draft.glob("LOG.old.*"):  # RocksDB adds one at each opening, and every clone would copy it
            log.unlink()
        return draft.rename(self._folder / f"{self._kb_key}.{reached.revision}.{reached.stamp}")

    def _changes(self, since: Position, progress: Progress) -> Iterator[tuple[str, bytes]]:
        total = self._journal.count_since(since)
        for done, recorded in enumerate(self._journal.changes_since(since)):
            progress("Bringing the stored results into the view for queries", done, total)
            yield recorded.version.key, self._reading(recorded)

    def _unused_name(self) -> Path:
        return self._folder / f"aside-{secrets.token_hex(8)}"

    def _remove_all_but(self, kept: Path) -> None:
        for other in list(self._folder.iterdir()):
            if other != kept and other.is_dir():
                with suppress(BlockingIOError), locked(other, wait=False):
                    shutil.rmtree(other)
