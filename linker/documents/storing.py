"""A linked document or table as the results journal keeps it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import BlankNode, NamedNode, Triple

from kb_store.progress import Progress, silent
from linker.documents import vocabulary as v
from linker.documents.model import Link, LinkedDocument
from linker.documents.naming import offsets_in
from linker.documents.nif_answer import nif_answer
from linker.documents.rdf_parsing import subject_of
from linker.documents.tables.model import Cell, LinkedTable, Table
from linker.documents.tables.rdf_writing import cell_triples, column_triples, table_node

_ANNOTATION_NAMESPACES = (v.NIF, v.ITSRDF, v.DOSER)
_CELLS_PER_PART = 20_000


@dataclass(frozen=True, slots=True)
class StoredForm:
    key: str
    whole: str
    """The key of the first part."""
    context: str
    text: str
    triples: list[Triple]
    """The whole NIF answer, in an order that is the same on every run."""
    own_triples: list[Triple]
    """The part that queries see, which is about the document's own context and strings."""
    links: Sequence[Link]


def stored_parts(result: LinkedTable, progress: Progress = silent) -> Iterator[StoredForm]:
    """A table by blocks of rows, as a row of SQLite holds 1 GB at most.

    The blocks depend on the table alone, so that new links replace all of the old. Its IRI holds a digest
    of its cells, and so stands for the text. Every subject is minted by us.
    """
    keys, rows = part_keys(result.table), _rows_per_part(result.table)
    table = NamedNode(keys[0])
    parts: list[list[Cell]] = [[] for _ in keys]
    for cell in result.cells:
        parts[cell.row // rows].append(cell)
    for number, cells in enumerate(parts):
        progress("Storing the table", number, len(parts))
        triples = [] if number else list(column_triples(result, table))
        triples += cell_triples(cells, table, result.method)
        yield StoredForm(
            key=keys[number],
            whole=table.value,
            context=table.value,
            text=table.value,
            triples=triples,
            own_triples=triples,
            links=[cell.link for cell in cells],
        )


def part_keys(table: Table) -> list[str]:
    first, further = table_node(table).value, len(table.rows) // _rows_per_part(table)
    return [first, *(f"{first}#part={number + 2}" for number in range(further))]


def _rows_per_part(table: Table) -> int:
    return max(_CELLS_PER_PART // max(len(table.headings()), 1), 1)


def stored_form(result: LinkedDocument) -> StoredForm:
    answer = nif_answer(result)
    own = sorted(answer.own_triples, key=str)
    return StoredForm(
        key=answer.key,
        whole=answer.key,
        context=answer.context.value,
        text=result.document.text,
        triples=own + sorted(answer.other_triples, key=str),
        own_triples=list(filter(_says_nothing_of_entities, own)),
        links=result.links,
    )


def _says_nothing_of_entities(triple: Triple) -> bool:
    """A caller can give a span an entity's IRI, so only a node that is plainly a string may say anything."""
    term = triple.object if triple.predicate == v.TYPE else triple.predicate
    if isinstance(term, NamedNode) and term.value.startswith(_ANNOTATION_NAMESPACES):
        return True
    subject = subject_of(triple)
    is_string = isinstance(subject, BlankNode) or offsets_in(subject.value) is not None
    return is_string and triple.predicate != v.SAME_AS
