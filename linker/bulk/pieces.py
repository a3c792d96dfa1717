"""Each document is serialised alone, by a worker, and the pieces are then joined into one output."""

import io
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from kb_store.progress import Progress
from linker.bulk.job import Rendering
from linker.documents.descriptions import Descriptions
from linker.documents.formats import DELIMITED_FORMATS, NIF_SYNTAXES
from linker.documents.json_writing import json_object, write_objects
from linker.documents.model import LinkedDocument
from linker.documents.nif_answer import described_answer
from linker.documents.nif_merging import Claims, Identity, set_apart
from linker.documents.rdf_serialising import write_descriptions
from linker.documents.tables.json_writing import cell_objects
from linker.documents.tables.mention_writing import HEADINGS, delimited, mention_rows
from linker.documents.tables.model import LinkedTable
from linker.documents.tables.rdf_writing import table_descriptions, table_node
from sparql.errors import InputError

_CELLS_AT_ONCE = 10_000


class Piece(NamedTuple):
    data: bytes
    identity: Identity | None = None
    other: Descriptions | None = None
    """The triples about something else are kept apart, as an earlier document may have brought them too."""


class _Frame(NamedTuple):
    head: bytes = b""
    separator: bytes = b""
    tail: bytes = b""


def piece_of(result: LinkedDocument, output_format: str | Rendering) -> Piece:
    if callable(output_format):
        return Piece(output_format(result))
    if output_format in DELIMITED_FORMATS:
        return Piece(delimited(mention_rows(result), output_format))
    if (syntax := NIF_SYNTAXES.get(output_format)) is None:
        return Piece(_lines([json_object(result)]))
    answer = described_answer(result)
    _statements(answer.other, syntax)  # a fault in them is this document's
    return Piece(_statements(answer.own, syntax), Identity.of(answer), answer.other)


class Joiner:
    """Writes what `write_documents` would, except that in NIF a table stays in its place."""

    def __init__(
        self, output_format: str | Rendering, write: Callable[[bytes], None], claims: Claims, *, begun: bool
    ) -> None:
        self._format, self._write, self._claims, self._begun = output_format, write, claims, begun
        self._syntax = None if callable(output_format) else NIF_SYNTAXES.get(output_format)
        self._frame = _frame(self._syntax) if self._syntax else _Frame()
        if isinstance(output_format, str) and output_format in DELIMITED_FORMATS:
            self._frame = _Frame(delimited([HEADINGS], output_format))

    def add(self, piece: Piece) -> None:
        data, identity, other = piece
        if identity is None or other is None or self._syntax is None:
            self._append(data)
            return
        is_new, clashes = self._claims.claim(identity)
        if clashes:
            quads = parse(self._frame.head + data + self._frame.tail, self._syntax)
            own, other = set_apart(identity, [quad.triple for quad in quads], other)
            data = _statements(own, self._syntax)
        if is_new:
            self._append(data)
        self._append(_statements(self._claims.unwritten(other), self._syntax))

    def add_table(self, table: LinkedTable, progress: Progress) -> None:
        if callable(self._format):
            self._append(self._format(table))
        elif self._format in DELIMITED_FORMATS:
            raise InputError(f"{table.table.place}: a table is not written among mentions. Use write_tables.")
        elif self._syntax is None:
            cells = iter(cell_objects(table))
            while data := _lines(islice(cells, _CELLS_AT_ONCE)):
                self._append(data)
        elif self._claims.is_first(table_node(table.table).value):
            for graph in table_descriptions(table, progress):
                self._append(_statements(graph, self._syntax))

    def finish(self) -> None:
        empty = _serialised([], self._syntax) if self._syntax else self._frame.head
        self._write(self._frame.tail if self._begun else empty)

    def _append(self, data: bytes) -> None:
        if data:
            self._write(self._frame.separator if self._begun else self._frame.head)
            self._write(data)
            self._begun = True


def _lines(objects: Iterable[dict[str, object]]) -> bytes:
    write_objects(objects, out := io.BytesIO())
    return out.getvalue()


def _serialised(graphs: list[Descriptions], syntax: RdfFormat) -> bytes:
    write_descriptions(graphs, syntax, out := io.BytesIO())
    return out.getvalue()


def _statements(graph: Descriptions, syntax: RdfFormat) -> bytes:
    """The triples without what a file has only once."""
    if not graph:
        return b""
    head, _, tail = _frame(syntax)
    return _serialised([graph], syntax).removeprefix(head).removesuffix(tail)


@cache
def _frame(syntax: RdfFormat) -> _Frame:
    if syntax == RdfFormat.JSON_LD:
        return _Frame(b"[", b",", b"]")
    head, tail, _ = _serialised([{}], syntax).partition(b"\n</rdf:RDF>")
    return _Frame(head, b"", tail)
