"""A linked document or table as the results journal keeps it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from pyoxigraph import NamedNode

from kb_store.progress import Progress, silent
from linker.documents import spelling as s
from linker.documents import vocabulary as v
from linker.documents.descriptions import Description, from_triples, to_ntriples
from linker.documents.model import Document, Link, LinkedDocument
from linker.documents.naming import key_of, offsets_in
from linker.documents.nif_answer import DescribedAnswer, described_answer
from linker.documents.tables.model import Cell, LinkedTable, Table
from linker.documents.tables.rdf_writing import cell_descriptions, column_triples, table_node

_ANNOTATION_NAMESPACES = (f"<{v.NIF}", f"<{v.ITSRDF}", f"<{v.DOSER}")
_CELLS_PER_PART = 20_000


@dataclass(frozen=True, slots=True)
class StoredForm:
    key: str
    whole: str
    """The key of the first part."""
    context: str
    text: str
    triples: bytes
    """The whole NIF answer as N-Triples, in an order that is the same on every run."""
    own_triples: bytes
    """The part that queries see, which is about the document's own context and strings."""
    links: Sequence[Link]


def stored_parts(result: LinkedTable, progress: Progress = silent) -> Iterator[StoredForm]:
    """A table by blocks of rows, as a row of SQLite holds 1 GB at most.

    The blocks depend on the table alone, so that new links replace all of the old. Its IRI holds a digest
    of its cells, and so stands for the text. Every subject is minted by us. The lines are in the order of
    their cells, which lets one cell be found without parsing the others.
    """
    keys, rows = part_keys(result.table), _rows_per_part(result.table)
    table = NamedNode(keys[0])
    parts: list[list[Cell]] = [[] for _ in keys]
    for cell in sorted(result.cells, key=lambda cell: (cell.row, cell.column)):
        parts[cell.row // rows].append(cell)
    for number, cells in enumerate(parts):
        progress("Storing the table", number, len(parts))
        columns = from_triples(() if number else column_triples(result, table))
        graphs = chain([columns], cell_descriptions(cells, table, result.method))
        triples = b"".join(map(to_ntriples, graphs))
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


def stored_key(document: Document) -> str:
    return document.file_key or key_of(document)


def stored_form(result: LinkedDocument, answer: DescribedAnswer | None = None) -> StoredForm:
    """`answer` saves describing the result again."""
    answer = answer or described_answer(result)
    key = result.document.file_key or answer.key
    own = seen = to_ntriples(answer.own)
    if result.document.nif is not None:
        kept = {node: _about_no_entity(node, about) for node, about in answer.own.items()}
        seen = own if kept == answer.own else to_ntriples(kept)
    return StoredForm(
        key=key,
        whole=key,
        context=s.value_of(answer.context),
        text=result.document.text,
        triples=own + to_ntriples(answer.other),
        own_triples=seen,
        links=result.links,
    )


def _about_no_entity(node: str, about: Description) -> Description:
    """A caller can give a span an entity's IRI, so only a node that is plainly a string may say anything."""
    if s.is_blank(node) or offsets_in(s.value_of(node)) is not None:
        return {**about, s.SAME_AS: ()} if s.SAME_AS in about else about
    kept = {predicate: values for predicate, values in about.items() if _is_annotation(predicate)}
    classes = list(filter(_is_annotation, about.get(s.TYPE, ())))
    return {s.TYPE: classes, **kept} if classes else kept


def _is_annotation(term: str) -> bool:
    return term.startswith(_ANNOTATION_NAMESPACES)
