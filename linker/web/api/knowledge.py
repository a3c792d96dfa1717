"""The routes that show the knowledge base."""

from collections.abc import Callable

from linker.api import Linker
from linker.browsing.model import Entity
from linker.web.api.operations import Operations
from linker.web.api.shapes import knowledge as shapes
from sparql.errors import NotFoundError

_TERMS_SHOWN = 50
_EXAMPLES = 12


def add_knowledge(operations: Operations, current_linker: Callable[[], Linker]) -> None:
    @operations.route("GET", "/kb")
    def overview() -> shapes.Overview:
        """Tell what the knowledge base holds."""
        linker = current_linker()
        summary, kb = linker.summary, linker.kb
        return shapes.Overview(
            entities=summary.entities,
            names=summary.names,
            described=summary.described,
            edges=summary.edges,
            triples=summary.triples,
            kbs=summary.kbs,
            sources=[
                name for name, change in summary.inputs.get("sources", {}).items() if change != "removed"
            ],
            classes=kb.classes(_TERMS_SHOWN),
            predicates=kb.predicates(_TERMS_SHOWN),
            examples=kb.examples(_EXAMPLES),
        )

    @operations.route("GET", "/entities")
    def search_entities(asked: shapes.Search) -> shapes.Entities:
        """Search for entities."""
        return shapes.Entities(current_linker().kb.search(asked.q, types=asked.types, limit=asked.limit))

    @operations.route("GET", "/entity")
    def read_entity(asked: shapes.OneEntity) -> Entity:
        """Describe an entity."""
        if entity := current_linker().kb.entity(asked.iri):
            return entity
        raise NotFoundError(f"The KB has no entity {asked.iri!r}. Search for it at /api/entities.")

    @operations.route("POST", "/edges")
    def relate(asked: shapes.Relate) -> shapes.Edges:
        """List the knowledge base's edges among some entities."""
        return shapes.Edges(current_linker().kb.edges(asked.entities))
