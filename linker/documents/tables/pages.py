"""The data tables of an HTML page."""

import codecs
import html
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from lxml import etree

from linker.documents.page_text import UNSEEN, Element, element_text, parsed_page
from linker.documents.tables.answers import Additions, Value, as_text
from linker.documents.tables.limits import check_cells
from linker.documents.tables.model import TableFile
from sparql.errors import TooLargeError

MAX_TABLE_NESTING = 32
# The HTML standard cuts larger spans down to these.
_MAX_SPANS = {"colspan": 1000, "rowspan": 65_534}
_DIGITS = re.compile(r"\s*\+?(\d{1,9})")
_NOT_IN_HTML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
"""Controls and noncharacters."""


class PageTable:
    """A table as a browser lays it out. A cell holds for each row that it spans, in its first column."""

    def __init__(self, table: Element, place: str, cells_before: int) -> None:
        self._elements = _rows_of(table)
        self._place, self._cells_before, self.cells = place, cells_before, 0
        self.rows: list[list[str]] = []
        for slots in self._layout():
            row = [""] * (max(slots, default=-1) + 1)
            for column, (_, _, text) in slots.items():
                row[column] = text
            self.rows.append(row)

    def marked_header(self) -> int | None:
        """The row that the markup calls the header: of several, the last that is as full as the others."""
        header, most = None, 1
        for number, element in enumerate(self._elements[:-1]):
            cells, filled = list(element.iterchildren("td", "th")), sum(map(bool, self.rows[number]))
            is_marked = any(cell.tag == "th" for cell in cells) and not any(
                cell.tag == "td" and element_text(cell) for cell in cells
            )
            if is_marked or next(element.iterancestors()).tag == "thead":
                if filled >= most:
                    header, most = number, filled
            elif filled > 1 or (filled and header is not None):
                break
        is_title = header is not None and most == 1 and len(self.rows[header]) < len(self.rows[header + 1])
        return None if is_title else header

    def add(self, added: Additions, header: int | None) -> None:
        for number, (element, slots) in enumerate(zip(self._elements, list(self._layout()), strict=True)):
            if not (values := added.get(number)):
                continue
            column, tag = 0, "th" if number == header else "td"
            while column <= max(values):
                cell, span, _ = slots.get(column) or (etree.SubElement(element, tag), 1, "")
                if column in values:
                    del cell[:]
                    cell.text = _NOT_IN_HTML.sub(" ", as_text(values[column]))
                elif column < min(values) < column + span:  # it reached past the table's last column
                    span = min(values) - column
                    cell.set("colspan", str(span))
                column += span

    def _layout(self) -> Iterator[dict[int, tuple[Element, int, str]]]:
        """For each row, the element, column span and text of the cell that starts in each column."""
        hanging: dict[int, tuple[int, tuple[Element, int, str]]] = {}
        group = None
        for number, element in enumerate(self._elements):
            same_group, group = element.getparent() is group, element.getparent()
            hanging = {column: each for column, each in hanging.items() if same_group and each[0] > number}
            slots = {column: slot for column, (_, slot) in hanging.items()}
            column = 0
            for cell in element.iterchildren("td", "th"):
                while column in slots:
                    column += slots[column][1]
                slots[column] = (cell, _span(cell, "colspan") or 1, element_text(cell))
                if (rows := _span(cell, "rowspan")) != 1:
                    hanging[column] = (number + (rows or len(self._elements)), slots[column])
            self.cells = max(self.cells, len(self._elements) * (column + 1))
            check_cells(self._cells_before + self.cells, self._place)
            yield slots


class Page:
    def __init__(self, file: TableFile) -> None:
        self._file = file
        self._root = parsed_page(file.content, file.place)
        self.tables: list[PageTable] = []
        if self._root is None:
            return
        _check_nesting(self._root, file.place)
        cells = 0
        for element in filter(_holds_data, self._root.iter("table")):
            table = PageTable(element, file.place, cells)
            cells += table.cells
            if sum(map(any, table.rows)) > 1:
                self.tables.append(table)

    def write(self, out: BinaryIO) -> None:
        assert self._root is not None
        content = self._file.content
        out.write(codecs.BOM_UTF8 * content.startswith(codecs.BOM_UTF8))
        # A page in ASCII may declare any charset, and character references are right in all of them.
        encoding = "ascii" if content.isascii() else "utf-8"
        text = etree.tostring(self._root.getroottree(), method="html", encoding="unicode")
        out.write(text.encode(encoding, "xmlcharrefreplace") + b"\n")


def write_page(tables: Sequence[tuple[str, Sequence[Sequence[Value]], int | None]], out: BinaryIO) -> None:
    """Write a table for each name, its rows and its header's row."""
    title = _escaped(", ".join(name for name, *_ in tables))
    out.write(f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{title}</title>\n'.encode())
    for name, rows, header in tables:
        out.write(f"<table>\n<caption>{_escaped(name)}</caption>\n".encode())
        for number, row in enumerate(rows):
            tag = "th" if number == header else "td"
            texts = (_escaped(as_text(value)).replace("\n", "<br>") for value in row)
            out.write(f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>\n".encode())
        out.write(b"</table>\n")


def _escaped(text: str) -> str:
    return html.escape(_NOT_IN_HTML.sub(" ", text))


def _rows_of(table: Element) -> list[Element]:
    """Its own rows, without a look into the tables inside it."""
    rows, waiting = [], list(reversed(table))
    while waiting:
        if (node := waiting.pop()).tag == "tr":
            rows.append(node)
        if node.tag != "table":
            waiting += reversed(node)
    return rows


def _check_nesting(root: Element, place: str) -> None:
    """A cell's text includes the tables in it, so each level reads all below it again."""
    depth = 0
    for event, table in etree.iterwalk(root, ("start", "end"), tag="table"):
        if (depth := depth + (1 if event == "start" else -1)) > MAX_TABLE_NESTING:
            raise TooLargeError(
                f"{place}, line {table.sourceline}: tables are nested more than {MAX_TABLE_NESTING} deep. "
                "Close each with </table>, or save the table as CSV."
            )


def _holds_data(table: Element) -> bool:
    """A table that only arranges a page says so, or has other tables in it and no headings."""
    if table.get("role") in ("presentation", "none") or next(table.iterancestors(*UNSEEN), None) is not None:
        return False
    return table.find(".//table") is None or any(row.find("th") is not None for row in _rows_of(table))


def _span(cell: Element, name: str) -> int:
    digits = _DIGITS.match(cell.get(name, ""))
    return min(int(digits[1]), _MAX_SPANS[name]) if digits else 1
