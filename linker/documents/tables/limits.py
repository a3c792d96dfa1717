"""How large a table may be. A small file can describe a huge one, so these are checked before it is made."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain

from linker.documents.limits import check_limit, check_name
from linker.documents.tables.model import Table
from sparql.errors import TooLargeError

MAX_CELLS = 20_000_000
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 500_000_000
MAX_UNPACKED_BYTES = 500 << 20

_Rows = Sequence[Sequence[str]]
# A request has lower limits than a command, and they too must be met before the work is done.
cells_read, cells_linked = ContextVar[int]("cells_read"), ContextVar[int]("cells_linked")


@contextmanager
def limited(cells: ContextVar[int], limit: int) -> Iterator[None]:
    earlier = cells.set(limit)
    try:
        yield
    finally:
        cells.reset(earlier)


def check_linked_cells(cells: int, place: str) -> None:
    mend = "Name fewer columns, split it, or use `doser link`"
    check_limit(cells, cells_linked.get(MAX_CELLS), place, "cells to link", mend)


def check_cells(cells: int, place: str) -> None:
    if cells > (limit := cells_read.get(MAX_CELLS)):
        raise TooLargeError(
            f"{place}: its rows times its columns make over {limit:,} cells, which is the limit. "
            "Delete stray cells far from the others, or split it."
        )


def check_unpacked(size: int, place: str, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_UNPACKED_BYTES):
        raise TooLargeError(f"{place}: unpacked, it is over the limit of {limit >> 20} MB. Split it.")


def check_rows(rows: _Rows, place: str) -> None:
    check_limit(_width(rows), MAX_COLUMNS, place, "columns", "Delete stray cells, or split it")
    check_cells(cells_in(rows), place)
    check_limit(characters_in(rows), MAX_CHARACTERS, place, "characters in its cells", "Split it")


def check_table(table: Table) -> None:
    check_name(table.name)
    check_rows(table.rows, table.place)


def cells_in(rows: _Rows) -> int:
    """Linking fills short rows up."""
    return len(rows) * _width(rows)


def characters_in(rows: _Rows) -> int:
    """A merged cell or a workbook's shared string is written once, and counts wherever it shows."""
    return sum(map(len, chain.from_iterable(rows)))


def _width(rows: _Rows) -> int:
    return max(map(len, rows), default=0)
