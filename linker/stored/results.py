"""The documents and tables that a linker has stored: adding, reading, correcting and deleting them."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from kb_store.journal import not_stored
from kb_store.progress import Progress, silent
from kb_store.results import ResultStore
from kb_store.versions import Receipt, Recorded, Version
from linker.documents import vocabulary
from linker.documents.formats import NIF_SYNTAXES
from linker.documents.model import Link, LinkedDocument
from linker.documents.naming import key_of
from linker.documents.rdf_serialising import write_ntriples
from linker.documents.storing import part_keys
from linker.documents.tables.model import Column, LinkedTable
from linker.documents.writing import Result, Results, each_result
from linker.stored.corrections import Pair
from linker.stored.lessons import census
from linker.stored.model import Doubt, Entry, StoredDocument, StoredText
from linker.stored.overlay import corrected_document, corrected_table, corrected_triples
from linker.stored.places import Place
from linker.stored.reading import columns_in, has_corrected_links, is_table, texts_in, title_of
from linker.stored.review import least_certain
from linker.stored.versions import exported_lines, versions_of
from sparql.answer import Answer
from sparql.errors import InputError, NotFoundError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.query import Query

QUERY_PREFIXES = vocabulary.PREFIXES | {
    "csvw": vocabulary.CSVW,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}
_Result = TypeVar("_Result", bound=Result)


class StoredResults:
    """Safe to use from many threads and processes at once. Nothing on disk is touched until it is used."""

    def __init__(self, folder: Path, kb_store: Path, resolve: Callable[[Link], Link | None]) -> None:
        """`resolve` adds what the KB knows of a link's entity, or returns None if the KB lacks it."""
        self._store = ResultStore(folder, kb_store, corrected_triples)
        self._journal = self._store.journal
        self._resolve = resolve

    def add(self, results: Results, progress: Progress = silent) -> list[Receipt]:
        """Store all of the documents and tables, or none. They are on the disk when this returns."""
        counts: list[int] = []

        def versions() -> Iterator[Version]:
            for result in each_result(results):
                counts.append(0)
                for version in versions_of(result, progress):
                    counts[-1] += 1
                    yield version

        receipts = iter(self.append(versions()))
        return [_as_one(list(islice(receipts, count))) for count in counts]

    def append(self, versions: Iterable[Version]) -> list[Receipt]:
        """As `add`, for a caller that has the NIF already."""
        imported: list[str] = []

        def noted(version: Version) -> Version:
            if has_corrected_links(version):
                imported.append(version.key)
            return version

        receipts = self._journal.append(map(noted, versions))
        for key in imported:
            self._adopt_corrections(key)
        return receipts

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
        for part in self._journal.first_parts(key):
            return title_of(part.version), is_table(part.version)
        raise not_stored(key)

    def titles(self) -> Iterator[tuple[str, str]]:
        """Yield each key with its title, in the order of `entries`."""
        return ((part.version.key, title_of(part.version)) for part in self._journal.first_parts())

    def get(self, key: str) -> StoredDocument:
        texts: list[StoredText] = []
        columns: tuple[Column, ...] = ()
        lines, table_name = [], None
        for part in self._parts(key):
            lines.append(corrected_triples(part))
            texts += texts_in(part.version, lines[-1])
            if part.version.key == key and is_table(part.version):
                table_name, columns = title_of(part.version), tuple(columns_in(lines[-1]))
        texts.sort(key=lambda text: text.cell or ())
        return StoredDocument(key, tuple(texts), table_name, columns, tuple(lines))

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
        place = self._place(key, span, cell)
        if surface not in (None, place.nil.surface):
            raise InputError(f"{key} has changed: {surface!r} is not at {span or cell}. Read it again.")
        if not any(map(str.isalnum, place.nil.surface)) and entity is not None:
            raise InputError(
                f"{key} has no word at {span or cell}, only {place.nil.surface!r}. Give a name's span."
            )
        link = (
            place.nil if entity is None else self._resolve(replace(place.nil, entity=entity, confidence=1.0))
        )
        if link is None:
            raise InputError(f"The KB has no entity {entity!r}. Give the IRI of one that it has, or NIL.")
        places = place.with_repeats() if repeats else [place]
        withdrawn = [number for each in places for number in each.displaced_corrections()]
        made = [correction.to_json() for each in places for correction in each.corrections_to(link)]
        self._journal.amend(place.part.version.key, withdrawn, made)

    def undo_correction(
        self, key: str, *, span: Pair | None = None, cell: Pair | None = None, repeats: bool = False
    ) -> None:
        """Go back to the linker's own answer."""
        place = self._place(key, span, cell)
        places = place.with_repeats() if repeats else [place]
        withdrawn = [number for each in places for number in each.corrections_on(each.spans)]
        if not (withdrawn := withdrawn or place.stranded_corrections()):
            raise NotFoundError(f"{key} has no correction at {span or cell}, so there is none to undo.")
        self._journal.amend(place.part.version.key, withdrawn, [])

    def corrected(self, results: Iterable[_Result]) -> list[_Result]:
        """Return fresh results as they will read once stored: with the corrections made under their keys."""
        results = list(results)
        keys = [part_keys(r.table) if isinstance(r, LinkedTable) else [key_of(r.document)] for r in results]
        found = iter(self._journal.corrections(chain.from_iterable(keys)))
        contents = ({n: c for part in islice(found, len(parts)) for n, c in part.items()} for parts in keys)
        return [_corrected(*pair) for pair in zip(results, contents, strict=True)]

    def review(self, limit: int = 20) -> list[Doubt]:
        """Return the linker's least certain links that nobody has corrected or confirmed."""
        if limit < 1:
            raise InputError(f"A queue of {limit} links shows nothing. Use 1 or more.")
        return least_certain(self._journal, limit)

    def corrections(self) -> tuple[int, str]:
        """Return their number, and a digest that the summary of a build that learned from them has too."""
        return census(self._journal)

    def _adopt_corrections(self, key: str) -> None:
        """Corrections that come back in exported NIF count as made here, so that builds learn from them."""
        for part in self._journal.versions(superseded_too=False, whole=key):
            if made := Place.unrecorded_corrections(part):
                self._journal.amend(key, [], [correction.to_json() for correction in made])

    def _place(self, key: str, span: Pair | None, cell: Pair | None) -> Place:
        with closing(self._parts(key)) as parts:
            return Place.find(parts, span, cell)

    def _parts(self, key: str) -> Generator[Recorded]:
        parts = self._journal.versions(superseded_too=False, whole=key)
        if (first := next(parts, None)) is None:
            raise not_stored(key)
        yield first
        yield from parts


def _corrected(result: _Result, contents: dict[int, str]) -> _Result:
    if not contents:
        return result
    overlay = corrected_document if isinstance(result, LinkedDocument) else corrected_table
    return overlay(result, contents)  # type: ignore[arg-type, return-value]


def _as_one(parts: list[Receipt]) -> Receipt:
    first = parts[0]
    return first if all(part.outcome == first.outcome for part in parts) else Receipt(first.key, "updated")
