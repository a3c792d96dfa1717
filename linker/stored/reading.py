"""From stored NIF back to texts and their links."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from kb_store.versions import Version
from linker.documents import spelling as s
from linker.documents import vocabulary as v
from linker.documents.descriptions import Description, Descriptions, from_ntriples
from linker.documents.model import Document, Mention
from linker.documents.naming import ANNOTATOR_NAMESPACE, USER, annotator_node
from linker.documents.nif_reading import read_nif
from linker.documents.tables.model import Column
from linker.documents.tables.rdf_writing import TABLE_NAMESPACE
from linker.stored.model import StoredLink, StoredText

_USER = annotator_node(USER).value
_CELL_SUBJECT = re.compile(rb"<[^#>]*#cell=([0-9]+),([0-9]+)&")
_NO_CELL = (-1, -1)
_BLOCK_BYTES = 1 << 18


def is_table(version: Version) -> bool:
    return version.context == version.whole and version.whole.startswith(TABLE_NAMESPACE)


def has_corrected_links(version: Version) -> bool:
    return f"<{_USER}>".encode() in version.own_triples and not is_table(version)


def title_of(version: Version) -> str:
    """Return a table's name, or the text."""
    data, opening = (
        version.own_triples,
        f"<{version.context}> {v.TABLE_NAME if is_table(version) else s.IS_STRING} ",
    )
    # Inside a literal the quote that ends this would be escaped.
    if (found := data.find(f'{opening}"'.encode())) < 0:
        return ""
    return s.value_of(data[found : data.index(b" .\n", found)].decode().removeprefix(opening))


def lines_of_cell(data: bytes, cell: tuple[int, int]) -> slice:
    """Where a part of a table has a cell's triples. They lie together, by row and then by column."""
    (row, column), cell_at = cell, partial(_cell_at, data)
    start, stop = (bisect_left(range(len(data)), (row, column + step), key=cell_at) for step in (0, 1))
    return slice(start, stop) if min(cell) >= 0 else slice(0, 0)


def cells_reading(data: bytes, text: str) -> Iterator[tuple[tuple[int, int], bytes]]:
    """Yield the cells of a table's part that have this text, each with its triples. Nothing is parsed."""
    for found in re.finditer(re.escape(f"{s.IS_STRING} {s.literal(text)} .\n".encode()), data):
        cell = _cell_at(data, found.start())
        yield cell, data[lines_of_cell(data, cell)]


def _cell_at(data: bytes, offset: int) -> tuple[int, int]:
    found = _CELL_SUBJECT.match(data, data.rfind(b"\n", 0, offset) + 1)
    return (int(found[1]) - 1, int(found[2]) - 1) if found else _NO_CELL


def documents_in(graph: Descriptions) -> list[Document]:
    """A part of a table may have no cell."""
    has_text = any(s.IS_STRING in about for about in graph.values())
    return read_nif(graph, "a stored document") if has_text else []


def texts_in(version: Version, data: bytes) -> Iterator[StoredText]:
    """`data` is the version's own triples with the corrections in place, or those of some of its cells."""
    in_table = is_table(version)
    for block in _blocks_of_cells(data) if in_table else [data]:
        yield from (_text_of(document, in_table) for document in documents_in(from_ntriples(block)))


def _blocks_of_cells(data: bytes) -> Iterator[bytes]:
    """Parsed, a whole part would take several times its size."""
    start = 0
    while start < len(data):
        found = _CELL_SUBJECT.match(data, data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data))
        stop = lines_of_cell(data, (int(found[1]) - 1, int(found[2]) - 1)).stop if found else len(data)
        yield data[start:stop]
        start = stop


def _text_of(document: Document, in_table: bool) -> StoredText:
    assert document.nif is not None
    graph, context = document.nif.own, document.nif.context
    links = tuple(
        _link(document.text, mention, graph[str(mention.nif_node)])
        for mention in document.mentions or ()
        if mention.nif_node is not None and mention.entities is not None
    )
    row, column = (_number(graph[str(context)], term) for term in (s.ROW, s.COLUMN))
    cell = (int(row), int(column)) if in_table and row is not None and column is not None else None
    return StoredText(context.value, document.text, links, cell)


def columns_in(data: bytes) -> Iterator[Column]:
    """Their triples come before those of the first cell."""
    for about in from_ntriples(data[: lines_of_cell(data, (0, 0)).start]).values():
        if str(v.COLUMN_CLASS) in about.get(s.TYPE, ()):
            heading, kind = (
                next(map(s.value_of, about.get(str(predicate), ())), None)
                for predicate in (v.TITLE, v.COLUMN_TYPE)
            )
            number, share = _number(about, s.COLUMN), _number(about, str(v.SHARE))
            yield Column(int(number or 0), heading or "", kind, share or 0.0)


def _link(text: str, mention: Mention, description: Description) -> StoredLink:
    named = map(s.value_of, filter(s.is_iri, description.get(s.TA_ANNOTATORS_REF, ())))
    annotator = next((iri for iri in named if iri.startswith(ANNOTATOR_NAMESPACE)), None)
    entity = mention.entities[0] if mention.entities else None
    if entity is None:
        confidence = _number(description, s.REJECTED_CONFIDENCE) or 0.0
    else:
        stated = _number(description, s.TA_IDENT_CONF, s.TA_CONFIDENCE) if annotator else None
        confidence = 1.0 if stated is None else stated
    surface = text[mention.start : mention.end]
    return StoredLink(mention.start, mention.end, surface, entity, confidence, annotator, annotator == _USER)


def _number(description: Description, *predicates: str) -> float | None:
    """Return the first one stated. A caller's NIF may hold anything in its place."""
    for predicate in predicates:
        for term in description.get(predicate, ()):
            try:
                if s.is_literal(term) and 0 <= (number := float(s.value_of(term))) < 1e18:
                    return number
            except ValueError:
                continue
    return None
