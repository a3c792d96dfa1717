"""The rows of CSV and TSV text."""

import csv
import re
from collections.abc import Iterator
from functools import cache

from sparql.errors import InputError

SEPARATORS = "\t,;|"
_LONGEST_CELL = 20_000_000
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_OPEN_CELL = re.compile(r'"(?:[^"\t]|"")*+\Z')
_INSIDE_CELL = re.compile(r'(?:[^"\t]|"")*+')
_CELL_END = re.compile(r'(?:[^"\t]|"")*+"(?:[\t\r\n]|\Z)')

Rows = Iterator[tuple[int, list[str]]]
"""Each with its number."""


def csv_rows(lines: Iterator[str], above: int, separator: str, where: str) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))  # there is one for the whole process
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
        while '"' in text and _OPEN_CELL.match(text, text.rfind("\t") + 1) and (rest := rest_of_cell()):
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
