"""The names to file: the KB's own, and those of a user's table."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path

from kb_store.compression import open_binary
from linker.index.entities import Entities
from linker.index.lexicon import Kind
from sparql.errors import InputError

_BRACKETED = re.compile(r"(.*\S) \([^()]+\)")
_THOUSANDS_OR_FRACTION = re.compile(r"([1-9]\d{0,2})[.,](\d{3})")
_SEPARATORS = "\t,;|"
_ROWS_ABOVE_HEADER = 20
_LAYOUT = "It needs a header row with the columns name and entity, and optionally count."


def kb_names(entities: Entities) -> Iterator[tuple[str, int, int, float]]:
    """Yield each name as a lexicon entry, and again without its qualifier."""
    owners, kinds = entities.named.owners().tolist(), entities.named.values.tolist()
    for name, entity, kind in zip(entities.names, owners, kinds, strict=True):
        yield name, entity, kind, 1
        if name[-1] == ")" and (bracketed := _BRACKETED.fullmatch(name)):
            yield bracketed[1], entity, Kind.UNBRACKETED, 1
        elif kind == Kind.LABEL and ", " in name:
            yield name.partition(", ")[0], entity, Kind.COMMA_HEAD, 1


def read_name_table(path: Path) -> Iterator[tuple[str, str, float]]:
    """Yield (name, IRI, count). The header row shows the separator."""
    with open_binary(path) as file, io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as lines:
        try:
            above, separator, columns = _header(lines, path)
            for number, cells in _rows(lines, separator):
                if any(cell.strip() for cell in cells):
                    place = f"{path}, line {above + number}"
                    if any(cell.strip() for cell in cells[len(columns) :]):
                        raise InputError(
                            f"{place}: there are more cells than columns. Quote those with {separator!r}."
                        )
                    yield _entry(dict(zip(columns, map(str.strip, cells), strict=False)), place)
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: this is not UTF-8 text. Save it as CSV or TSV in UTF-8.") from error
        except csv.Error as error:
            raise InputError(f"{path}: this is not a valid table ({error}). Check its quotes.") from error


def _header(lines: Iterator[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in zip(range(1, _ROWS_ABOVE_HEADER + 1), lines, strict=False):
        for separator in _SEPARATORS:
            columns = [cell.strip().strip('"').lower() for cell in line.split(separator)]
            if {"name", "entity"} <= set(columns):
                if any(columns.count(column) > 1 for column in ("name", "entity", "count")):
                    raise InputError(f"{path}, line {number}: a column is there twice. {_LAYOUT}")
                return number, separator, columns
    raise InputError(f"{path}: this is not a table of names. {_LAYOUT}")


def _rows(lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator != "\t":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        return ((reader.line_num, cells) for cells in reader)
    # TSV has no quoting, so a name may begin with a quote; but spreadsheets quote whole cells.
    return enumerate(([_unquoted(cell) for cell in line.rstrip("\r\n").split("\t")] for line in lines), 1)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch('"([^"]|"")*"', cell) else cell


def _entry(row: dict[str, str], place: str) -> tuple[str, str, float]:
    for column in ("name", "entity"):
        if not row.get(column):
            raise InputError(f"{place}: the {column} is empty. Fill it in, or delete the row.")
    if unclear := _THOUSANDS_OR_FRACTION.fullmatch(row.get("count", "")):
        whole, rest = unclear.groups()
        raise InputError(
            f"{place}: the count {unclear[0]!r} is ambiguous. "
            f"Write {whole}{rest} or, for a fraction, {whole}.{rest}0."
        )
    try:
        count = float(row.get("count") or 1)
    except ValueError:
        count = math.nan
    if not 0 <= count < 1e30:
        raise InputError(f"{place}: the count {row['count']!r} is not a plain number. Write it like 1200.")
    return row["name"], row["entity"].removeprefix("<").removesuffix(">"), count
