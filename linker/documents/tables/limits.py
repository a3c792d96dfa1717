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
_lower_limit = ContextVar[int]("cells")


@contextmanager
def cells_up_to(limit: int) -> Iterator[None]:
    """Inside this block, every parser stops at a lower limit."""
    earlier = _lower_limit.set(limit)
    try:
        yield
    finally:
        _lower_limit.reset(earlier)


def check_cells(cells: int, place: str) -> None:
    if cells > (limit := _lower_limit.get(MAX_CELLS)):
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
