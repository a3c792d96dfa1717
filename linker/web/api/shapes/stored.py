"""What the routes for stored documents take and give."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from linker.web.api.shapes import Limit, Offset, Position, Request
from linker.web.api.shapes.results import Link

Key = Annotated[str, Meta(description="What a stored document or table is known by.")]
Kind = Literal["text", "table"]
Syntax = Literal["turtle", "ntriples", "rdfxml", "json-ld"]


class ListDocuments(Request):
    """The last changed come first. For the next page, give `before` the reply's `next`."""

    before: Annotated[int, Meta(ge=0, le=1 << 53, description="0 starts at the top.")] = 0
    limit: Limit = 50


class Listed(Struct):
    """`title` is a table's name, or the start of a text."""

    key: str
    kind: Kind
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
    With `brief`, the reply has only this one of a table's cells.
    """

    repeats: bool = False
    brief: bool = False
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
