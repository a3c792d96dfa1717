"""A linked table as RDF. Each cell is a NIF context that is its own mention."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Triple

from kb_store.progress import Progress, silent
from linker.documents import spelling as s
from linker.documents import vocabulary as v
from linker.documents.descriptions import Descriptions, from_triples
from linker.documents.model import Document, LinkedDocument
from linker.documents.naming import digest, entity_node, escape
from linker.documents.nif_answer import described_answer
from linker.documents.tables.model import Cell, LinkedTable, Table

TABLE_NAMESPACE = "urn:doser:table:"
_CELLS_PER_REPORT = 2000


def table_node(table: Table) -> NamedNode:
    """The digest tells apart tables of one name, without giving away the folders that they are in."""
    content = digest(json.dumps([table.sheet, list(map(list, table.rows))]).encode())
    return NamedNode(f"{TABLE_NAMESPACE}{escape(table.name)}:{content}")


def table_descriptions(result: LinkedTable, progress: Progress = silent) -> Iterator[Descriptions]:
    table = table_node(result.table)
    yield from_triples(column_triples(result, table))
    for done in range(0, len(result.cells), _CELLS_PER_REPORT):
        progress("Writing RDF", done, len(result.cells))
        yield from cell_descriptions(result.cells[done : done + _CELLS_PER_REPORT], table, result.method)


def cell_descriptions(cells: Iterable[Cell], table: NamedNode, method: str) -> Iterator[Descriptions]:
    name = table.value
    for cell in cells:
        text, prefix = cell.link.surface, cell_prefix(name, cell.row, cell.column)
        link = cell.link if cell.link.start == 0 else replace(cell.link, start=0, end=len(text))
        answer = described_answer(LinkedDocument(Document(text, iri_prefix=prefix), (link,), method))
        place = {
            s.TABLE: [f"<{name}>"],
            s.ROW: [f'"{cell.row}"^^{s.INTEGER}'],
            s.COLUMN: [f'"{cell.column}"^^{s.INTEGER}'],
            s.IN_COLUMN: [str(_column_node(table, cell.column))],
        }
        yield {**answer.own, answer.context: {**place, **answer.own[answer.context]}}


def column_triples(result: LinkedTable, table: NamedNode) -> Iterator[Triple]:
    """About the table as a whole, its columns and their relations."""
    yield Triple(table, v.TYPE, v.TABLE_CLASS)
    yield Triple(table, v.TABLE_NAME, Literal(result.table.name))
    if result.table.sheet is not None:
        yield Triple(table, v.SHEET, Literal(result.table.sheet))
    for column in result.columns:
        node = _column_node(table, column.number)
        yield Triple(node, v.TYPE, v.COLUMN_CLASS)
        yield Triple(node, v.TABLE, table)
        yield Triple(node, v.COLUMN, Literal(column.number))
        if column.heading:
            yield Triple(node, v.TITLE, Literal(column.heading))
        if column.type is not None:
            yield Triple(node, v.COLUMN_TYPE, entity_node(column.type))
            yield Triple(node, v.SHARE, Literal(float(column.share)))
    for number, relation in enumerate(result.relations, 1):
        node = NamedNode(f"{table.value}#relation={number}")
        yield Triple(node, v.TYPE, v.RELATION_CLASS)
        yield Triple(node, v.TABLE, table)
        yield Triple(node, v.SUBJECT_COLUMN, _column_node(table, relation.subject))
        yield Triple(node, v.OBJECT_COLUMN, _column_node(table, relation.object))
        yield Triple(node, v.PREDICATE, entity_node(relation.predicate))
        yield Triple(node, v.SHARE, Literal(float(relation.share)))


def cell_prefix(table: str, row: int, column: int) -> str:
    return f"{table}#cell={row + 1},{column + 1}&"


def _column_node(table: NamedNode, column: int) -> NamedNode:
    """The fragments for columns and cells are RFC 7111's, which count from 1."""
    return NamedNode(f"{table.value}#col={column + 1}")
