"""Stored documents: written to the journal, and queried together with the KB."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from kb_store.journal import Journal
from kb_store.progress import Progress, silent
from kb_store.view import Reading, View
from sparql.answer import Answer
from sparql.errors import DamagedStoreError, StorageError
from sparql.limits import QueryLimits
from sparql.locks import turn_to_query
from sparql.query import Query
from sparql.runner import run_query


def journal_in(folder: Path) -> Journal:
    return Journal(folder / "journal.sqlite")


class ResultStore:
    """Any number of threads and processes may use one folder. Only its journal cannot be made again."""

    def __init__(self, folder: Path, kb_store: Path, reading: Reading) -> None:
        nearest = folder if folder.exists() else folder.parent
        if nearest.exists() and not os.access(nearest, os.W_OK):
            raise StorageError(
                f"{nearest} is read-only, and storing, querying and exporting keep working files in "
                f"{folder}. Make that folder writable, or use a writable copy of {folder.parent}."
            )
        self.journal = journal_in(folder)
        self._view = View(folder / "view", kb_store, self.journal, reading)
        self._turns = folder / "turns"

    def erase(self, keys: Iterable[str]) -> None:
        self.journal.erase(keys)
        self._view.remove_outdated()

    def query(
        self, query: Query, *, limits: QueryLimits, prefixes: Mapping[str, str], progress: Progress = silent
    ) -> Answer:
        with turn_to_query(self._turns, limits):
            try:
                with self._view.snapshot(progress=progress) as snapshot:
                    return run_query(snapshot, query, limits=limits, prefixes=prefixes)
            except DamagedStoreError:
                with self._view.snapshot(remake=True, progress=progress) as snapshot:
                    return run_query(snapshot, query, limits=limits, prefixes=prefixes)
