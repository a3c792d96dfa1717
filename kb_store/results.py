"""Stored documents: written to the journal, and queried together with the KB."""

from collections.abc import Mapping
from pathlib import Path

from kb_store.journal import Journal
from kb_store.view import View
from sparql.answer import Answer
from sparql.errors import DamagedStoreError
from sparql.limits import QueryLimits
from sparql.locks import turn_to_query
from sparql.query import Query
from sparql.runner import run_query


class ResultStore:
    """Any number of threads and processes may use one folder. Only its journal cannot be made again."""

    def __init__(self, folder: Path, kb_store: Path) -> None:
        self.journal = Journal(folder / "journal.sqlite")
        self._view = View(folder / "view", kb_store, self.journal)
        self._turns = folder / "turns"

    def query(self, query: Query, *, limits: QueryLimits, prefixes: Mapping[str, str]) -> Answer:
        with turn_to_query(self._turns, limits):
            try:
                with self._view.snapshot() as snapshot:
                    return run_query(snapshot, query, limits=limits, prefixes=prefixes)
            except DamagedStoreError:
                with self._view.snapshot(remake=True) as snapshot:
                    return run_query(snapshot, query, limits=limits, prefixes=prefixes)
