"""Tables and columns, as a program or a command gives them."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from kb_store.readers.sheets import as_shown
from linker.documents.tables.answers import set_aside_answers
from linker.documents.tables.model import Table
from linker.documents.tables.reading import read_tables
from sparql.errors import InputError

Columns = int | str | Iterable[int | str]
_HEADINGS_LISTED = 30


def as_table(given: Any) -> Table:
    """Take a Table, a path, a DataFrame, rows under a header, or dicts."""
    if isinstance(given, Table):
        return given
    if isinstance(given, str | os.PathLike):
        first, *others = read_tables(given)
        if others:
            raise InputError(
                f"{os.fspath(given)} has {len(others) + 1} tables. Link each that read_tables returns."
            )
        return first
    if hasattr(given, "columns") and hasattr(given, "itertuples"):
        return set_aside_answers(Table([_texts(row) for row in _frame_rows(given)], frame=given))
    rows: list[Any] = list(given) if _is_row(given) else [None]
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        rows = [keys, *([row.get(key) for key in keys] for row in rows)]
    if not rows or not all(map(_is_row, rows)):
        raise InputError(
            f"{reprlib.repr(given)} is not a table. Give a path, a DataFrame, a list of dicts, "
            "or a list of rows under a header, such as [['City'], ['Ulm']]."
        )
    return set_aside_answers(Table([_texts(row) for row in rows]))


def _frame_rows(frame: Any) -> Iterator[Sequence[Any]]:
    """The named levels of its index follow its columns, which keep their numbers."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    headings = (
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns
    )
    yield [*headings, *levels]
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    labels = [frame.index.get_level_values(level).astype(object).fillna("") for level in levels]
    yield from ([*row, *more] for row, *more in zip(cells, *labels, strict=True))


def chosen_columns(tables: Sequence[Table], columns: Columns) -> list[tuple[Table, list[int]]]:
    """A column is its number from 0, or its heading in any case. A text may list several, with commas.

    Each must be in at least one of the tables. A row by which the caller names a column is surely the header.
    """
    tables, headings = list(tables), [list(map(_folded, table.headings())) for table in tables]
    numbers: list[set[int]] = [set() for _ in tables]
    for given in columns if _is_row(columns) and isinstance(columns, Iterable) else [columns]:
        is_list = isinstance(given, str) and not any(_folded(given) in each for each in headings)
        for column in str(given).split(",") if is_list else [given]:
            found = [_matches(each, column) for each in headings]
            if not any(found):
                raise _no_such_column(tables[0], column)
            for place, matches in enumerate(found):
                if len(matches) > 1:
                    raise InputError(
                        f"{tables[place].place}: the columns {', '.join(map(str, matches))} are all headed "
                        f"{column!r}. Give a number."
                    )
                numbers[place].update(matches)
                if isinstance(column, str) and _folded(column) in headings[place]:
                    tables[place] = replace(tables[place], is_header_a_guess=False)
    return list(zip(tables, map(sorted, numbers), strict=True))


def chosen_tables(
    tables: Sequence[Table], sheets: Sequence[str], columns: Sequence[str]
) -> list[tuple[Table, list[int] | None]]:
    """Of one file's tables, those that are asked for, each with its columns if any are named."""
    names = [table.sheet for table in tables if table.sheet is not None]
    for sheet in sheets:
        if _folded(sheet) not in map(_folded, names):
            mend = f"Use one of: {', '.join(names)}" if names else "Only workbooks and pages have sheets"
            raise InputError(
                f"{tables[0].file and tables[0].file.place}: there is no sheet {sheet!r}. {mend}."
            )
    tables = [table for table in tables if not sheets or _folded(table.sheet or "") in map(_folded, sheets)]
    if not columns:
        return [(table, None) for table in tables]
    return [pair for pair in chosen_columns(tables, columns) if pair[1]]


def _matches(headings: list[str], column: object) -> list[int]:
    if isinstance(column, str):
        name = _folded(column)
        if name and name in headings:
            return [number for number, heading in enumerate(headings) if heading == name]
        column = int(name) if name.isdecimal() and len(name) < 10 else None
    is_number = isinstance(column, Integral) and not isinstance(column, bool)
    return [number for number in range(len(headings)) if is_number and number == column]


def _no_such_column(table: Table, column: object) -> InputError:
    headings = table.headings()
    named = [repr(heading) for heading in headings if heading]
    listed = ", ".join(named[:_HEADINGS_LISTED]) + ", …" * (len(named) > _HEADINGS_LISTED)
    others = f", or a heading of row {table.header}: {listed}" if named else ": no header was found"
    return InputError(
        f"{table.place}: there is no column {column!r}. Give a number from 0 to {len(headings) - 1}{others}."
    )


def _folded(heading: str) -> str:
    return " ".join(heading.casefold().split())


def _is_row(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)


def _texts(row: Iterable[object]) -> list[str]:
    return list(map(_text, row))


def _text(value: object) -> str:
    if isinstance(value, str | bytes):
        return (value if isinstance(value, bytes) else value.encode(errors="replace")).decode(
            errors="replace"
        )
    shown = as_shown(value)
    return "" if value is None or shown in ("nan", "NaN", "NaT", "<NA>") else shown
