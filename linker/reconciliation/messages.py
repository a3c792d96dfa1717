"""What clients send, and how much of it."""

from collections.abc import Sized
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from kb_store.nesting import check_json
from sparql.errors import InputError, TooLargeError

MOST_QUERIES = 200
MOST_IDS = 1000
MOST_PROPERTIES = 50
MOST_VALUES = 10_000
"""Of all the properties of one batch."""
MOST_VALUES_OF_A_PROPERTY = 1000
MOST_TYPES = 20
MOST_CANDIDATES = 100


class Reference(Struct, frozen=True):
    id: str
    name: str | None = None


Value = str | int | float | bool | Reference


class Property(Struct, frozen=True):
    pid: str = ""
    v: Value | list[Value | None] | None = None

    @property
    def values(self) -> list[Value]:
        """Without the blank ones."""
        given = self.v if isinstance(self.v, list) else [self.v]
        return [value for value in given if value is not None and str(value).strip()]


class Query(Struct, frozen=True):
    query: str | None = None
    type: str | list[str] | None = None
    type_strict: Literal["any", "should", "all"] | None = None
    limit: Annotated[float, Meta(ge=0, multiple_of=1)] | None = None
    properties: list[Property] | None = None

    @property
    def name(self) -> str:
        return " ".join((self.query or "").split())

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(filter(None, self.type if isinstance(self.type, list) else [self.type]))

    @property
    def context(self) -> list[Property]:
        return [given for given in self.properties or () if given.values]


class Settings(Struct, frozen=True):
    limit: Annotated[int, Meta(ge=0)] | Annotated[str, Meta(pattern=r"^[0-9]{0,9}$")] = 0
    """The specification's own example sends this number as a string."""
    language: str = ""


class Column(Struct, frozen=True):
    id: str
    settings: Settings | None = None


class Extension(Struct, frozen=True):
    ids: list[str]
    properties: list[Column]


def read_queries(text: str) -> dict[str, Query]:
    example = '{"q0": {"query": "Paris"}}'
    check_json(text, "The field `queries`")
    batch = _read(text, dict[str, msgspec.Raw], "The field `queries`", example)
    _at_most(MOST_QUERIES, batch, "The batch", "queries")
    queries = {key: _read(raw, Query, f"Query {key!r}", '{"query": "Paris"}') for key, raw in batch.items()}
    for key, query in queries.items():
        _at_most(MOST_TYPES, query.types, f"Query {key!r}", "types")
        _at_most(MOST_PROPERTIES, query.context, f"Query {key!r}", "properties")
        for given in query.context:
            _at_most(MOST_VALUES_OF_A_PROPERTY, given.values, f"A property of query {key!r}", "values")
    values = [value for query in queries.values() for given in query.context for value in given.values]
    _at_most(MOST_VALUES, values, "The batch", "property values")
    return queries


def read_extension(text: str) -> Extension:
    check_json(text, "The field `extend`")
    extension = _read(text, Extension, "The field `extend`", '{"ids": [IRI], "properties": [{"id": IRI}]}')
    _at_most(MOST_IDS, extension.ids, "The field `extend`", "ids")
    _at_most(MOST_PROPERTIES, extension.properties, "The field `extend`", "properties")
    return extension


def _read[Message](text: str | msgspec.Raw, kind: type[Message], place: str, example: str) -> Message:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{place} cannot be read: {error}. Send JSON such as {example}.") from None


def _at_most(limit: int, things: Sized, place: str, noun: str) -> None:
    if len(things) > limit:
        raise TooLargeError(f"{place} has {len(things):,} {noun}. Send at most {limit:,} at a time.")
