"""CSV and TSV. A file is written back from its own lines, so that its quotes and line ends stay."""

import codecs
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from kb_store.readers.delimited import Rows, csv_rows, tsv_rows, written_cells
from linker.documents.decoding import decode
from linker.documents.foreign import apparent_format, refuse_foreign_content, refuse_nuls
from linker.documents.tables.answers import Additions, Value, as_text
from linker.documents.tables.limits import check_cells
from linker.documents.tables.model import TableFile
from linker.documents.tables.separators import DECLARATION, find_separator
from sparql.errors import InputError
from sparql.spreadsheets import FORMULA

SEPARATOR_OF_FORMAT = {"csv": ",", "tsv": "\t"}


class DelimitedText:
    def __init__(self, file: TableFile) -> None:
        refuse_foreign_content(file.content, file.place)
        if apparent_format(file.content) == "html":
            raise InputError(f"{file.place}: this is an HTML page. End its name with .html.")
        text = decode(file.content, file.place)
        refuse_nuls(file.content, file.place)
        self._file = file
        self._lines = list(io.StringIO(text, newline=""))
        self._is_declared = bool(DECLARATION.match(text))
        self._separator = find_separator(text) if file.format == "csv" or self._is_declared else "\t"

    def rows(self) -> list[list[str]]:
        rows: list[list[str]] = []
        width = 1
        for _, cells in self._records():
            rows.append(cells)
            width = max(width, len(cells))
            check_cells(len(rows) * width, self._file.place)
        return [[], *rows[1:]] if self._is_declared else rows

    def write_back(self, added: Additions, out: BinaryIO) -> None:
        separator = self._separator or ","
        if self._file.content.startswith(codecs.BOM_UTF8):
            out.write(codecs.BOM_UTF8)
        starts = [line - 1 for line, _ in self._records()]
        for row, (start, end) in enumerate(zip(starts, [*starts[1:], len(self._lines)], strict=True)):
            record = "".join(self._lines[start:end])
            text = record.rstrip("\r\n")
            if self._separator:
                cells = written_cells(text, separator)
            else:
                is_quoted = text.startswith('"') and written_cells(text, separator) == [text]
                cells = [text if is_quoted and text.endswith('"') else _quoted(text, separator)]
            quotes_all = all(cell.startswith('"') for cell in cells)
            for column, value in added.get(row, {}).items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = _quoted(_inert(value), separator, always=quotes_all)
            out.write((separator.join(cells) + record[len(text) :]).encode())

    def _records(self) -> Rows:
        lines: Iterator[str] = iter(self._lines)
        if self._separator is None:
            return ((line, ["\t".join(cells)]) for line, cells in tsv_rows(lines, 0))
        if self._separator == "\t":
            return tsv_rows(lines, 0)
        return csv_rows(lines, 0, self._separator, f"{self._file.place}, line")


def write_delimited(rows: Iterable[Sequence[Value]], output_format: str, out: BinaryIO) -> None:
    separator = SEPARATOR_OF_FORMAT[output_format]
    for row in rows:
        out.write(
            (separator.join(_quoted(_inert(value), separator) for value in row) + "\n").encode(
                errors="backslashreplace"
            )
        )


def _inert(value: Value) -> str:
    text = as_text(value)
    return "'" + text if FORMULA.match(text) else text


def _quoted(text: str, separator: str, *, always: bool = False) -> str:
    if always or separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
