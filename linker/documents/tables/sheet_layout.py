"""Where the sheets, rows and cells of an .xlsx lie (ECMA-376, part 1, 18.3).

Calamine holds every cell between a sheet's farthest two, so a sheet is measured before it is read.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from lxml import etree
from openpyxl.utils import column_index_from_string

from kb_store.readers.sheets import unreadable_workbook

_ROW = re.compile(r"<(?:\w+:)?row\b([^<>]*?)(?:/>|>(.*?)(?:</(?:\w+:)?row>|\Z))", re.DOTALL)
_CELL = re.compile(
    r"""(<(?:\w+:)?c\b(?>[^<>]*?\sr=["']([A-Z]{1,3})(\d{1,9})|)[^<>]*?(?:/>|>(.*?)(?:</(?:\w+:)?c>|\Z)))""",
    re.DOTALL,
)
ROW_NUMBER = re.compile(r"""\sr=["'](\d{1,9})["']""")
_FAULTS = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, etree.XMLSyntaxError)


@contextmanager
def workbook_archive(content: bytes, place: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except _FAULTS as error:
        raise unreadable_workbook(place, error) from error


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """The file in the archive for each worksheet's name, in the workbook's order."""
    parser = etree.XMLParser(resolve_entities=False)
    targets = {
        relation.get("Id"): posixpath.normpath(posixpath.join("/xl", relation.get("Target", "")))[1:]
        for relation in etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"), parser)
        if relation.get("Type", "").endswith("/worksheet")
    }
    return {
        sheet.get("name", ""): targets[value]
        for sheet in etree.fromstring(archive.read("xl/workbook.xml"), parser).iter("{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value in targets
    }


def extent(xml: str) -> tuple[int, int]:
    """The rows and columns that values and formulas take up."""
    height = width = 0
    for row, found in rows_of(xml):
        for column, (_, _, number, content) in cells_of(found[2]):
            if content:
                height, width = max(height, int(number or row + 1)), max(width, column + 1)
    return height, width


def rows_of(xml: str) -> Iterator[tuple[int, re.Match[str]]]:
    row, end = -1, xml.rfind("sheetData>")  # after it, the anchor of a button has an element `row` too
    for found in _ROW.finditer(xml, 0, max(end, 0)):
        number = ROW_NUMBER.search(found[1])
        row = int(number[1]) - 1 if number else row + 1
        yield row, found


def cells_of(content: str | None) -> Iterator[tuple[int, tuple[str, str, str, str]]]:
    """Each cell's column, with its XML, the letters and the number of its address, and its content."""
    column = -1
    for found in _CELL.findall(content or ""):
        column = column_index_from_string(found[1]) - 1 if found[1] else column + 1
        yield column, found
