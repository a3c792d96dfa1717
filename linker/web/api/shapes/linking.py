"""What the routes that link take."""

from typing import Annotated

from msgspec import Meta, field

from linker.methods.names import METHODS
from linker.web.api.shapes import Limit, Names, Offset, Position, Request

MOST_DOCUMENTS = 10_000


class Linking(Request, kw_only=True):
    method: Annotated[str, Meta(extra_json_schema={"enum": list(METHODS)})] = "auto"
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    types: Names = field(default_factory=list)
    sources: Names = field(default_factory=list)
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
