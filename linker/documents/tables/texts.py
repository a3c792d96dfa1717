"""A table of running texts as documents, one a row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from linker.documents.model import Document
from linker.documents.naming import file_key, file_prefix
from linker.documents.tables.answers import column_names
from linker.documents.tables.arguments import Columns, chosen_columns
from linker.documents.tables.model import Table
from sparql.errors import InputError

_BETWEEN_CELLS = "\n\n"
_ROWS_SEEN = 100
_WORDS_OF_A_TEXT = 8


@dataclass(frozen=True, slots=True)
class TextRows:
    table: Table
    columns: list[int]
    id_column: int | None
    path: Path

    def __iter__(self) -> Iterator[Document]:
        table, names = self.table, column_names(self.table)
        others = [number for number in range(len(names)) if number not in (*self.columns, self.id_column)]
        place = {"table": table.name} | ({} if table.sheet is None else {"sheet": table.sheet})
        for row in table.body():
            cells = [*table.rows[row], *[""] * (len(names) - len(table.rows[row]))]
            if not any(map(str.strip, cells)):
                continue
            text = _BETWEEN_CELLS.join(cells[number] for number in self.columns if cells[number].strip())
            about = place | {"row": row, "cells": {names[n]: cells[n] for n in others if cells[n]}}
            if self.id_column is not None and (given := cells[self.id_column].strip()):
                yield Document(text, id=given, json_object=about)
            else:
                name = ":".join([*place.values(), str(row)])
                prefix, key = file_prefix(name, text), file_key(name, self.path)
                yield Document(text, id=name, iri_prefix=prefix, json_object=about, file_key=key)


def text_rows(
    tables: Iterable[Table], text_columns: Columns, id_column: int | str | None, path: Path
) -> list[TextRows]:
    """Of one file's tables, those that have any of the text columns."""
    found = []
    for table, columns in chosen_columns(list(tables), text_columns):
        if columns:
            ids = [None] if id_column is None else chosen_columns([table], [id_column])[0][1]
            if len(ids) > 1:
                raise InputError(f"{table.place}: {id_column!r} names several columns. Give one for the ids.")
            found.append(TextRows(table, columns, ids[0], path))
    return found


def columns_of_text(table: Table) -> list[str]:
    """Return the headings, or else the numbers, of the columns that hold sentences rather than names."""
    rows = [table.rows[row] for row in table.body()[:_ROWS_SEEN]]
    return [
        heading or str(column)
        for column, heading in enumerate(table.headings())
        if (words := [len(row[column].split()) for row in rows if column < len(row) and row[column].strip()])
        and median_low(words) >= _WORDS_OF_A_TEXT
    ]
