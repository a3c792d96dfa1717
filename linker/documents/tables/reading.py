"""Tables from files, request bodies and standard input."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, Literal

from kb_store.compression import open_binary, plain_name, plain_suffix
from linker.documents.foreign import refuse_foreign_name
from linker.documents.formats import TABLE_FORMAT_OF_SUFFIX, TABLE_FORMATS
from linker.documents.tables.answers import set_aside_answers
from linker.documents.tables.delimited import DelimitedText
from linker.documents.tables.header import find_header, is_surely_a_header
from linker.documents.tables.limits import MAX_UNPACKED_BYTES, check_rows
from linker.documents.tables.model import Table, TableFile
from linker.documents.tables.separators import refuse_unsplit_rows
from linker.documents.unread import read_up_to
from sparql.errors import InputError

Header = int | Literal["auto"] | None


class NoTableError(InputError):
    """A file is empty, or a page has no data table."""


def read_tables(
    path: str | os.PathLike[str], input_format: str | None = None, *, header: Header = "auto"
) -> list[Table]:
    """The tables of a file, which may be compressed. `header` is a row's number, or None for no header."""
    path = Path(path)
    input_format = input_format or TABLE_FORMAT_OF_SUFFIX.get(plain_suffix(path))
    if input_format is None:
        refuse_foreign_name(path)
        raise InputError(
            f"{path}: its name does not tell a table's format. "
            f"Name the format, or end the name with one of: {', '.join(TABLE_FORMAT_OF_SUFFIX)}."
        )
    with open_binary(path) as stream:
        return parse_tables(stream, input_format, name=plain_name(path).stem, place=str(path), header=header)


def parse_tables(
    stream: BinaryIO, input_format: str, *, name: str, place: str, header: Header = "auto"
) -> list[Table]:
    """The tables in `stream`: at least one. They are called `name`, and messages call the stream `place`."""
    file = TableFile(read_up_to(stream, MAX_UNPACKED_BYTES, place, "Split it"), input_format, place)
    name = name.encode(errors="replace").decode()  # a file's name need not be UTF-8
    parts = []
    for sheet, rows, marked in _parts(file):
        check_rows(rows, place)
        if any(any(map(str.strip, row)) for row in rows):
            parts.append((sheet, rows, marked))
    if not parts:
        raise NoTableError(f"{place}: there is no table in it. Give a file with rows of data.")
    if isinstance(header, int) and not (parts := [part for part in parts if 0 <= header < len(part[1])]):
        raise InputError(f"{place}: there is no row {header} to be the header. Rows count from 0.")
    return [set_aside_answers(_table(file, name, *part, header)) for part in parts]


def _table(
    file: TableFile,
    name: str,
    sheet: str | None,
    rows: Sequence[Sequence[str]],
    marked: int | None,
    header: Header,
) -> Table:
    if header != "auto" or marked is not None:
        return Table(rows, name, marked if header == "auto" else header, sheet, file=file)
    row, title_rows = find_header(rows)
    is_guess = row is not None and not is_surely_a_header(rows[row])
    table = Table(rows, name, row, sheet, title_rows, file, is_header_a_guess=is_guess)
    refuse_unsplit_rows(table)
    return table


def header_choice(given: str | None) -> Header:
    """What an option or a parameter says of the header."""
    match (given or "auto").lower():
        case "auto":
            return "auto"
        case "none":
            return None
        case number if number.isdecimal() and len(number) < 10:
            return int(number)
    raise InputError(f"The header cannot be {given!r}. Give its row's number, counted from 0, or none.")


def _parts(file: TableFile) -> Iterator[tuple[str | None, Sequence[Sequence[str]], int | None]]:
    """Each table's sheet, its rows, and the header's row if the file marks it."""
    match file.format:
        case "csv" | "tsv":
            yield None, DelimitedText(file).rows(), None
        case "xlsx":
            from linker.documents.tables.workbooks import read_sheets  # openpyxl is slow to import

            yield from ((name, rows, None) for name, rows in read_sheets(file))
        case "html":
            from linker.documents.tables.pages import Page

            for number, table in enumerate(Page(file).tables, 1):
                yield str(number), table.rows, table.marked_header()
        case _:
            raise InputError(
                f"The table format {file.format!r} is unknown. Use one of: {', '.join(TABLE_FORMATS)}."
            )
