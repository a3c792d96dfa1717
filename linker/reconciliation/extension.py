"""Data extension: the values that the KB states for entities."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryResultsFormat, QuerySolutions, parse_query_results

from kb_store.sources import source_graph
from linker.browsing import KnowledgeBase
from linker.reconciliation.deadline import check_time
from linker.reconciliation.literals import XSD
from linker.reconciliation.messages import Column, Extension, Settings
from linker.reconciliation.schema import Schema
from sparql.answer import Answer
from sparql.query import Query

Cell = dict[str, str | int | float]
Run = Callable[[Query], Answer]

SETTINGS = [
    {"name": "limit", "label": "Limit", "type": "number", "default": 0,
     "help_text": "The most values for each entity; 0 gives all"},
    {"name": "language", "label": "Language", "type": "text", "default": "",
     "help_text": "A tag such as en. Texts in other languages are left out"},
]  # fmt: skip
_INTEGERS = re.compile(r"(?i).*(integer|int|long|short|byte)")
# OpenRefine reads an integer as a Java long.
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_REAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_MOMENT = re.compile(
    r"([0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01]))"
    r"(T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?)?(Z|[+-][01][0-9]:[0-5][0-9])?"
)


def extend(extension: Extension, kb: KnowledgeBase, schema: Schema, run: Run) -> dict[str, Any]:
    numbers = {given: kb.identified(given) for given in extension.ids}
    nodes = {
        given: [] if number is None else kb.statements.nodes(number) for given, number in numbers.items()
    }
    predicates = {column.id: schema.predicates(column.id) for column in extension.properties}
    values = _values(set().union(*nodes.values()), set().union(*predicates.values()), run)

    def cells(given: str, column: Column) -> list[Cell]:
        check_time()
        stated = {value for s in nodes[given] for p in predicates[column.id] for value in values[s, p]}
        return _cells(stated, column.settings or Settings(), kb)

    def name(pid: str) -> str:
        return kb.term(predicates[pid][0].value).label if predicates[pid] else pid

    return {
        "meta": [{"id": column.id, "name": name(column.id)} for column in extension.properties],
        "rows": {given: {c.id: cells(given, c) for c in extension.properties} for given in nodes},
    }


def _values(
    subjects: set[NamedNode], predicates: set[NamedNode], run: Run
) -> dict[tuple[object, object], list[object]]:
    """The query holds only IRIs that the KB has. It passes over the graphs of stored documents."""
    values: dict[tuple[object, object], list[object]] = defaultdict(list)
    if not subjects or not predicates:
        return values
    # LATERAL keeps the planner from reading all statements of a predicate.
    text = f"""SELECT DISTINCT ?s ?p ?o {{
        VALUES ?s {{ {" ".join(map(str, subjects))} }}
        VALUES ?p {{ {" ".join(map(str, predicates))} }}
        LATERAL {{ GRAPH ?g {{ ?s ?p ?o }} }}
        FILTER(STRSTARTS(STR(?g), "{source_graph("").value}"))
    }}"""
    solutions = parse_query_results(run(Query(text)).body, QueryResultsFormat.JSON)
    assert isinstance(solutions, QuerySolutions)
    for subject, predicate, value in solutions:
        values[subject, predicate].append(value)
    return values


def _cells(values: Iterable[object], settings: Settings, kb: KnowledgeBase) -> list[Cell]:
    wanted, cells = settings.language.strip().lower(), []
    for value in sorted(values, key=str):
        if isinstance(value, NamedNode):
            cells.append(_of_node(value.value, kb))
        elif isinstance(value, Literal) and (
            not wanted or f"{value.language or wanted}-".startswith(f"{wanted}-")
        ):
            cells.append(_of_literal(value))
    distinct = {tuple(cell.items()): cell for cell in cells}
    return list(distinct.values())[: int(settings.limit or 0) or None]


def _of_node(iri: str, kb: KnowledgeBase) -> Cell:
    if (number := kb.identified(iri)) is None:
        return {"str": kb.terms.stated_label(iri) or iri}
    entity = kb.numbered(number)
    return {"id": entity.iri, "name": entity.label}


def _of_literal(literal: Literal) -> Cell:
    """What its cell could not hold exactly stays text."""
    text, datatype = literal.value, literal.datatype.value.removeprefix(XSD)
    if _INTEGERS.fullmatch(datatype) and _INTEGER.fullmatch(text):
        return {"int": int(text)}
    if datatype in ("decimal", "double", "float") and _REAL.fullmatch(text) and math.isfinite(float(text)):
        return {"float": float(text)}
    if datatype in ("date", "dateTime", "dateTimeStamp") and (moment := _MOMENT.fullmatch(text)):
        return {"date": f"{moment[1]}{moment[2] or 'T00:00:00'}{moment[3] or 'Z'}"}
    return {"str": text}
