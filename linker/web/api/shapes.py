"""The JSON API's requests and replies. They check what comes in, and make the OpenAPI description."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kb_store.versions import Outcome
from linker.browsing.model import Edge, Entity, Usage
from linker.methods.names import METHODS

MOST_DOCUMENTS = 10_000
MOST_RELATED = 500

Offset = Annotated[int, Meta(ge=0, le=1 << 31, description="In code points, from 0. An end is exclusive.")]
Position = Annotated[
    int, Meta(ge=0, le=1 << 31, description="From 0, over all rows or columns of the table.")
]
Key = Annotated[str, Meta(description="What a stored document or table is known by.")]
Limit = Annotated[int, Meta(ge=1, le=1000)]
Syntax = Literal["turtle", "ntriples", "rdfxml", "json-ld"]


class Request(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Refusal(Struct):
    error: str


class Linking(Request, kw_only=True):
    method: Annotated[str, Meta(extra_json_schema={"enum": list(METHODS)})] = "auto"
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    types: list[str] = []
    sources: list[str] = []
    explain: bool = False
    top: Limit = 10
    store: bool = False


class GivenMention(Request):
    start: Offset
    end: Offset
    candidates: list[str] | None = None


class GivenDocument(Request):
    text: str
    id: str | None = None
    mentions: list[GivenMention] | None = None


class LinkText(Linking, kw_only=True):
    """Without `mentions`, they are found."""

    text: str
    id: str | None = None
    mentions: list[GivenMention] | None = None


class LinkBatch(Linking, kw_only=True):
    documents: Annotated[list[GivenDocument], Meta(max_length=MOST_DOCUMENTS)]


class LinkTable(Linking, kw_only=True):
    """`header` is the row of headings, or null. Without `columns`, they are found."""

    rows: list[list[str | int | float | bool | None]]
    name: str = "table"
    header: Position | None = 0
    columns: list[Position | str] | None = None


class LinkFile(Linking, kw_only=True):
    """The ending of `name` tells the format."""

    name: Annotated[str, Meta(min_length=1)]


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


class ListDocuments(Request):
    """The last changed come first. For the next page, give `before` the reply's `next`."""

    before: Annotated[int, Meta(ge=0, le=1 << 53, description="0 starts at the top.")] = 0
    limit: Limit = 50


class Listed(Struct):
    """`title` is a table's name, or the start of a text."""

    key: str
    kind: Literal["text", "table"]
    title: str


class Listing(Struct):
    documents: list[Listed]
    total: int
    next: int | None


class OneDocument(Request):
    key: Key


class ReadDocument(OneDocument):
    """With `explain`, the stored spans are ranked again by today's linker."""

    explain: bool = False


class FetchNif(OneDocument):
    format: Syntax = "turtle"


class Export(Request):
    format: Syntax = "turtle"
    all_versions: bool = False


class Deleted(Struct):
    key: str


class Place(OneDocument):
    """In a text, give `start` and `end`. In a table, give `row` and `column`.

    With `repeats`, it is also wherever the document has the same name with the same link.
    """

    repeats: bool = False
    start: Offset | None = None
    end: Offset | None = None
    row: Position | None = None
    column: Position | None = None


class Correct(Place, kw_only=True):
    """A null `entity` is NIL. The link's own entity confirms it; a span without a link adds a mention."""

    entity: str | None
    text: (
        Annotated[str, Meta(description="The span's text, so that a changed document is noticed.")] | None
    ) = None


class Review(Request):
    limit: Limit = 20


class Doubt(Struct):
    """`before` and `after` are the words around the link. `row` and `column` are null in a text.

    `times` says how often the document has this name with this link.
    """

    key: str
    link: Link
    times: int
    before: str
    after: str
    row: int | None
    column: int | None


class Queue(Struct):
    links: list[Doubt]


class Training(Struct):
    """`step` tells of a run that is going on, and `error` of one that failed."""

    running: bool
    step: str | None
    error: str | None
    corrections: int
    up_to_date: bool


class Search(Request):
    q: Annotated[str, Meta(description="A name, its start, or an IRI.")]
    types: list[str] = []
    limit: Annotated[int, Meta(ge=1, le=100)] = 10


class Entities(Struct):
    entities: list[Entity]


class OneEntity(Request):
    iri: str


class Relate(Request):
    entities: Annotated[list[str], Meta(max_length=MOST_RELATED)]


class Edges(Struct):
    edges: list[Edge]


class Overview(Struct):
    """`kbs` has the number of entities of each. The lists hold the largest, or the best known, first."""

    entities: int
    names: int
    described: int
    edges: int
    triples: int
    kbs: dict[str, int]
    sources: list[str]
    classes: list[Usage]
    predicates: list[Usage]
    examples: list[Entity]
