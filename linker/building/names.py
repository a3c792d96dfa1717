"""The names to file: the KB's own, and those of a user's table."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from kb_store.identifiers import without_qualifier
from kb_store.readers.cells import FAILED_FORMULAS, check_unaltered
from kb_store.readers.files import Part, SourceFile
from kb_store.readers.sheets import Day
from kb_store.readers.tables import read_tables
from linker.index.entities import Entities
from linker.index.lexicon import Kind
from sparql.errors import InputError

_THOUSANDS_OR_FRACTION = re.compile(r"([1-9]\d{0,2})[.,](\d{3})")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*")
_OTHER_HEADINGS = {"names": "name", "entities": "entity", "counts": "count", "frequency": "count"}
_LAYOUT = "It needs a header row with the columns name and entity, and optionally count."


def kb_names(entities: Entities) -> Iterator[tuple[str, int, int, float]]:
    """Yield each name as a lexicon entry, and again without its qualifier."""
    owners, kinds = entities.named.owners().tolist(), entities.named.values.tolist()
    for name, entity, kind in zip(entities.names, owners, kinds, strict=True):
        yield name, entity, kind, 1
        if name[-1] == ")" and (bare := without_qualifier(name)) != name:
            yield bare, entity, Kind.UNBRACKETED, 1
        elif kind == Kind.LABEL and ", " in name:
            yield name.partition(", ")[0], entity, Kind.COMMA_HEAD, 1


def read_name_table(path: Path) -> Iterator[tuple[str, str, float]]:
    """Yield (name, IRI, count)."""
    has_table = False
    for table in read_tables(SourceFile((Part.on_disk(path),)), _is_header):
        has_table = True
        headings = _usual(table.headings)
        if any(headings.count(column) > 1 for column in ("name", "entity", "count")):
            raise InputError(f"{table.place(table.header_row)}: a column is there twice. {_LAYOUT}")
        for number, cells in table.rows:
            row = dict(zip(headings, cells, strict=True))
            if isinstance(row["name"], Day):  # as text, 9-Nov is among the anchors of any large wiki
                check_unaltered(row["name"], table, number)
            check_unaltered(row["entity"], table, number, is_id=True)
            yield _entry(row, table.place(number))
    if not has_table:
        raise InputError(f"{path}: this is not a table of names. {_LAYOUT}")


def _is_header(headings: list[str]) -> bool:
    return {"name", "entity"} <= set(_usual(headings))


def _usual(headings: list[str]) -> list[str]:
    usual = {other: heading for other, heading in _OTHER_HEADINGS.items() if heading not in headings}
    return [usual.get(heading, heading) for heading in headings]


def _entry(row: dict[str, str], place: str) -> tuple[str, str, float]:
    for column in ("name", "entity"):
        if not row[column] or (column == "entity" and row[column] in FAILED_FORMULAS):  # a wiki names #N/A
            raise InputError(f"{place}: the {column} is empty. Fill it in, or delete the row.")
    if unclear := _THOUSANDS_OR_FRACTION.fullmatch(row.get("count", "")):
        whole, rest = unclear.groups()
        raise InputError(
            f"{place}: the count {unclear[0]!r} is ambiguous. "
            f"Write {whole}{rest} or, for a fraction, {whole}.{rest}0."
        )
    try:
        count = float(_plain(row.get("count") or "1"))
    except ValueError:
        count = math.nan
    if not 0 <= count < 1e30:
        raise InputError(f"{place}: the count {row['count']!r} is not a plain number. Write it like 1200.")
    return row["name"], row["entity"].removeprefix("<").removesuffix(">"), count


def _plain(number: str) -> str:
    """Read 1,250,000 and 1 200 as whole numbers, and 2,5 as a fraction."""
    grouped = _GROUPED.fullmatch(number)
    return number.replace(grouped[1], "") if grouped else number.replace(",", ".")
