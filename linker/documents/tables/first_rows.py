"""Where a table's looks cannot tell a header from a first row of data, the knowledge base does."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kb_store.readers.triples import OWL, RDFS, SKOS
from linker.documents.model import Link
from linker.documents.tables.arguments import Columns, as_table, chosen_columns
from linker.documents.tables.model import Cell, LinkedTable, Table

_ROWS_TRIED = 20
_SURE_OF_A_PART = 0.8
_SAYING_NOTHING = frozenset({f"{SKOS}Concept", f"{OWL}Class", f"{RDFS}Class", f"{OWL}Thing"})
"""Where all is a concept, so are the headings: "Cancer" is one as much as "Melanoma" below it."""

_Linking = Callable[[Table, list[int] | None], LinkedTable]


def link_given_table(given: Any, columns: Columns | None, link: _Linking) -> LinkedTable:
    """Link what `as_table` takes. `link` is handed a table and the numbers of its columns, if any."""
    table, numbers = (
        (as_table(given), None) if columns is None else chosen_columns([as_table(given)], columns)[0]
    )
    if table.header is not None and table.is_header_a_guess:
        top = replace(table, rows=table.rows[: table.header + _ROWS_TRIED], header=None, title_rows=0)
        if (first := _first_of_data(link(top, None), table.header)) <= table.header:
            table = replace(table, header=None, title_rows=first, is_header_a_guess=False)
    return link(table, numbers)


def _first_of_data(trial: LinkedTable, header: int) -> int:
    """Go up from the supposed header for as long as the rows name what the rows below them do."""
    below: dict[int, list[Link]] = defaultdict(list)
    above: dict[int, list[Cell]] = defaultdict(list)
    for cell in trial:
        if cell.row <= header:
            above[cell.row].append(cell)
        elif cell.link.entity:
            below[cell.column].append(cell.link)
    first = header + 1
    for row in sorted(above, reverse=True):
        fits = [_is_sure(cell.link) and _is_like(cell.link, below[cell.column]) for cell in above[row]]
        if 2 * sum(fits) < len(fits):
            break
        first = row
    return first


def _is_sure(link: Link) -> bool:
    """A heading is often one word of some entity's name, as "Site" is of "Neoplasms by Site"."""
    words = (link.label or "").casefold().split()
    is_a_part = len(words) > 1 and link.surface.strip().casefold() in words
    return link.entity is not None and (not is_a_part or link.confidence >= _SURE_OF_A_PART)


def _is_like(link: Link, others: list[Link]) -> bool:
    classes = set(link.types) - _SAYING_NOTHING
    return any(not classes.isdisjoint(other.types) for other in others)
