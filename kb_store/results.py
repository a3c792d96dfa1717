"""Stored documents: written to the journal, and queried together with the KB."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from kb_store.journal import Journal
from kb_store.layers import shipped_profiles
from kb_store.progress import Progress, silent
from kb_store.view import Reading, View
from sparql.answer import Answer
from sparql.errors import DamagedStoreError, StorageError
from sparql.limits import QueryLimits
from sparql.locks import turn_to_query
from sparql.query import Query
from sparql.room import room_for
from sparql.runner import run_query


def journal_in(folder: Path) -> Journal:
    return Journal(folder / "journal.sqlite")


class ResultStore:
    """Any number of threads and processes may use one folder. Only its journal cannot be made again."""

    def __init__(self, folder: Path, kb_store: Callable[[], Path], reading: Reading) -> None:
        """`kb_store` tells where the KB is now, which a build may change at any moment."""
        nearest = folder if folder.exists() else folder.parent
        if nearest.exists() and not os.access(nearest, os.W_OK):
            raise StorageError(
                f"{nearest} is read-only, and storing, querying and exporting keep working files in "
                f"{folder}. Make that folder writable, or use a writable copy of {folder.parent}."
            )
        self.journal = journal_in(folder)
        self._folder, self._kb_store, self._reading = folder, kb_store, reading

    def erase(self, keys: Iterable[str]) -> None:
        self._view(self._kb_store()).erase(keys)

    def query(
        self, query: Query, *, limits: QueryLimits, prefixes: Mapping[str, str], progress: Progress = silent
    ) -> Answer:
        """The prefixes of the shipped profiles are predeclared too."""
        prefixes = {name: iri for each in shipped_profiles() for name, iri in each.prefixes.items()} | {
            **prefixes
        }
        wanted = self.journal.position()  # before waiting, so that all who wait share one update
        with room_for(self._folder):
            remake = False
            while True:
                kb_store = self._kb_store()
                try:
                    # The turn comes second, or queries that wait for an update would keep out all others.
                    with (
                        self._view(kb_store).snapshot(wanted, remake=remake, progress=progress) as snapshot,
                        turn_to_query(self._folder / "turns", limits),
                    ):
                        return run_query(snapshot, query, limits=limits, prefixes=prefixes)
                except StorageError as error:
                    if self._kb_store() == kb_store:
                        if not isinstance(error, DamagedStoreError):
                            raise
                        if remake:
                            raise DamagedStoreError(
                                f"The KB's own store, {kb_store}, is damaged. {error}. "
                                f"Run `doser check {self._folder.parent}`, which tells how to mend it."
                            ) from error
                        remake = True

    def _view(self, kb_store: Path) -> View:
        return View(self._folder / "view", kb_store, self.journal, self._reading)
