"""A linker's knowledge base, as people look at it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from kb_store.identifiers import iri_of, is_iri
from linker.browsing.completion import Completion
from linker.browsing.model import Edge, Entity, Term, Usage
from linker.browsing.statements import Statements
from linker.browsing.terms import Terms
from linker.candidates.restriction import allowed_entities
from linker.index.arrays import LOW, Ints, among, spans
from linker.index.index import Index
from linker.index.ragged import Strings
from linker.methods.tables.classes import Classes
from sparql.errors import InputError

RELATED = Term("", "related")
"""The predicate of every edge in a linker of format 1, which kept neither predicates nor directions."""
_NAMES_SHOWN = 12
_RELATED_SHOWN = 4


class KnowledgeBase:
    """Threads may share one. An IRI may be given in any spelling that the linker knows, or as a CURIE."""

    def __init__(self, index: Index, kb_store: Path) -> None:
        self._index, self._entities = index, index.entities
        self.statements = Statements(index, kb_store)
        self.terms = Terms(index.entities, self.statements)
        self._classes = Classes(index.entities)
        self._completion = Completion(index)
        self.of_types = lru_cache(maxsize=16)(lambda types: allowed_entities(index, types, ()))

    def entity(self, iri: str) -> Entity | None:
        number = self._entities.number(iri)
        return None if number is None else self.numbered(number)

    def label(self, iri: str) -> str | None:
        number = self._entities.number(iri)
        return None if number is None else self._entities.labels[number]

    def term(self, iri: str) -> Term:
        """Return a class or a predicate with the KB's label for it, or else one read from its IRI."""
        return self.terms.term(iri)

    def search(self, text: str, *, types: str | Sequence[str] = (), limit: int = 10) -> list[Entity]:
        """Find entities by an IRI, a name, its start, its words or a misspelling. Exact names come first."""
        _check(limit)
        allowed = self.of_types((types,) if isinstance(types, str) else tuple(types)) if types else None
        found = self._completion.entities(text, allowed, limit)
        number = self.identified(text)
        if number is not None and (allowed is None or allowed[number]):
            found = [number, *(other for other in found if other != number)]
        return list(map(self.numbered, found[:limit]))

    def edges(self, iris: Iterable[str]) -> list[Edge]:
        """Return the KB's edges among these entities. Unknown IRIs have none."""
        entities, relations = self._entities, self._index.relations
        numbers = np.array(sorted({n for n in map(entities.number, iris) if n is not None}), np.int64)
        if not len(relations.pairs):
            owners, others = entities.graph.gather(numbers)
            kept = among(numbers, others) & (numbers[owners] < others)
            ends = zip(numbers[owners[kept]].tolist(), others[kept].tolist(), strict=True)
            return [Edge(entities.iri(one), RELATED, entities.iri(other)) for one, other in ends]
        starts = relations.pairs.searchsorted(numbers << 32)
        places = spans(starts, relations.pairs.searchsorted(numbers + 1 << 32) - starts)[1]
        places = places[among(numbers, relations.pairs[places] & LOW)]
        predicates = relations.iris.take(relations.predicates[places])
        return [
            Edge(entities.iri(pair >> 32), self.term(predicate), entities.iri(pair & LOW))
            for pair, predicate in zip(relations.pairs[places].tolist(), predicates, strict=True)
        ]

    def classes(self, limit: int = 20) -> list[Usage]:
        """Return the largest classes. Each counts the entities of its subclasses too."""
        return self._most_used(self._entities.classes, self._classes.sizes, limit)

    def predicates(self, limit: int = 20) -> list[Usage]:
        """Return the predicates with the most edges between entities."""
        return self._most_used(self._index.relations.iris, self._index.relations.sizes, limit)

    def examples(self, limit: int = 10) -> list[Entity]:
        """Return the best known entities."""
        _check(limit)
        return list(map(self.numbered, self._by_prominence[:limit].tolist()))

    def numbered(self, number: int) -> Entity:
        """Return the entity that has this number in the index."""
        entities, federation, types = self._entities, self._index.federation, self._entities.types[number]
        types = types[np.lexsort((-self._classes.depth(types), self._classes.sizes[types]))]
        # An entity's first name is its label.
        names = entities.named.places(np.array([number]), 1 + _NAMES_SHOWN)[1][1:]
        neighbours = entities.graph[number][: 10 * _RELATED_SHOWN]
        return Entity(
            entities.iri(number),
            entities.labels[number],
            entities.descriptions[number],
            tuple(map(self.term, entities.classes.take(types))),
            tuple(entities.names.take(names)),
            federation.kbs[federation.kb_of[number]],
            tuple(federation.twin_iris.take(federation.twins[number])),
            tuple(entities.labels.take(neighbours[neighbours < len(entities)][:_RELATED_SHOWN][::-1])),
            max(len(entities.named[number]) - 1 - _NAMES_SHOWN, 0),
        )

    def identified(self, text: str) -> int | None:
        """Return the number of the entity whose IRI or CURIE a text is. "Paris" is a name, and no id."""
        text = text.strip().removeprefix("<").removesuffix(">")
        is_id = (
            is_iri(text)
            or iri_of(text)
            or (":" in text and text.isprintable() and text in self._entities.iris)
        )
        return self._entities.number(text) if is_id else None

    @cached_property
    def _by_prominence(self) -> Ints:
        return np.argsort(-self._completion.prominence, kind="stable").astype(np.int32)

    def _most_used(self, iris: Strings, counts: Ints, limit: int) -> list[Usage]:
        _check(limit)
        order = np.argsort(-counts, kind="stable")[:limit].tolist()
        return [Usage(self.term(iris[number]), int(counts[number])) for number in order if counts[number]]


def _check(limit: int) -> None:
    if limit < 0:
        raise InputError(f"The limit is {limit}. Use 0 or more.")
