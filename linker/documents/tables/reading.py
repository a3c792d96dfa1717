"""Tables from files, request bodies and standard input."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, Literal

from kb_store.compression import open_binary, plain_name, plain_suffix
from linker.documents.formats import TABLE_FORMAT_OF_SUFFIX, TABLE_FORMATS
from linker.documents.tables.answers import set_aside_answers
from linker.documents.tables.delimited import DelimitedText
from linker.documents.tables.header import find_header
from linker.documents.tables.limits import MAX_UNPACKED_BYTES, check_unpacked
from linker.documents.tables.model import Table, TableFile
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
    content = bytearray()
    while len(content) <= MAX_UNPACKED_BYTES and (chunk := stream.read(1 << 20)):
        content += chunk
    check_unpacked(len(content), place)
    file = TableFile(bytes(content), input_format, place)
    name = name.encode(errors="replace").decode()  # a file's name need not be UTF-8
    parts = [part for part in _parts(file) if any(any(map(str.strip, row)) for row in part[1])]
    if not parts:
        raise NoTableError(f"{place}: there is no table in it. Give a file with rows of data.")
    if isinstance(header, int) and not (parts := [part for part in parts if 0 <= header < len(part[1])]):
        raise InputError(f"{place}: there is no row {header} to be the header. Rows count from 0.")
    tables = []
    for sheet, rows, marked in parts:
        row, title_rows = (
            (header, 0) if header != "auto" else find_header(rows) if marked is None else (marked, 0)
        )
        tables.append(set_aside_answers(Table(rows, name, row, sheet, title_rows, file)))
    return tables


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
