"""A result as bytes, within the limits on size and rows."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import pyoxigraph as ox

from sparql.answer import Answer
from sparql.errors import QueryFormatError
from sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from sparql.limits import QueryLimits
from sparql.query import Query

_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_ROW_MARKS = {"json": (b"},{", 1), "xml": (b"<result>", 0), "csv": (b"\n", -1), "tsv": (b"\n", -1)}
"""What comes once for each row, and what to add to its count. pyoxigraph does not count rows."""
_QUOTED = {"json": re.compile(rb'"(?:[^"\\]++|\\.)*+"?'), "csv": re.compile(rb'"[^"]*+"?')}
"""Where a mark may be mere text."""


class _BoundedBuffer(BytesIO):
    def __init__(self, limits: QueryLimits, table_format: str | None = None) -> None:
        super().__init__()
        self._limits, self._table_format, self._counted = limits, table_format, 0

    def write(self, chunk: Any) -> int:
        self._limits.check_output(self.tell() + len(chunk))
        if self.tell() > 2 * self._counted:
            self.check_rows()
        return super().write(chunk)

    def check_rows(self) -> None:
        self._counted = self.tell()
        if self._table_format and self._counted > self._limits.rows:
            (mark, more), body = _ROW_MARKS[self._table_format], self.getvalue()
            if body.count(mark) + more > self._limits.rows:
                quoted = _QUOTED.get(self._table_format)
                self._limits.check_rows((quoted.sub(b'"', body) if quoted else body).count(mark) + more)


def serialised(
    result: ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples, query: Query, limits: QueryLimits
) -> Answer:
    if isinstance(result, ox.QueryTriples):
        form, name = "graph", _required(query.graph_format, "CONSTRUCT and DESCRIBE", GRAPH_FORMATS)
        out = _BoundedBuffer(limits)
        ox.serialize(_counted(result, limits), out, ox.RdfFormat.from_media_type(GRAPH_FORMATS[name]))
    else:
        form = "ask" if isinstance(result, ox.QueryBoolean) else "select"
        name = _required(query.table_format, "SELECT and ASK", TABLE_FORMATS)
        out = _BoundedBuffer(limits, name)
        result.serialize(out, ox.QueryResultsFormat.from_media_type(TABLE_FORMATS[name]))
        out.check_rows()
    body = out.getvalue()
    if name in ("xml", "rdfxml"):
        body = _exact_xml(body)
    return Answer(body, name, form)


def _counted(triples: ox.QueryTriples, limits: QueryLimits) -> Iterator[ox.Triple]:
    for count, triple in enumerate(triples, 1):
        limits.check_rows(count)
        yield triple


def _exact_xml(body: bytes) -> bytes:
    if _NOT_IN_XML.search(body):
        raise QueryFormatError("The answer holds a control character that XML cannot carry. Ask for JSON.")
    # An XML parser turns a bare CR LF into LF, which would shift every offset into a text.
    return body.replace(b"\r", b"&#13;")


def _required(name: str | None, forms: str, offered: dict[str, str]) -> str:
    if name is None:
        choices = ", ".join(f"{known} ({media_type})" for known, media_type in offered.items())
        raise QueryFormatError(f"{forms} cannot be answered in the format asked for. Use one of: {choices}.")
    return name
