"""How large a table may be. A small file can describe a huge one, so these are checked before it is made."""

from sparql.errors import InputError

MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 500 << 20


def check_cells(cells: int, place: str) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"{place}: its rows times its columns make over {MAX_CELLS:,} cells, which is the limit. "
            "Delete stray cells far from the others, or split it."
        )


def check_unpacked(size: int, place: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{place}: unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split it."
        )
