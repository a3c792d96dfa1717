"""From a table to its links, its columns' types and their relations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from random import Random

import numpy as np

from kb_store.progress import Progress
from linker.documents.model import Document, Link, Mention
from linker.documents.tables.limits import check_linked_cells
from linker.documents.tables.model import Cell, Column, LinkedTable, Table
from linker.index.blas import one_blas_thread
from linker.index.index import Index
from linker.index.network import Models
from linker.methods.linking import Linking
from linker.methods.options import Options
from linker.methods.tables.classes import Classes
from linker.methods.tables.findings import column_type, relations
from linker.methods.tables.ranking import TableRanker
from linker.methods.tables.rows import BETWEEN_CELLS
from linker.methods.tables.values import looks_like_a_name
from linker.methods.tables.verdict import LEAST_CONFIDENCE

_BLOCK_ROWS = 1000
"""Rows are linked together in blocks of at most this many, which keeps the work linear."""
_BLOCK_CELLS = 30_000
"""Many columns of names make the blocks shorter, which bounds the memory."""
_LEAST_BLOCK_ROWS = 30
_LEAST_NAMES = 0.5
_LEAST_LINKED = 0.25
_LEAST_DISTINCT = 0.5

_Rows = Sequence[Sequence[str]]
_Links = dict[int, list[Link | None]]
"""By column, for each row. A blank cell has none."""


class TableLinking:
    def __init__(self, index: Index, models: Models, linking: Linking) -> None:
        self._index, self._models, self._linking = index, models, linking
        self._classes = Classes(index.entities)

    @cached_property
    def _ranker(self) -> TableRanker:
        return TableRanker(self._index, self._models.ranker, self._classes)

    @one_blas_thread()
    def link(
        self, table: Table, columns: Sequence[int] | None, options: Options, progress: Progress
    ) -> LinkedTable:
        """Columns that are not asked for still serve as context."""
        headings = table.headings()
        numbers = [row for row in table.body() if any(map(str.strip, table.rows[row]))]
        rows = [[*table.rows[row], *[""] * (len(headings) - len(table.rows[row]))] for row in numbers]
        tried = sorted({*_with_names(_sample(rows, _BLOCK_ROWS), len(headings)), *(columns or ())})
        size = min(_BLOCK_ROWS, max(_BLOCK_CELLS // max(len(tried), 1), _LEAST_BLOCK_ROWS))
        sample, count = _sample(rows, size), -(-len(rows) // size)
        links = self._block(sample, headings, tried, options)
        found = _of_entities(sample, links)
        wanted = found if columns is None else list(columns)
        check_linked_cells(len(rows) * len(wanted), table.place)
        if count > 1:
            links = {column: [] for column in sorted({*found, *wanted})}
            for block in range(count):
                first, end = (len(rows) * edge // count for edge in (block, block + 1))
                progress(f"Linking {table.name}", first, len(rows))
                for column, more in self._block(rows[first:end], headings, list(links), options).items():
                    links[column] += more
        number_of = cache(self._index.entities.number)
        entities = {
            column: np.array(
                [number_of(link.entity) if link and link.entity else -1 for link in links[column]], int
            )
            for column in wanted
        }
        return LinkedTable(
            table,
            tuple(
                Cell(row, column, link)
                for place, row in enumerate(numbers)
                for column in wanted
                if (link := links[column][place])
            ),
            tuple(
                Column(n, headings[n], *column_type(entities[n], self._index, self._classes)) for n in wanted
            ),
            tuple(relations(entities, self._index)),
            options.method,
        )

    def _block(
        self, rows: _Rows, headings: Sequence[str], columns: Sequence[int], options: Options
    ) -> _Links:
        if options.method != "auto":
            return self._row_by_row(rows, columns, options)
        tidy = [[" ".join(cell.split()) for cell in row] for row in rows]
        return {
            column: [
                self._linking.answers.link(0, text, ranking, options) if text.strip() else None
                for text, ranking in zip((row[column] for row in rows), rankings, strict=True)
            ]
            for column, rankings in self._ranker.rank(
                tidy, headings, columns, self._linking.request(options)
            ).items()
        }

    def _row_by_row(self, rows: _Rows, columns: Sequence[int], options: Options) -> _Links:
        """The thesis's way (8.4.3): a row is a text, and its cells are the mentions."""
        documents = []
        for row in rows:
            starts = [0, *accumulate(len(cell) + len(BETWEEN_CELLS) for cell in row)]
            mentions = (Mention(starts[n], starts[n] + len(row[n])) for n in columns if row[n].strip())
            documents.append(Document(BETWEEN_CELLS.join(row), tuple(mentions)))
        links: _Links = {column: [] for column in columns}
        for row, result in zip(rows, self._linking.link(documents, options), strict=True):
            in_cells = (replace(link, start=0, end=len(link.surface)) for link in result)
            for column in columns:
                links[column].append(next(in_cells) if row[column].strip() else None)
        return links


def _sample(rows: _Rows, size: int) -> _Rows:
    """At random, because exports often repeat a pattern of rows."""
    return [rows[n] for n in sorted(Random(0).sample(range(len(rows)), min(len(rows), size)))]


def _with_names(rows: _Rows, width: int) -> list[int]:
    filled = ([text for row in rows if (text := row[column].strip())] for column in range(width))
    return [
        n for n, texts in enumerate(filled) if sum(map(looks_like_a_name, texts)) > _LEAST_NAMES * len(texts)
    ]


def _of_entities(rows: _Rows, links: _Links) -> list[int]:
    """Keep the columns that the KB knows well, and the one that the table is about."""
    known, subjects = [], []
    for column, found in links.items():
        sureness = {link.surface: link.confidence for link in found if link}
        hits = sum(confidence >= LEAST_CONFIDENCE for confidence in sureness.values())
        if hits and hits >= max(_LEAST_LINKED * len(sureness), min(2, len(sureness))):
            known.append(column)
        if len(sureness) > _LEAST_DISTINCT * len(rows):
            subjects.append((column, hits))
    return sorted({*known, *(column for column, hits in subjects[:1] if hits or not known)})
