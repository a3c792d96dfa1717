"""Storing results, and showing fresh ones as they will read once stored."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from kb_store.journal import Journal
from kb_store.progress import Progress
from kb_store.versions import Receipt, Version
from linker.documents.model import LinkedDocument
from linker.documents.naming import context_of
from linker.documents.storing import part_keys, stored_key
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import Result, Results, each_result
from linker.stored.corrections import Correction
from linker.stored.editions import Editions, series_of
from linker.stored.keys import Keys
from linker.stored.overlay import corrected_document, corrected_table
from linker.stored.places import Place
from linker.stored.reading import has_corrected_links, is_table, lines_of_cell, title_of
from linker.stored.versions import versions_of


class Addition:
    """One commit."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._editions = journal, Editions(journal)
        self._keys = Keys(journal)
        self._inherited: dict[str, list[str]] = {}
        self._imported: list[str] = []
        self._part_counts: list[int] = []

    def of_results(self, results: Results, progress: Progress) -> list[Receipt]:
        versions = (version for result in each_result(results) for version in self._parts(result, progress))
        receipts = iter(self.of_versions(versions))
        return [_as_one(list(islice(receipts, count))) for count in self._part_counts]

    def of_versions(self, versions: Iterable[Version]) -> list[Receipt]:
        receipts = self._journal.append(map(self._noted, versions), self._inherited, self._keys.shared)
        for key in self._imported:
            self._adopt_corrections(key)
        return receipts

    def _parts(self, result: Result, progress: Progress) -> Iterator[Version]:
        self._part_counts.append(0)
        inherited: list[Correction] = []
        for version in versions_of(result, progress):
            if isinstance(result, LinkedTable):
                if version.key == version.whole:
                    inherited = self._editions.of_table(version.key, result)
                own = (each for each in inherited if _has_cell(version, each))
                self._inherited[version.key] = [each.to_json() for each in own]
            self._part_counts[-1] += 1
            yield version

    def _noted(self, version: Version) -> Version:
        if not is_table(version) and (key := self._keys.settled(version.key, version.context)) != version.key:
            version = replace(version, key=key, whole=key)
        if has_corrected_links(version):
            self._imported.append(version.key)
        elif series_of(version.key) and not is_table(version):
            inherited = self._editions.of_text(version.key, title_of(version))
            self._inherited[version.key] = [each.to_json() for each in inherited]
        return version

    def _adopt_corrections(self, key: str) -> None:
        """Corrections that come back in exported NIF count as made here, so that builds learn from them."""
        for part in self._journal.versions(superseded_too=False, whole=key):
            if made := Place.unrecorded_corrections(part):
                self._journal.amend([(key, [], [correction.to_json() for correction in made])])


def as_stored[AnyResult: Result](journal: Journal, results: list[AnyResult]) -> list[AnyResult]:
    settled = Keys(journal).settled
    keys = [
        part_keys(r.table)
        if isinstance(r, LinkedTable)
        else [settled(stored_key(r.document), context_of(r.document))]
        for r in results
    ]
    found, editions = iter(journal.corrections(chain.from_iterable(keys))), Editions(journal)
    shown = []
    for result, parts in zip(results, keys, strict=True):
        contents = {number: each for part in islice(found, len(parts)) for number, each in part.items()}
        contents = contents or dict(
            enumerate(map(Correction.to_json, _inheritance(editions, parts[0], result)))
        )
        overlay = corrected_document if isinstance(result, LinkedDocument) else corrected_table
        shown.append(overlay(result, contents) if contents else result)  # type: ignore[arg-type]
    return shown  # type: ignore[return-value]


def _inheritance(editions: Editions, key: str, result: Result) -> list[Correction]:
    if isinstance(result, LinkedTable):
        return editions.of_table(key, result)
    return editions.of_text(key, result.document.text)


def _has_cell(part: Version, correction: Correction) -> bool:
    return bool(correction.cell and part.own_triples[lines_of_cell(part.own_triples, correction.cell)])


def _as_one(parts: list[Receipt]) -> Receipt:
    first = parts[0]
    return first if all(part.outcome == first.outcome for part in parts) else Receipt(first.key, "updated")
