"""What the routes that show the knowledge base take and give."""

from typing import Annotated

from msgspec import Meta, Struct, field

from linker.browsing.model import Edge, Entity, Usage
from linker.web.api.shapes import Names, Request

MOST_RELATED = 500


class Search(Request):
    q: Annotated[str, Meta(description="A name, its start, or an IRI.")]
    types: Names = field(default_factory=list)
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
