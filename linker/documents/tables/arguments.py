"""Tables and columns, as a program gives them."""

from collections.abc import Iterable
from typing import Any

from linker.documents.tables.model import Table


def as_table(given: Any) -> Table:
    return given if isinstance(given, Table) else Table([list(row) for row in given])


def column_numbers(table: Table, columns: int | str | Iterable[int | str]) -> list[int]:
    several = [columns] if isinstance(columns, int | str) else columns
    return sorted({c if isinstance(c, int) else table.headings().index(c) for c in several})
