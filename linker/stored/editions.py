"""Corrections follow a table or a plain text file into its next edition.

A table or an upload has no path, so its key is a name and a digest of the content, and files of one name
never supersede each other. An edited one is therefore a new document, and so is a text file that was moved.
It starts with a copy of the corrections that still fit.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from kb_store.journal import Journal
from linker.documents.naming import DOCUMENT_NAMESPACE
from linker.documents.tables.model import LinkedTable
from linker.documents.tables.rdf_writing import TABLE_NAMESPACE
from linker.stored.corrections import Correction, Pair, by_cell
from linker.stored.documents import parts_of, read_document
from linker.stored.reading import title_of
from sparql.errors import NotFoundError

_NAMED = re.compile(f"((?:{DOCUMENT_NAMESPACE}|{TABLE_NAMESPACE})[^:#]*:)[0-9a-f]{{24}}#?")
_EDITIONS_COMPARED = 5

_Row = frozenset[tuple[str, str]]
"""The headings and texts of a row's linked cells, which are all that is stored of it."""


def series_of(key: str) -> str | None:
    """Return what the keys of all editions start with, if this is the key of one."""
    return named[1] if (named := _NAMED.fullmatch(key)) else None


class Editions:
    """For one call: it remembers which names have corrections, and most have none."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._corrected = cache(self._corrected_by_series)

    def of_text(self, key: str, text: str) -> list[Correction]:
        """The last edition that has a correction's words decides, so one that was undone stays so."""
        if not (series := self._series_to_inherit(key, DOCUMENT_NAMESPACE)):
            return []
        latest = self._journal.latest_wholes(series, _EDITIONS_COMPARED)
        inherited: list[Correction] = []
        later_texts: list[str] = []
        for earlier in dict.fromkeys([*latest, *self._corrected(DOCUMENT_NAMESPACE)[series]]):
            for part in self._journal.first_parts(earlier):
                inherited += [
                    each
                    for each in by_cell(part.corrections).get(None, {}).values()
                    if each.in_edited(text) and not any(map(each.in_edited, later_texts))
                ]
                later_texts.append(title_of(part.version))
        return inherited

    def of_table(self, key: str, result: LinkedTable) -> list[Correction]:
        if not (series := self._series_to_inherit(key, TABLE_NAMESPACE)):
            return []
        headings = {column.number: column.heading for column in result.columns}
        new = _Grid({(cell.row, cell.column): cell.link.surface for cell in result}, headings)
        for earlier in self._journal.latest_wholes(series, _EDITIONS_COMPARED):
            with suppress(NotFoundError):  # deleted meanwhile
                stored = read_document(self._journal, earlier)
                cells = {text.cell: text.text for text in stored.texts if text.cell}
                old = _Grid(cells, {column.number: column.heading for column in stored.columns})
                if old.resembles(new):
                    parts = (by_cell(part.corrections) for part in parts_of(self._journal, earlier))
                    made = {cell: found[max(found)] for part in parts for cell, found in part.items() if cell}
                    return _moved(made, old, new)
        return []

    def _series_to_inherit(self, key: str, namespace: str) -> str | None:
        series = series_of(key)
        has_corrections = series and series in self._corrected(namespace)
        return series if has_corrections and self._journal.entry(key) is None else None

    def _corrected_by_series(self, namespace: str) -> dict[str | None, list[str]]:
        found = defaultdict(list)
        for whole in self._journal.corrected_wholes(namespace):
            found[series_of(whole)].append(whole)
        return dict(found)


class _Grid:
    def __init__(self, cells: Mapping[Pair, str], headings: Mapping[int, str]) -> None:
        self._cells = sorted(cells)
        self._headings = {column: headings.get(column) or str(column) for _, column in cells}
        self._texts, rows = cells, defaultdict(set)
        for (row, column), text in cells.items():
            rows[row].add((self._headings[column], text))
        self._rows: dict[int, _Row] = {row: frozenset(found) for row, found in rows.items()}

    def resembles(self, other: _Grid) -> bool:
        """Tables of one name need not be editions of one table."""
        own, others = set(self._rows.values()), set(other._rows.values())
        return 2 * len(own & others) >= max(len(own), len(others), 4)

    def alike(self, reach: int) -> dict[object, list[Pair]]:
        """Group the cells that read the same, in rows that read the same for so far up and down."""
        groups = defaultdict[object, list[Pair]](list)
        for row, column in self._cells:
            around = tuple(map(self._rows.get, range(row - reach, row + reach + 1)))
            groups[self._headings[column], self._texts[row, column], around].append((row, column))
        return groups


def _moved(made: Mapping[Pair, Correction], old: _Grid, new: _Grid) -> list[Correction]:
    """A cell is known by its row or, where equal rows were corrected differently, by its neighbours too."""
    moved = {each.cell: each for reach in (1, 0) for each in _moved_alike(made, old, new, reach)}
    return list(moved.values())


def _moved_alike(made: Mapping[Pair, Correction], old: _Grid, new: _Grid, reach: int) -> Iterator[Correction]:
    successors = new.alike(reach)
    for likeness, cells in old.alike(reach).items():
        is_unanimous = all(cell in made for cell in cells) and len({made[c].link.entity for c in cells}) == 1
        if is_unanimous and len(cells) == len(successors.get(likeness, ())):
            for cell, successor in zip(cells, successors[likeness], strict=True):
                yield replace(made[cell], cell=successor)
