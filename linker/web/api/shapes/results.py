"""Linked documents and tables, fresh or stored."""

from msgspec import Struct

from kb_store.versions import Outcome


class Candidate(Struct):
    entity: str
    label: str
    confidence: float
    evidence: dict[str, float]


class Link(Struct):
    """`entity` is null for NIL. `ranking` is null unless `explain` was asked for."""

    start: int
    end: int
    text: str
    entity: str | None
    label: str | None
    confidence: float
    corrected: bool
    ranking: list[Candidate] | None


class Cell(Link):
    row: int
    column: int


class Document(Struct):
    """`key` is null unless it is stored; `storage` says what storing did just now."""

    id: str | None
    text: str
    mentions: list[Link]
    key: str | None
    storage: Outcome | None


class Column(Struct):
    column: int
    heading: str
    type: str | None
    share: float


class Relation(Struct):
    subject: int
    object: int
    predicate: str
    share: float


class Table(Struct):
    """Only the linked cells of a table are stored, so one that is read back has no `rows` or `relations`."""

    name: str
    sheet: str | None
    header: int | None
    rows: list[list[str]]
    cells: list[Cell]
    columns: list[Column]
    relations: list[Relation]
    key: str | None
    storage: Outcome | None


class Results(Struct):
    documents: list[Document]
    tables: list[Table]
