"""The cells of a worksheet's XML (ECMA-376, part 1, 18.3).

They are edited in place, because a library that loads and saves a workbook drops what it does not know:
charts, pictures, and the last computed value of every formula.
"""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string, get_column_letter

from linker.documents.tables.answers import Additions, Value
from linker.documents.tables.sheet_layout import ROW_NUMBER, cells_of, rows_of

_DATA = re.compile(r"<(\w+:|)sheetData\b[^<>]*?(/?)>")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_STYLE = re.compile(r"""\A[^>]*?(\ss=["']\d+["'])""")
_DIMENSION = re.compile(r"""(<(?:\w+:)?dimension ref=["'])[^"']*""")
_MERGE_END = re.compile(r"""<(?:\w+:)?mergeCell ref=["'][A-Z]+\d+:([A-Z]{1,3})(\d{1,9})""")
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def merged_width(xml: str, first_row: int) -> int:
    """How far merged cells reach, from that row on. What is written under one cannot be seen."""
    ends = _MERGE_END.findall(xml)
    return max((column_index_from_string(end) for end, row in ends if int(row) > first_row), default=0)


def with_cells(xml: str, added: Additions, header: int | None) -> Iterator[str]:
    """Yield the sheet in pieces. Added headings look like the heading before them."""
    data = _DATA.search(xml)
    if data is None or not added:
        yield xml
        return
    prefix, waiting, position = data[1], sorted(added, reverse=True), data.end()

    def row_xml(row: int, attributes: str, content: str | None) -> str:
        cells = {column: found[0] for column, found in cells_of(content)}
        style = _STYLE.match(cells[max(cells)]) if cells and row == header else None
        for column, value in added[row].items():
            cells[column] = _cell(prefix, row, column, value, style[1] if style else "")
        attributes = f' r="{row + 1}"' + _SPANS.sub("", ROW_NUMBER.sub("", attributes))
        return f"<{prefix}row{attributes}>{''.join(cells[each] for each in sorted(cells))}</{prefix}row>"

    def missing_rows(before: float) -> Iterator[str]:
        while waiting and waiting[-1] < before:
            yield row_xml(waiting.pop(), "", None)

    yield f"{_widened(xml[: data.start()], added)}<{prefix}sheetData>"
    for row, found in rows_of(xml):
        yield from missing_rows(row)
        yield row_xml(waiting.pop(), found[1], found[2]) if waiting and waiting[-1] == row else found[0]
        position = found.end()
    yield from missing_rows(float("inf"))
    yield f"</{prefix}sheetData>" * bool(data[2]) + xml[position:]


def _widened(head: str, added: Additions) -> str:
    """Readers that stream a sheet take no cell outside the range that it declares."""

    def covering(found: re.Match[str]) -> str:
        end = re.search(r"([A-Z]{1,3})(\d{1,9})\Z", found[0])
        width = max(max(cells, default=0) for cells in added.values()) + 1
        width = max(width, column_index_from_string(end[1]) if end else 0)
        return f"{found[1]}A1:{get_column_letter(width)}{max(max(added) + 1, int(end[2]) if end else 0)}"

    return _DIMENSION.sub(covering, head)


def _cell(prefix: str, row: int, column: int, value: Value, style: str) -> str:
    if value == "":
        return ""
    start = f'<{prefix}c r="{get_column_letter(column + 1)}{row + 1}"{style}'
    if not isinstance(value, str):
        return f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"
    text = escape(_NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)).replace("\r", "&#13;")
    string = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    return f'{start} t="inlineStr">{string}</{prefix}c>'
