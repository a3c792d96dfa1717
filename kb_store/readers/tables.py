"""Tables as people save them: CSV with any usual separator, TSV, and the sheets of a workbook."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from kb_store.compression import plain_suffix
from kb_store.progress import Progress, silent
from kb_store.readers.files import SourceFile
from sparql.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

SEPARATORS = "\t,;|"
_ROWS_ABOVE_HEADER = 20
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+\Z')
_INSIDE_CELL = re.compile(r'(?:[^"\t]|"")*+')
_CELL_END = re.compile(r'(?:[^"\t]|"")*+"(?:[\t\r\n]|\Z)')

Rows = Iterator[tuple[int, list[str]]]
HeaderScore = Callable[[list[str]], int]
"""How well a row does as the header: 0 if it cannot be one."""


@dataclass(frozen=True, slots=True)
class Table:
    where: str
    """The file, the sheet if any, and the word for a row: a place, but for its number."""
    header_row: int
    headings: list[str]
    """In lower case."""
    rows: Rows
    """The number and the cells of each row that is not empty: as many as there are headings."""

    def place(self, row: int) -> str:
        return f"{self.where} {row}"


def read_tables(file: SourceFile, score: HeaderScore, progress: Progress = silent) -> Iterator[Table]:
    """Yield each table that has a header among its first rows. Read one before asking for the next."""
    return (_sheets if plain_suffix(file.name) == ".xlsx" else _text)(file, score, progress)


def _sheets(file: SourceFile, score: HeaderScore, progress: Progress) -> Iterator[Table]:
    with opened_workbook(b"".join(file.chunks(progress)), file.place) as workbook:
        for name in workbook.sheet_names:
            rows = sheet_rows(workbook, name)
            top = list(islice(rows, _ROWS_ABOVE_HEADER))
            number, header = max(top, key=lambda row: score(_headings(row[1])), default=(0, []))
            if score(_headings(header)):
                yield _table(f"{file.place}, sheet {name}, row", number, header, chain(top[number:], rows))


@contextmanager
def opened_workbook(content: bytes, place: str) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            yield workbook
    except CalamineError as error:
        raise unreadable_workbook(place, error) from error


def unreadable_workbook(place: str, cause: Exception) -> InputError:
    return InputError(f"{place}: this workbook cannot be read ({cause}). Save it as .xlsx, with no password.")


def sheet_rows(workbook: "CalamineWorkbook", name: str) -> Rows:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    values = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in values[top + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
            row[left : left + 1] = values[top][left : left + 1]
    return enumerate((list(map(as_shown, row)) for row in values), 1)


def as_shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _text(file: SourceFile, score: HeaderScore, progress: Progress) -> Iterator[Table]:
    lines = _lines(file, progress)
    top = list(islice(lines, _ROWS_ABOVE_HEADER))
    trials = [
        (number, separator, _split_header(line, separator))
        for number, line in enumerate(top, 1)
        for separator in SEPARATORS
    ]
    number, separator, header = max(trials, key=lambda trial: score(_headings(trial[2])), default=(0, "", []))
    if score(_headings(header)):
        where, rest = f"{file.place}, line", chain(top[number:], lines)
        rows = tsv_rows(rest, number) if separator == "\t" else csv_rows(rest, number, separator, where)
        yield _table(where, number, header, rows, separator)


def _lines(file: SourceFile, progress: Progress) -> Iterator[str]:
    with file.open(progress) as content, io.TextIOWrapper(content, encoding="utf-8", newline="") as lines:
        try:
            yield from lines
        except UnicodeDecodeError as error:
            raise InputError(
                f"{file.place}: this is not UTF-8 text. Save it as CSV or TSV in UTF-8."
            ) from error


def _split_header(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _headings(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _table(
    where: str, number: int, header: list[str], rows: Iterable[tuple[int, list[str]]], separator: str = ""
) -> Table:
    headings, width = _headings(header), len(header)

    def filled() -> Rows:
        for row, raw in rows:
            cells = list(map(str.strip, raw))
            if any(cells[width:]):
                raise InputError(
                    f"{where} {row}: there are more cells than columns. Quote those with {separator!r}."
                )
            is_header_again = cells == header
            if any(cells) and not is_header_again:
                yield row, cells[:width] + [""] * (width - len(cells))

    return Table(where, number, headings, filled())


def csv_rows(lines: Iterator[str], above: int, separator: str, where: str) -> Rows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for cells in reader:
            yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{where} {number}: this is not a valid table ({error}). Check its quotes."
        ) from error


def tsv_rows(lines: Iterator[str], above: int) -> Rows:
    """TSV has no quoting, so a name may begin with a quote; but spreadsheets quote whole cells."""
    numbered = enumerate(lines, above + 1)
    ahead: list[tuple[int, str]] = []  # read in vain for the end of a cell; the next line is last

    def following() -> tuple[int, str] | None:
        return ahead.pop() if ahead else next(numbered, None)

    def rest_of_cell() -> str:
        taken = []
        while line := following():
            taken.append(line)
            if _CELL_END.match(line[1]):
                return "".join(text for _, text in taken)
            if not _INSIDE_CELL.fullmatch(line[1]):
                break
        ahead.extend(reversed(taken))
        return ""

    while row := following():
        number, text = row
        while '"' in text and _OPEN_CELL.search(text) and (rest := rest_of_cell()):
            text += rest
        cells = written_cells(text.rstrip("\r\n"), "\t")
        yield number, list(map(_unquoted, cells)) if '"' in text else cells


def written_cells(row: str, separator: str) -> list[str]:
    """Split a row, and leave each cell as it is written, with any quotes."""
    return _written_cell(separator).findall(row + separator) if '"' in row else row.split(separator)


@cache
def _written_cell(separator: str) -> re.Pattern[str]:
    end, padding = re.escape(separator), "" if separator == "\t" else " *"
    return re.compile(f"({padding}{_QUOTED.pattern}|[^{end}]*){end}")


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
