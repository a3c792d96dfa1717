"""A plain vocabulary in a table, as SKOS."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from pyoxigraph import NamedNode

from kb_store.compression import plain_name
from kb_store.identifiers import iri_of, is_iri, own_iri
from kb_store.readers.files import SourceFile
from kb_store.readers.headings import Column, Role, columns_of, header_score
from kb_store.readers.reading import Rdf, Reading
from kb_store.readers.tables import Table, read_tables
from kb_store.readers.triples import SKOS, TYPE, Triple, as_rdf, iri, literal
from sparql.errors import InputError

_BAR_OR_BREAK = re.compile(r"[|\r\n]")
_SEMICOLON = re.compile(r";(?![^(\[]*[)\]])")  # not that of t(9;22)
_COMMA = re.compile(r"(?<!\d),(?![^(\[]*[)\]])")  # nor that of 1,2-diol
_WORD = re.compile(r"\w+")
_LINKS = {Role.PARENT: f"<{SKOS}broader>", Role.TYPE: TYPE}


@dataclass(slots=True)
class _Concept:
    table: Table
    row: int
    names: dict[str, str] = field(default_factory=dict)
    """The preferred one in each language."""
    description: str = ""


@dataclass(slots=True)
class _Commas:
    """Whether a column of synonyms seems to be lists with commas, which no rule can split with safety."""

    cells: int = 0
    suspects: int = 0
    first: tuple[int, str] = (0, "")
    ruled_out: bool = False

    def note(self, row: int, name: str, cell: str) -> None:
        self.cells += 1
        if _COMMA.search(name) or _BAR_OR_BREAK.search(cell) or _SEMICOLON.search(cell):
            self.ruled_out = True
        elif _COMMA.search(cell) and not {*_WORD.findall(cell.lower())} <= {*_WORD.findall(name.lower())}:
            self.first = self.first if self.suspects else (row, cell)
            self.suspects += 1

    def check(self, table: Table) -> None:
        if not self.ruled_out and self.suspects > max(1, self.cells / 2):
            raise InputError(
                f"{table.place(self.first[0])}: {self.first[1]!r} may be one synonym or several. Separate "
                "synonyms with | or, if the commas belong to the names, head the column 'synonym'."
            )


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
            raise InputError(
                f"{self._file.place}: this table has no header row with a column of names. Head its columns "
                "name, and optionally id, synonyms, description and parent."
            )
        by_name: defaultdict[str, set[str]] = defaultdict(set)
        for node, concept in self._concepts.items():
            if not concept.names:
                place = concept.table.place(concept.row)
                raise InputError(f"{place}: the name is empty. Fill it in, or delete the row.")
            for name in concept.names.values() if self._links else ():
                by_name[name.casefold()].add(node)
        for node, role, cell, table, row in self._links:
            for reference in self._references(cell, by_name):
                if (target := self._target(reference, node, by_name, table.place(row))) != node:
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
        commas = _Commas(ruled_out=len(synonyms) != 1 or not synonyms[0].is_plural)
        for row, cells in table.rows:
            codes = [cells[column.index] for column in ids if cells[column.index]]
            named = [(" ".join(cells[c.index].split()), c.language) for c in names if cells[c.index]]
            if not codes and not named:
                raise InputError(f"{table.place(row)}: the row has neither id nor name. Fill one in.")
            node = self._node(codes[0], table.place(row)) if codes else self._local(named[0][0])
            concept = self._concepts.get(node)
            if concept is None:
                concept = self._concepts[node] = _Concept(table, row)
                yield node, TYPE, f"<{SKOS}Concept>"
            elif (
                concept.table is not table
                and named
                and concept.names.get(named[0][1]) not in (None, named[0][0])
            ):
                raise _clash(table.place(row), concept, "id, but another name", "ids of their own")
            for code in codes:
                if code is codes[0] or code not in self._by_id:
                    self._by_id[code] = node
                if not _absolute(code):
                    yield node, f"<{SKOS}notation>", literal(code)
            for name, language in named:
                kind = "prefLabel" if concept.names.setdefault(language, name) == name else "altLabel"
                yield node, f"<{SKOS}{kind}>", literal(name, language)
            description = next((cells[c.index] for c in details if c.role is Role.DESCRIPTION), "")
            concept.description = concept.description or description
            if not codes and description not in ("", concept.description):
                raise _clash(table.place(row), concept, "name, but another description", "a column of ids")
            if not commas.ruled_out and cells[synonyms[0].index]:
                commas.note(row, named[0][0] if named else "", cells[synonyms[0].index])
            for column in details:
                if cell := cells[column.index]:
                    if column.role in _LINKS:
                        self._links.append((node, column.role, cell, table, row))
                    else:
                        yield from _texts(node, concept, column, cell)
        commas.check(table)

    def _references(self, cell: str, by_name: dict[str, set[str]]) -> Iterator[str]:
        """Commas separate parents only where each piece is known, and the whole is not."""

        def is_known(text: str) -> bool:
            return text in self._by_id or text.casefold() in by_name

        for item in [cell] if is_known(cell) else _items(cell):
            pieces = [] if is_known(item) else [piece.strip() for piece in item.split(",")]
            yield from pieces if pieces and all(is_known(p) or iri_of(p) for p in pieces) else [item]

    def _target(self, reference: str, child: str, by_name: dict[str, set[str]], place: str) -> str:
        if reference in self._by_id:
            return self._by_id[reference]
        namesakes = by_name.get(reference.casefold(), set())
        found = (namesakes - {child}) or namesakes
        if len(found) > 1:
            found = {node for node in found if reference in self._concepts[node].names.values()}
            if len(found) != 1:
                raise InputError(
                    f"{place}: several rows are named {reference!r}. Give the id of the one meant."
                )
        return next(iter(found)) if found else self._node(reference, place)

    def _node(self, identifier: str, place: str) -> str:
        if not (address := _absolute(identifier) or iri_of(identifier)):
            return self._local(identifier)
        try:
            return str(NamedNode(iri(address)[1:-1]))
        except ValueError as error:
            raise InputError(
                f"{place}: {identifier!r} is not a valid IRI ({error}). Mend it there."
            ) from None

    def _local(self, identifier: str) -> str:
        return f"<{own_iri(self._stem, identifier)}>"


def _absolute(identifier: str) -> str | None:
    address = identifier.removeprefix("<").removesuffix(">")
    return address if is_iri(address) else None


def _texts(node: str, concept: _Concept, column: Column, cell: str) -> Iterator[Triple]:
    if column.role is Role.DESCRIPTION:
        yield node, f"<{SKOS}definition>", literal(cell.replace("\r\n", "\n"), column.language)
        return
    for synonym in _items(cell):
        if synonym != concept.names.get(column.language):
            yield node, f"<{SKOS}altLabel>", literal(synonym, column.language)


def _items(cell: str) -> list[str]:
    pieces = _BAR_OR_BREAK.split(cell)
    return [item for piece in (pieces if pieces[1:] else _SEMICOLON.split(cell)) if (item := piece.strip())]


def _clash(place: str, earlier: _Concept, cause: str, mend: str) -> InputError:
    return InputError(
        f"{place}: {earlier.table.place(earlier.row)} has the same {cause}. "
        f"If they are two things, give them {mend}."
    )
