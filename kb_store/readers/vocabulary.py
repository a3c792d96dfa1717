"""A plain vocabulary in a table, as SKOS."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from kb_store.compression import plain_name
from kb_store.identifiers import own_iri
from kb_store.readers.cells import (
    FAILED_FORMULAS,
    NO_VALUE,
    NO_VALUE_OR_A_WORD,
    Commas,
    Placeholders,
    as_typed,
    check_unaltered,
    items,
)
from kb_store.readers.files import SourceFile
from kb_store.readers.headings import Column, Role, columns_of, header_score
from kb_store.readers.reading import Rdf, Reading
from kb_store.readers.references import References, absolute, node_of
from kb_store.readers.tables import Table, read_tables
from kb_store.readers.triples import SKOS, TYPE, Triple, as_rdf, literal
from sparql.errors import InputError

_LINKS = {Role.PARENT: f"<{SKOS}broader>", Role.TYPE: TYPE}


@dataclass(slots=True)
class _Concept:
    table: Table
    row: int
    names: dict[str, str] = field(default_factory=dict)
    """The preferred one in each language."""
    description: str = ""


def read(file: SourceFile, reading: Reading) -> Rdf:
    return as_rdf(_Vocabulary(file).triples(reading))


class _Vocabulary:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._stem = quote(plain_name(file.name).stem, safe="")
        self._concepts: dict[str, _Concept] = {}
        self._by_id: dict[str, str] = {}
        self._links: list[tuple[str, Role, str, Table, int]] = []

    def triples(self, reading: Reading) -> Iterator[Triple]:
        has_table = False
        for table in read_tables(self._file, header_score, reading.progress):
            has_table = True
            yield from self._table(table)
        if not has_table and self._file.head.strip():
            or_else = " If it is no table, give it the ending of its format."
            raise InputError(
                f"{self._file.place}: this table has no header row with a column of names. Head its columns "
                "name, and optionally id, synonyms, description and parent, each in a cell of its own."
                + (or_else if self._file.ending == ".txt" else "")
            )
        for concept in self._concepts.values():
            if not concept.names:
                place = concept.table.place(concept.row)
                raise InputError(f"{place}: the name is empty. Fill it in, or delete the row.")
        if self._links:
            names = {node: concept.names for node, concept in self._concepts.items()}
            references = References(self._stem, self._by_id, names)
            for node, role, cell, table, row in self._links:
                for target in references.targets(cell, node, table.place(row)):
                    yield node, _LINKS[role], target

    def _table(self, table: Table) -> Iterator[Triple]:
        columns = sorted(columns_of(table.headings), key=lambda column: column.rank)
        ids, names, synonyms = (
            [c for c in columns if c.role is r] for r in (Role.ID, Role.NAME, Role.SYNONYM)
        )
        if len(ids) > 1 and ids[0].rank == ids[1].rank:
            raise InputError(f"{table.place(table.header_row)}: there are two columns of ids. Rename one.")
        # Beside a name, a label or a title may be anything.
        names = [column for column in names if column.rank == names[0].rank or column.language]
        details = [column for column in columns if column.role not in (Role.ID, Role.NAME)]
        commas = Commas(ruled_out=len(synonyms) != 1 or not synonyms[0].is_plural)
        held = {column.index: Placeholders() for column in details}
        for row, cells in table.rows:
            codes = [as_typed(code) for c in ids if (code := cells[c.index]) and code not in NO_VALUE]
            named = [
                (name, c.language) for c in names if (name := cells[c.index]) and name not in FAILED_FORMULAS
            ]
            for code in codes:
                check_unaltered(code, table, row, is_id=code is codes[0])
            for name, _ in named:
                check_unaltered(name, table, row)
            named = [(" ".join(name.split()), language) for name, language in named]
            node = self._node(codes, named, table, row)
            yield from self._naming(node, codes, named, table, row)
            concept = self._concepts[node]
            description = next((cells[c.index] for c in details if c.role is Role.DESCRIPTION), "")
            concept.description = concept.description or description
            if not codes and description not in ("", concept.description):
                raise _clash(table.place(row), concept, "name, but another description", "a column of ids")
            if not commas.ruled_out and cells[synonyms[0].index]:
                commas.note(row, named[0][0] if named else "", cells[synonyms[0].index])
            for column in details:
                cell = cells[column.index]
                if column.role in _LINKS:
                    self._links += [(node, column.role, as_typed(cell), table, row)] if cell else []
                elif not held[column.index].holds_back(cell, node) and cell and cell not in NO_VALUE:
                    if column.role is Role.SYNONYM:
                        check_unaltered(cell, table, row)
                    yield from _texts(node, concept, column, cell)
        commas.check(table)
        for column in details:
            for node, word in held[column.index].words():
                yield from _texts(node, self._concepts[node], column, word)

    def _node(self, codes: list[str], named: list[tuple[str, str]], table: Table, row: int) -> str:
        if not codes and not named:
            raise InputError(
                f"{table.place(row)}: the row has neither id nor name. Fill one in, or delete it."
            )
        node = (
            node_of(codes[0], self._stem, table.place(row))
            if codes
            else f"<{own_iri(self._stem, named[0][0])}>"
        )
        earlier = self._concepts.get(node)
        if earlier and named and earlier.names.get(named[0][1]) not in (None, named[0][0]):
            may_be_no_id = not NO_VALUE_OR_A_WORD.isdisjoint(codes[:1])
            if earlier.table is not table or may_be_no_id:
                raise _clash(table.place(row), earlier, "id, but another name", "ids of their own")
        return node

    def _naming(
        self, node: str, codes: list[str], named: list[tuple[str, str]], table: Table, row: int
    ) -> Iterator[Triple]:
        if node not in self._concepts:
            self._concepts[node] = _Concept(table, row)
            yield node, TYPE, f"<{SKOS}Concept>"
        for code in codes:
            if code is codes[0] or code not in self._by_id:
                self._by_id[code] = node
            if not absolute(code):
                yield node, f"<{SKOS}notation>", literal(code)
        for name, language in named:
            is_first = self._concepts[node].names.setdefault(language, name) == name
            yield node, f"<{SKOS}{'prefLabel' if is_first else 'altLabel'}>", literal(name, language)


def _texts(node: str, concept: _Concept, column: Column, cell: str) -> Iterator[Triple]:
    if column.role is Role.DESCRIPTION:
        text = cell.replace("\r\n", "\n").replace("\r", "\n")
        yield node, f"<{SKOS}definition>", literal(text, column.language)
        return
    for synonym in items(cell):
        if synonym != concept.names.get(column.language):
            yield node, f"<{SKOS}altLabel>", literal(synonym, column.language)


def _clash(place: str, earlier: _Concept, cause: str, mend: str) -> InputError:
    return InputError(
        f"{place}: {earlier.table.place(earlier.row)} has the same {cause}. "
        f"If they are two things, give them {mend}."
    )
