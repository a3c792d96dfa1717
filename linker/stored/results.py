"""The documents and tables that a linker has stored: adding, reading, correcting and deleting them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from kb_store.journal import not_stored
from kb_store.progress import Progress, silent
from kb_store.results import ResultStore
from kb_store.versions import Receipt, Version
from linker.documents import vocabulary
from linker.documents.formats import NIF_SYNTAXES
from linker.documents.rdf_serialising import write_ntriples
from linker.documents.writing import Result, Results
from linker.stored.adding import Addition, as_stored
from linker.stored.correcting import Amendment, Resolve
from linker.stored.corrections import Pair
from linker.stored.documents import read_document
from linker.stored.lessons import census
from linker.stored.model import Doubt, Entry, StoredDocument
from linker.stored.overlay import corrected_triples
from linker.stored.reading import is_table, title_of
from linker.stored.review import least_certain
from linker.stored.versions import exported_lines
from sparql.answer import Answer
from sparql.errors import InputError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.query import Query

QUERY_PREFIXES = vocabulary.PREFIXES | {
    "csvw": vocabulary.CSVW,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


class StoredResults:
    """Safe to use from many threads and processes at once. Nothing on disk is touched until it is used."""

    def __init__(self, folder: Path, kb_store: Callable[[], Path], resolve: Resolve) -> None:
        self._store = ResultStore(folder, kb_store, corrected_triples)
        self._journal = self._store.journal
        self._resolve = resolve

    def add(self, results: Results, progress: Progress = silent) -> list[Receipt]:
        """Store all of the documents and tables, or none. They are on the disk when this returns."""
        return Addition(self._journal).of_results(results, progress)

    def append(self, versions: Iterable[Version]) -> list[Receipt]:
        """As `add`, for a caller that has the NIF already."""
        return Addition(self._journal).of_versions(versions)

    def kept_open(self) -> AbstractContextManager[None]:
        """Inside this block, many small calls are quicker: the journal is not opened and closed for each."""
        return self._journal.kept_open()

    def query(
        self,
        text: str,
        *,
        format: str | None = None,
        limits: QueryLimits = DEFAULT_LIMITS,
        progress: Progress = silent,
    ) -> Answer:
        """Run SPARQL over the KB and the stored documents together."""
        return self.run(Query.in_format(text, format), limits=limits, progress=progress)

    def run(
        self, query: Query, *, limits: QueryLimits = DEFAULT_LIMITS, progress: Progress = silent
    ) -> Answer:
        """As `query`, with control over the dataset and the base IRI."""
        return self._store.query(query, limits=limits, prefixes=QUERY_PREFIXES, progress=progress)

    def export(
        self, out: BinaryIO, *keys: str, all_versions: bool = False, output_format: str = "nif"
    ) -> None:
        """Write these stored documents as NIF or, without keys, all in the order of their last change."""
        if output_format not in NIF_SYNTAXES:
            raise InputError(
                f"There is no export format {output_format!r}. Use one of: {', '.join(NIF_SYNTAXES)}."
            )
        if unknown := [key for key in keys if not self.entry(key)]:
            raise not_stored(unknown[0])
        wholes = dict.fromkeys(keys) or [None]
        versions = (self._journal.versions(superseded_too=all_versions, whole=key) for key in wholes)
        write_ntriples(map(exported_lines, chain.from_iterable(versions)), NIF_SYNTAXES[output_format], out)

    def count(self) -> int:
        return self._journal.count()

    def entries(self, before: int | None = None) -> Iterator[Entry]:
        """Yield what is stored, the last changed first; with `before`, from below that revision."""
        return (Entry(*row) for row in self._journal.entries(before))

    def entry(self, key: str) -> Entry | None:
        return Entry(*row) if (row := self._journal.entry(key)) else None

    def title(self, key: str) -> tuple[str, bool]:
        """Return a document's text or a table's name, and whether it is a table, quicker than `get`."""
        for part in list(self._journal.first_parts(key)):  # leaving it early would close the connection
            return title_of(part.version), is_table(part.version)
        raise not_stored(key)

    def titles(self) -> Iterator[tuple[str, str]]:
        """Yield each key with its title, in the order of `entries`."""
        return ((part.version.key, title_of(part.version)) for part in self._journal.first_parts())

    def get(self, key: str, cell: Pair | None = None) -> StoredDocument:
        """With `cell`, read only that (row, column) of a table."""
        return read_document(self._journal, key, cell and (cell[0], cell[1]))

    def delete(self, *keys: str) -> None:
        """Erase all of these, with their earlier versions and corrections, or none."""
        if keys:
            self._store.erase(keys)

    def correct(
        self,
        key: str,
        entity: str | None,
        *,
        span: Pair | None = None,
        cell: Pair | None = None,
        surface: str | None = None,
        repeats: bool = False,
    ) -> None:
        """Say what a text's (start, end) or a table's (row, column) means. None is NIL.

        With `surface`, the correction is refused unless that is what stands there. With `repeats`, it also
        holds wherever the document has the same name with the same link.
        """
        Amendment(self._journal, key, span, cell, repeats).make(entity, surface, self._resolve)

    def undo_correction(
        self, key: str, *, span: Pair | None = None, cell: Pair | None = None, repeats: bool = False
    ) -> None:
        """Go back to the linker's own answer."""
        Amendment(self._journal, key, span, cell, repeats).undo()

    def corrected[AnyResult: Result](self, results: Iterable[AnyResult]) -> list[AnyResult]:
        """Return fresh results as they will read once stored: with the corrections made under their keys."""
        return as_stored(self._journal, list(results))

    def review(self, limit: int = 20) -> list[Doubt]:
        """Return the linker's least certain links that nobody has corrected or confirmed."""
        if limit < 1:
            raise InputError(f"A queue of {limit} links shows nothing. Use 1 or more.")
        return least_certain(self._journal, limit)

    def corrections(self) -> tuple[int, str]:
        """Return their number, and a digest that the summary of a build that learned from them has too."""
        return census(self._journal)
