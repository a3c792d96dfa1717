"""What Oxigraph's RDF/XML parser leaves undone: noticing a file that is cut short, and naming a line."""

from collections import deque
from dataclasses import dataclass
from typing import BinaryIO, cast
from xml.parsers import expat

from pyoxigraph import RdfFormat, parse

from sparql.errors import InputError


def check_well_formed(file: BinaryIO, name: str) -> None:
    def require_utf8(_version: str, encoding: str | None, _standalone: int) -> None:
        if encoding and encoding.lower() not in ("utf-8", "utf8"):
            raise InputError(
                f"{name}, line 1: this XML is in {encoding}, and only UTF-8 is read. Convert it, as with "
                f'iconv -f {encoding} -t UTF-8, and write encoding="UTF-8" in its first line.'
            )

    parser = expat.ParserCreate("utf-8")
    parser.XmlDeclHandler = require_utf8
    try:
        parser.ParseFile(file)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Mend it there or, if the file is cut short, get it again."
        ) from None


@dataclass(slots=True)
class _LineAtATime:
    file: BinaryIO
    line: int = 0
    at_line_start: bool = True

    def read(self, size: int = -1) -> bytes:
        if piece := self.file.readline(size):
            self.line += self.at_line_start
            self.at_line_start = piece.endswith(b"\n")
        return piece


def failing_line(file: BinaryIO, base_iri: str) -> int | None:
    """The parser reports no position, so see how far it has read when it fails."""
    source = _LineAtATime(file)
    try:
        deque(parse(cast(BinaryIO, source), RdfFormat.RDF_XML, base_iri=base_iri), maxlen=0)
    except SyntaxError:
        return source.line
    return None
