"""The classes and predicates that clients can ask for."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from pyoxigraph import NamedNode

from kb_store.identifiers import split_iri
from linker.browsing import KnowledgeBase, Term
from linker.browsing.statements import named_nodes
from linker.index.arrays import Ints
from linker.index.index import Index
from linker.index.words import fold
from sparql.errors import InputError

_RDF_TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
_CLASSES_LISTED = 10_000
_SAMPLE = 2000
_SAMPLE_OF_A_TYPE = 300
_STATEMENTS_READ = 500


class Schema:
    """No list of the literals' predicates is kept, and a scan may take minutes, so entities are sampled."""

    def __init__(self, index: Index, kb: KnowledgeBase) -> None:
        self._index, self._kb = index, kb
        self.predicates = lru_cache(maxsize=1024)(self._predicates)
        self.properties_of = lru_cache(maxsize=256)(self._properties_of)

    def types_like(self, prefix: str) -> list[Term]:
        if found := _like(prefix, self._types):
            return found
        is_class = self._kb.statements.having(_RDF_TYPE, node, 1) if (node := _node(prefix)) else False
        return [self._kb.term(prefix)] if is_class else []

    def properties_like(self, prefix: str) -> list[Term]:
        found = _like(prefix, self.properties)
        return found or [self._kb.term(predicate.value) for predicate in self.predicates(prefix)]

    @cached_property
    def properties(self) -> list[Term]:
        """The most used first."""
        sampled = self._used_by(np.arange(len(self._index.entities)), _SAMPLE)
        edges = self._kb.predicates(len(self._index.relations.iris))
        return list(dict.fromkeys([*sampled, *(usage.term for usage in edges)]))

    def _properties_of(self, type_id: str) -> list[Term]:
        if not type_id:
            return self.properties
        try:
            members = self._kb.of_types((type_id,)).nonzero()[0]
        except InputError:  # clients also ask for types of their own, such as the manifest's schema space
            return self.properties
        return self._used_by(members, _SAMPLE_OF_A_TYPE)

    def _predicates(self, pid: str) -> tuple[NamedNode, ...]:
        """Return the KB's predicates that have this IRI, label or last part."""
        if (node := _node(pid)) and self._kb.statements.having(node, None, 1):
            return (node,)
        return tuple(named_nodes(self._by_name.get(_plain(pid), ())))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for term in self.properties:
            for name in {_plain(term.label), _plain(split_iri(term.iri)[1])} - {""}:
                found.setdefault(name, []).append(term.iri)
        return found

    @cached_property
    def _types(self) -> list[Term]:
        return [usage.term for usage in self._kb.classes(_CLASSES_LISTED)]

    def _used_by(self, entities: Ints, size: int) -> list[Term]:
        statements, uses = self._kb.statements, Counter[str]()
        for entity in np.random.default_rng(0).choice(entities, min(size, len(entities)), False).tolist():
            quads = statements.about(statements.nodes(entity), None, _STATEMENTS_READ)
            uses.update({quad.predicate.value for quad in quads})
        return [self._kb.term(iri) for iri in sorted(uses, key=lambda iri: (-uses[iri], iri))]


def _node(iri: str) -> NamedNode | None:
    return next(iter(named_nodes([iri])), None)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _like(prefix: str, terms: Iterable[Term]) -> list[Term]:
    """Return the terms that the text names, then those that it begins, then those that hold it."""
    typed, tiers = _plain(prefix), list[list[Term]](([], [], []))
    for term in terms:
        names = _plain(term.label), _plain(split_iri(term.iri)[1])
        if prefix == term.iri or typed in names:
            tiers[0].append(term)
        elif any(name.startswith(typed) for name in names) or (":" in prefix and term.iri.startswith(prefix)):
            tiers[1].append(term)
        elif any(typed in name for name in names):
            tiers[2].append(term)
    return [term for tier in tiers for term in tier]
