"""Tables as people save them: CSV with any usual separator, TSV, and the sheets of a workbook."""

import csv
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from kb_store.progress import Progress, silent
from kb_store.readers.delimited import SEPARATORS, Rows, csv_rows, tsv_rows
from kb_store.readers.files import SourceFile
from kb_store.readers.sheets import Day, opened_workbook, sheet_rows
from sparql.errors import InputError

OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")
_ROWS_ABOVE_HEADER = 20
_UNSEEN = "\ufeff\u200b\u200e\u200f"
"""Pasted along with text from the web, or left where two files were joined."""

_Row = tuple[int, list[str]]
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


def read_tables(file: SourceFile, score: HeaderScore, progress: Progress = silent) -> Generator[Table]:
    """Yield each table that has a header among its first rows. Read one before asking for the next."""
    check_kind_of_workbook(file)
    if file.ending == ".xlsx":
        yield from _sheets(file, score, progress)
    else:
        yield from _text(file, score, progress)


def check_kind_of_workbook(file: SourceFile) -> None:
    if file.ending in OTHER_WORKBOOKS:
        raise InputError(f"{file.place}: this kind of workbook is not read. Save it as .xlsx.")


def _sheets(file: SourceFile, score: HeaderScore, progress: Progress) -> Iterator[Table]:
    with opened_workbook(b"".join(file.content(progress)), file.place) as workbook:
        for name in workbook.sheet_names:
            rows = sheet_rows(workbook, name)
            top = list(islice(rows, _ROWS_ABOVE_HEADER))
            where = f"{file.place}, sheet {name}, row"
            if header := _header_among(top, score, where):
                yield _table(where, *header, chain(top[header[0] :], rows))


def _text(file: SourceFile, score: HeaderScore, progress: Progress) -> Iterator[Table]:
    if b"\0" in file.head:
        raise InputError(f"{file.place}: this is not UTF-8 text. Save it as UTF-8.")
    lines = _lines(file, progress)
    top = list(islice(lines, _ROWS_ABOVE_HEADER))
    trials = ((each, _split_header(line, each)) for line in top for each in SEPARATORS)
    separator, _ = max(trials, key=lambda trial: score(_headings(trial[1])), default=("", []))
    where = f"{file.place}, line"
    if found := _header_among(
        list(enumerate((_split_header(line, separator) for line in top), 1)), score, where
    ):
        number, header = found
        rest = chain(top[number:], lines)
        rows = tsv_rows(rest, number) if separator == "\t" else csv_rows(rest, number, separator, where)
        yield _table(where, number, header, rows, separator)


def _header_among(top: list[_Row], score: HeaderScore, where: str) -> _Row | None:
    """Notes such as "Title, Our colours" can pass for a header. An empty row parts them from the real one."""
    rows = [(number, _headings(cells)) for number, cells in top]
    first, best = max(rows, key=lambda row: score(row[1]), default=(0, []))
    if not score(best):
        return None
    for (_, above), (number, rival) in pairwise(rows[first:]):
        if not any(above) and rival != best and score(rival) == score(best):
            raise InputError(
                f"{where} {number}: this row may be the header, and so may row {first}. "
                "Delete what stands above the header, or else the empty row above this one."
            )
    return top[first - 1]


def _lines(file: SourceFile, progress: Progress) -> Iterator[str]:
    with file.text(progress) as lines:
        yield from lines


def _split_header(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _headings(cells: list[str]) -> list[str]:
    return [_trimmed(cell).lower() for cell in cells]


def _trimmed(cell: str) -> str:
    if cell.isascii():
        return cell if type(cell) is Day else cell.strip()
    return cell.strip().strip(_UNSEEN).strip()


def _table(
    where: str, number: int, header: list[str], rows: Iterable[tuple[int, list[str]]], separator: str = ""
) -> Table:
    header = list(map(_trimmed, header))
    headings, width = _headings(header), len(header)

    def filled() -> Rows:
        for row, raw in rows:
            cells = list(map(_trimmed, raw))
            if any(cells[width:]):
                raise InputError(
                    f"{where} {row}: there are more cells than columns. Quote those with {separator!r}."
                )
            is_header_again = cells == header
            if any(cells) and not is_header_again:
                yield row, cells[:width] + [""] * (width - len(cells))

    return Table(where, number, headings, filled())
