"""Linked tables as JSON."""

from collections.abc import Iterable, Iterator

from linker.documents.json_writing import with_answer
from linker.documents.tables.model import Cell, Column, LinkedTable, Relation, Table


def cell_objects(result: LinkedTable) -> Iterator[dict[str, object]]:
    """One for each line of JSON Lines. Every line is a cell, so each repeats what holds for its column."""
    name = _name(result.table)
    of_column = {
        column.number: {
            "heading": column.heading,
            "column_type": column.type,
            "column_relations": [
                _relation(each) for each in result.relations if column.number in (each.subject, each.object)
            ],
        }
        for column in result.columns
    }
    return (name | _cell(cell) | of_column[cell.column] for cell in result.cells)


def tables_object(results: Iterable[LinkedTable]) -> dict[str, list[dict[str, object]]]:
    whole: dict[str, list[dict[str, object]]] = {"cells": [], "columns": [], "relations": []}
    for result in results:
        name = _name(result.table)
        whole["cells"] += (name | _cell(cell) for cell in result.cells)
        whole["columns"] += (name | _column(column) for column in result.columns)
        whole["relations"] += (name | _relation(relation) for relation in result.relations)
    return whole


def _column(column: Column) -> dict[str, object]:
    return {
        "column": column.number,
        "heading": column.heading,
        "type": column.type,
        "share": float(column.share),
    }


def _name(table: Table) -> dict[str, object]:
    return {"table": table.name} if table.sheet is None else {"table": table.name, "sheet": table.sheet}


def _cell(cell: Cell) -> dict[str, object]:
    return with_answer({"row": cell.row, "column": cell.column, "text": cell.link.surface}, cell.link)


def _relation(relation: Relation) -> dict[str, object]:
    return {
        "subject": relation.subject,
        "object": relation.object,
        "predicate": relation.predicate,
        "share": float(relation.share),
    }
