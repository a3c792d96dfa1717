"""The JSON API's requests and replies. They check what comes in, and make the OpenAPI description."""

from typing import Annotated

from msgspec import Meta, Struct

MOST_NAMES = 1000

Offset = Annotated[int, Meta(ge=0, le=1 << 31, description="In code points, from 0. An end is exclusive.")]
Position = Annotated[
    int, Meta(ge=0, le=1 << 31, description="From 0, over all rows or columns of the table.")
]
Limit = Annotated[int, Meta(ge=1, le=1000)]
Names = Annotated[list[str], Meta(max_length=MOST_NAMES)]


class Request(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Refusal(Struct):
    error: str
