"""The user's table back, with its links added."""

from collections.abc import Sequence
from typing import Any, BinaryIO

from linker.documents.tables.answers import Value, additions, given_rows
from linker.documents.tables.delimited import SEPARATOR_OF_FORMAT, DelimitedText, write_delimited
from linker.documents.tables.model import LinkedTable, Table
from sparql.errors import InputError


def check_capacity(tables: Sequence[Table], output_format: str) -> None:
    if not tables:
        raise InputError("There is no table to write. Give at least one.")
    if len(tables) > 1 and output_format in SEPARATOR_OF_FORMAT:
        raise InputError(
            f"{output_format} holds one table, and there are {len(tables)}: {tables[0].place}; "
            f"{tables[1].place}{'; …' * (len(tables) > 2)}. Link one file or sheet at a time, "
            "or ask for xlsx, html, jsonl or RDF."
        )


def write_back(results: Sequence[LinkedTable], output_format: str, out: BinaryIO) -> None:
    """Tables of one file, in that file's format, are written into a copy of it. Others are converted."""
    file = results[0].table.file
    is_one_file = all(result.table.file is file for result in results)
    if file is None or file.format != output_format or not is_one_file:
        _convert(results, output_format, out)
    elif output_format == "xlsx":
        from linker.documents.tables.workbooks import write_workbook_back  # openpyxl is slow to import

        write_workbook_back(file, results, out)
    elif output_format == "html":
        from linker.documents.tables.pages import Page

        page = Page(file)
        for result in results:
            page.tables[int(result.table.sheet or 1) - 1].add(additions(result), result.table.header)
        page.write(out)
    else:
        DelimitedText(file).write_back(additions(results[0]), out)


def to_rows(result: LinkedTable) -> list[list[Value]]:
    """All of the table's rows, as text, with the IRI, label and confidence of each linked column added."""
    rows: list[list[Value]] = [list(row) for row in given_rows(result.table)]
    for number, values in additions(result).items():
        for column, value in values.items():
            rows[number] += [""] * (column + 1 - len(rows[number]))
            rows[number][column] = value
    return rows


def to_dataframe(result: LinkedTable) -> Any:
    """A copy of the DataFrame that was linked, with the answers added. NIL is a missing value."""
    if result.table.frame is None:
        raise InputError(f"{result.table.place} was not given as a DataFrame. Use to_rows.")
    frame, added = result.table.frame.copy(), additions(result)
    for column, heading in added.get(0, {}).items():
        values = (added.get(row, {}).get(column, "") for row in result.table.body())
        missing = float("nan") if str(heading).endswith("confidence") else None
        frame[heading] = [missing if value == "" else value for value in values]
    return frame


def _convert(results: Sequence[LinkedTable], output_format: str, out: BinaryIO) -> None:
    if output_format == "xlsx":
        from linker.documents.tables.workbooks import write_workbook

        write_workbook([(_title(result.table), to_rows(result)) for result in results], out)
    elif output_format == "html":
        from linker.documents.tables.pages import write_page

        write_page([(_title(result.table), to_rows(result), result.table.header) for result in results], out)
    else:
        write_delimited(to_rows(results[0]), output_format, out)


def _title(table: Table) -> str:
    return table.name if table.sheet is None else f"{table.name} {table.sheet}"
