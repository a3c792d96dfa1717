"""xlsx. Only the sheets that gain columns change; every other part of a workbook is copied."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook

from kb_store.readers.sheets import opened_workbook, sheet_rows
from linker.documents.tables.answers import Additions, Value, additions
from linker.documents.tables.limits import check_cells, check_unpacked
from linker.documents.tables.model import LinkedTable, TableFile
from linker.documents.tables.sheet_layout import extent, sheet_parts, workbook_archive
from linker.documents.tables.sheet_xml import merged_width, with_cells
from sparql.errors import InputError

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL_LENGTH, _MAX_NAME_LENGTH = 1_048_576, 16_384, 32_767, 31
_NOT_IN_NAME = re.compile(r"[\\/?*:\[\]'\x00-\x1f]")


def read_sheets(file: TableFile) -> Iterator[tuple[str, list[list[str]]]]:
    widths, cells = {}, 0
    with workbook_archive(file.content, file.place) as archive:
        check_unpacked(sum(part.file_size for part in archive.infolist()), file.place)
        for name, part in sheet_parts(archive).items():
            height, widths[name] = extent(archive.read(part).decode())
            cells += height * widths[name]
            check_cells(cells, f"{file.place}, sheet {name}")
    with opened_workbook(file.content, file.place) as workbook:
        for name, width in widths.items():
            # A formula that was never computed has no value, but its column is taken.
            yield name, [row + [""] * (width - len(row)) for _, row in sheet_rows(workbook, name)]


def write_workbook_back(file: TableFile, results: Sequence[LinkedTable], out: BinaryIO) -> None:
    with ZipFile(io.BytesIO(file.content)) as archive:
        parts, sheets = sheet_parts(archive), {}
        for result in results:
            table, part = result.table, parts[str(result.table.sheet)]
            xml = archive.read(part).decode()
            width = merged_width(xml, table.title_rows if table.header is None else table.header)
            if table.header is None:
                width = max(width, len(table.headings()))
            sheets[part] = with_cells(xml, _fitting(additions(result, width), table.place), table.header)
        with workbook_archive(file.content, file.place):
            _copy(archive, sheets, out)


def write_workbook(tables: Sequence[tuple[str, Sequence[Sequence[Value]]]], out: BinaryIO) -> None:
    """Write a sheet for each name and its rows. Every cell but a confidence is text, as it was given."""
    workbook, empty = Workbook(), io.BytesIO()
    workbook.remove(workbook.worksheets[0])
    for name, _ in tables:
        # openpyxl adds a number to a name that is taken.
        title = _NOT_IN_NAME.sub(" ", name)[:_MAX_NAME_LENGTH].strip() or "table"
        is_taken = title.lower() in map(str.lower, workbook.sheetnames)
        workbook.create_sheet(title[: _MAX_NAME_LENGTH - 4] if is_taken else title)
    workbook.save(empty)
    with ZipFile(empty) as archive:
        sheets = {}
        for part, (name, rows) in zip(sheet_parts(archive).values(), tables, strict=True):
            cells = {number: dict(enumerate(row)) for number, row in enumerate(rows) if row}
            sheets[part] = with_cells(archive.read(part).decode(), _fitting(cells, name), None)
        _copy(archive, sheets, out)


def _fitting(cells: Additions, place: str) -> Additions:
    for number, row in cells.items():
        is_long = any(isinstance(value, str) and len(value) > _MAX_CELL_LENGTH for value in row.values())
        if is_long or number >= _MAX_ROWS or max(row, default=0) >= _MAX_COLUMNS:
            raise InputError(
                f"{place}, row {number}: a sheet holds at most {_MAX_ROWS:,} rows, {_MAX_COLUMNS:,} columns "
                f"and {_MAX_CELL_LENGTH:,} characters in a cell. Write CSV instead."
            )
    return cells


def _copy(archive: ZipFile, sheets: Mapping[str, Iterator[str]], out: BinaryIO) -> None:
    # Made aside, because a ZIP is written with seeks, which a pipe or a compressor cannot do.
    copy = io.BytesIO()
    with ZipFile(copy, "w") as written:
        for part in archive.infolist():
            entry = ZipInfo(part.filename, part.date_time)
            entry.compress_type = ZIP_DEFLATED
            with written.open(entry, "w") as content:
                if part.filename in sheets:
                    content.writelines(piece.encode() for piece in sheets[part.filename])
                else:
                    content.write(archive.read(part))
    out.write(copy.getvalue())
