"""The documents and tables that a linker has stored: adding, reading, correcting and deleting them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from kb_store.journal import not_stored
from kb_store.progress import Progress, silent
from kb_store.results import ResultStore
from kb_store.versions import Receipt, Recorded
from linker.documents import vocabulary
from linker.documents.formats import NIF_SYNTAXES
from linker.documents.model import Link, LinkedDocument
from linker.documents.naming import key_of
from linker.documents.rdf_serialising import write_triples
from linker.documents.storing import part_keys
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import Result, Results, each_result
from linker.stored.corrections import Correction, displaced
from linker.stored.lessons import census
from linker.stored.model import Doubt, Entry, StoredDocument
from linker.stored.overlay import corrected_document, corrected_table, corrected_triples
from linker.stored.places import Pair, Place
from linker.stored.reading import columns_in, is_table, texts_in, title_of
from linker.stored.review import least_certain
from linker.stored.versions import exported_triples, versions_of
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
        versions = [versions_of(result, progress) for result in each_result(results)]
        receipts = iter(self._journal.append(chain.from_iterable(versions)))
        return [_as_one(list(islice(receipts, len(parts)))) for parts in versions]

    def query(self, text: str, *, format: str | None = None, limits: QueryLimits = DEFAULT_LIMITS) -> Answer:
        """Run SPARQL over the KB and the stored documents together."""
        return self.run(Query.in_format(text, format), limits=limits)

    def run(self, query: Query, *, limits: QueryLimits = DEFAULT_LIMITS) -> Answer:
        """As `query`, with control over the dataset and the base IRI."""
        return self._store.query(query, limits=limits, prefixes=QUERY_PREFIXES)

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
        write_triples(exported_triples(chain.from_iterable(versions)), NIF_SYNTAXES[output_format], out)

    def count(self) -> int:
        return self._journal.count()

    def entries(self, before: int | None = None) -> Iterator[Entry]:
        """Yield what is stored, the last changed first; with `before`, from below that revision."""
        return (Entry(*row) for row in self._journal.entries(before))

    def entry(self, key: str) -> Entry | None:
        return Entry(*row) if (row := self._journal.entry(key)) else None

    def title(self, key: str) -> tuple[str, bool]:
        """Return a document's text or a table's name, and whether it is a table, quicker than `get`."""
        with closing(self._journal.versions(superseded_too=False, whole=key)) as parts:
            for part in parts:
                if part.version.key == key:
                    return title_of(part.version), is_table(part.version)
        raise not_stored(key)

    def get(self, key: str) -> StoredDocument:
        parts = [(part.version, corrected_triples(part)) for part in self._parts(key)]
        first = next(version for version, _ in parts if version.key == key)
        texts = sorted((text for part in parts for text in texts_in(*part)), key=lambda text: text.cell or ())
        triples = tuple(triple for _, own in parts for triple in own)
        if not is_table(first):
            return StoredDocument(key, tuple(texts), None, (), triples)
        return StoredDocument(key, tuple(texts), title_of(first), tuple(columns_in(triples)), triples)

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
        place = Place.find(self._parts(key), span, cell)
        if surface not in (None, place.nil.surface):
            raise InputError(f"{key} has changed: {surface!r} is not at {span or cell}. Read it again.")
        link = (
            place.nil if entity is None else self._resolve(replace(place.nil, entity=entity, confidence=1.0))
        )
        if link is None:
            raise InputError(f"The KB has no entity {entity!r}. Give the IRI of one that it has, or NIL.")
        withdrawn, made = [], []
        for each in place.with_repeats() if repeats else [place]:
            link = replace(link, start=each.span[0], end=each.span[1])
            withdrawn += each.corrections_on(
                displaced(link, {(old.start, old.end) for old in each.text.links})
            )
            made.append(Correction.of(link, each.text).to_json())
        self._journal.amend(place.key, withdrawn, made)

    def undo_correction(
        self, key: str, *, span: Pair | None = None, cell: Pair | None = None, repeats: bool = False
    ) -> None:
        """Go back to the linker's own answer."""
        place = Place.find(self._parts(key), span, cell)
        places = place.with_repeats() if repeats else [place]
        if not (withdrawn := [number for each in places for number in each.corrections_on([each.span])]):
            raise NotFoundError(f"{key} has no correction at {span or cell}, so there is none to undo.")
        self._journal.amend(place.key, withdrawn, [])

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

    def _parts(self, key: str) -> list[Recorded]:
        if parts := list(self._journal.versions(superseded_too=False, whole=key)):
            return parts
        raise not_stored(key)


def _corrected(result: _Result, contents: dict[int, str]) -> _Result:
    if not contents:
        return result
    overlay = corrected_document if isinstance(result, LinkedDocument) else corrected_table
    return overlay(result, contents)  # type: ignore[arg-type, return-value]


def _as_one(parts: list[Receipt]) -> Receipt:
    first = parts[0]
    return first if all(part.outcome == first.outcome for part in parts) else Receipt(first.key, "updated")
