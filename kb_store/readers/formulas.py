"""Formulas that a program wrote and no spreadsheet has computed. Calamine reads their cells as blank."""

import html
import io
import re
import zlib
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from sparql.errors import InputError

_BLOCK_BYTES = 1 << 20
_FORMULA_ALONE = re.compile(rb"</(?:\w+:)?f>\s*+(?:<(?:\w+:)?v(?:\s*/>|></(?:\w+:)?v>)\s*+)?</(?:\w+:)?c>")
_CELL_START = re.compile(rb"<(?:\w+:)?c\b([^<>]*+)>\s*+<(?:\w+:)?f\b[^<>]*+>([^<>]++)\Z")
_ADDRESS = re.compile(rb"""\br=["'](\w+)""")
_GIVES_TEXT = re.compile(rb"""\bt=["']str""")
_GIVES_A_NUMBER = re.compile(
    r"(?:SUM|AVERAGE|COUNT|ROUND|MIN|MAX|MEDIAN|STDEV|TODAY|NOW)[\w.]*\([^&]*|[\w$.()\s]*[-+*/^][^&\",]*",
    re.I,
)
_LONGEST_CELL_BYTES = 10_000


def check_formulas(content: bytes, place: str) -> None:
    """One that plainly gives a number is no name, and may stay blank."""
    # Calamine explains a damaged workbook, and reads an .xls that is misnamed.
    with suppress(BadZipFile, zlib.error, EOFError, RuntimeError), ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    xml = b""
                    while block := sheet.read(_BLOCK_BYTES):
                        xml = xml[-_LONGEST_CELL_BYTES:] + block
                        _check_cells(xml, place)


def _check_cells(xml: bytes, place: str) -> None:
    if b"f>" not in xml:
        return
    start = 0
    for end in _FORMULA_ALONE.finditer(xml):
        cell, start = _CELL_START.search(xml, start, end.start()), end.end()
        if cell and not _GIVES_TEXT.search(cell[1]):  # if it does, it was computed, to an empty text
            formula = html.unescape(cell[2].decode(errors="replace"))
            if not _GIVES_A_NUMBER.fullmatch(formula):
                address = found[1].decode() if (found := _ADDRESS.search(cell[1])) else "a cell"
                raise InputError(
                    f"{place}: the formula ={formula[:60]} in {address} has no computed value. "
                    "Open the workbook in a spreadsheet and save it, or write values instead."
                )
