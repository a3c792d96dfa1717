"""The KB and the stored documents together, as a series of Oxigraph snapshots.

Oxigraph cannot be read beside a writer, so a snapshot never changes. The next one is a clone of it that
takes the journal's news; a crash leaves at most an unsealed draft. The first of the series is the KB alone.
"""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from kb_store.cloning import clone_store, stores_closed_on_fault
from kb_store.journal import Journal, not_stored
from kb_store.progress import Progress, silent
from kb_store.versions import START, Position, Recorded
from kb_store.view_loading import holds_any, replace_documents
from kb_store.view_merging import UnmergedError, merge_sources
from kb_store.view_snapshots import SPACING, Snapshot, remove, remove_all_but, worth_keeping
from sparql.errors import DamagedStoreError, StorageError, is_damage
from sparql.locks import locked
from sparql.room import room_for

# Oxigraph reports a failed read or write as the first, and a corrupt store as the second.
STORE_FAULTS = (OSError, RuntimeError)
LAST_STEPS = (SPACING**2, SPACING, 0)
"""In revisions before the end. During a longer step, RocksDB would have time to rewrite the KB's files."""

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
    def snapshot(
        self, wanted: Position | None = None, *, remake: bool = False, progress: Progress = silent
    ) -> Iterator[Path]:
        """Yield a store with every write up to `wanted`, or so far. It stays in place until the block ends.

        After a DamagedStoreError, from here or from the store, call this again with `remake`.
        """
        with ExitStack() as reading:
            with self._journal.kept_open():
                wanted = wanted or self._journal.position()
                with self._locked():
                    series = [] if remake else [each for each in self._sound() if each.kb == self._kb_key]
                    newest = self._reach(series, wanted, progress).folder
                    reading.enter_context(locked(newest, shared=True))
            yield newest

    def erase(self, wholes: Iterable[str]) -> None:
        """Erase documents from the journal, and remove each snapshot that ever held one of them.

        Oxigraph never forgets a string, so such a snapshot must go whole. This waits for its readers.
        """
        wholes = list(wholes)
        if unknown := [whole for whole in wholes if not self._journal.entry(whole)]:
            raise not_stored(unknown[0])
        with self._locked():
            clean = self._free_of(wholes)
            in_use = remove_all_but(self._folder, clean)
            self._journal.erase(wholes)
            reached = self._journal.position()
            for snapshot in clean:
                with suppress(OSError):  # on a full disk; then the next query drops it
                    if snapshot.revision:
                        replace(snapshot, cleared=reached).seal()
        for folder in in_use:
            remove(folder, wait=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with room_for(self._folder):
                self._folder.mkdir(exist_ok=True)
                with locked(self._folder):
                    yield
        except STORE_FAULTS as error:
            if is_damage(error):
                raise DamagedStoreError(f"The store cannot be read: {error}") from error
            raise StorageError(
                f"The view for queries, {self._folder}, cannot be made: {error}. "
                "Mend that, or delete the folder, which the next query makes again."
            ) from error

    def _sound(self) -> list[Snapshot]:
        """Return those from which the journal leads to its present state, oldest first."""
        found = (each for each in Snapshot.all_in(self._folder) if self._journal.follows_from(each.cleared))
        return sorted(found, key=lambda each: each.revision)

    def _free_of(self, wholes: list[str]) -> list[Snapshot]:
        try:
            versions = (self._journal.versions(superseded_too=False, whole=whole) for whole in wholes)
            keys = [recorded.version.key for parts in versions for recorded in parts]
            return [each for each in self._sound() if each.is_intact() and not holds_any(each.folder, keys)]
        except (StorageError, *STORE_FAULTS):  # damage must not keep a document from being erased
            return []

    def _reach(self, series: list[Snapshot], wanted: Position, progress: Progress) -> Snapshot:
        while series and not series[-1].is_intact():
            series.pop()
        series = series or [self._first(progress, merged=False)]
        remove_all_but(self._folder, series)
        # One that was only a step on the way lacks the documents that were changed again later.
        if series[-1].revision >= max(wanted.revision, series[-1].cleared.revision):
            return series[-1]
        try:
            for later in self._advance(series[-1], progress):
                series = worth_keeping([*series, later])
                remove_all_but(self._folder, series)
        except UnmergedError:
            return self._reach([self._first(progress, merged=True)], wanted, progress)
        return series[-1]

    def _first(self, progress: Progress, *, merged: bool) -> Snapshot:
        if not self._kb_store.is_dir():
            raise StorageError("The linker was rebuilt, moved or deleted since it was opened. Open it again.")
        remove_all_but(self._folder, [])
        with self._draft(self._kb_store) as draft:
            merge_sources(draft, progress, always=merged)
            return Snapshot.of(draft, self._kb_key, START.revision, START).seal()

    def _advance(self, base: Snapshot, progress: Progress) -> Iterator[Snapshot]:
        """Yield ever later snapshots.

        A long way ends in short steps, so that deleting a recent document loses only those.
        """
        # Read before the changes: a write that slips in between is merely applied again next time.
        reached = self._journal.position()
        total, done = self._journal.count_since(Position(base.revision, "")), count()

        def changes(since: int, until: int) -> Iterator[tuple[str, bytes]]:
            for recorded in self._journal.changes_since(Position(since, "")):
                if recorded.revision <= until or until == reached.revision:
                    progress("Bringing the stored results into the view for queries", next(done), total)
                    yield recorded.version.key, self._reading(recorded)

        way = min(total, reached.revision - base.revision)
        for until in [reached.revision - left for left in LAST_STEPS if left * SPACING <= way or not left]:
            with self._draft(base.folder) as draft:
                replace_documents(draft, changes(base.revision, until))
                base = Snapshot.of(draft, self._kb_key, until, reached).seal()
            yield base

    @contextmanager
    def _draft(self, original: Path) -> Iterator[Path]:
        draft = self._folder / secrets.token_hex(8)
        try:
            clone_store(original, draft)
            with stores_closed_on_fault():
                yield draft
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
