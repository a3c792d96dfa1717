"""What each source uses, which profiles it therefore gets, and the queries that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self, cast

from pyoxigraph import NamedNode, Store

from kb_store.layers import Layers
from kb_store.profile import Selection
from kb_store.sources import source_graph

_CENSUS = "SELECT ?g ?p (COUNT(*) AS ?n) WHERE { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g ?p"
_SUPERPROPERTIES = """
SELECT ?p ?parent WHERE { ?p <http://www.w3.org/2000/01/rdf-schema#subPropertyOf>+ ?parent } ORDER BY ?parent
"""
_TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
_SAMPLE = 2000
"""The store orders IRIs by a hash, so the first triples are a fair sample."""


@dataclass(frozen=True, slots=True)
class Survey:
    sources: Sequence[str]
    in_use: Layers
    """The profiles that any source gets."""
    profile_names: dict[str, list[str]]
    """By source."""
    predicates: Counter[str]
    """Each one's number of triples."""
    selections: list[Selection]

    @classmethod
    def of(cls, store: Store, sources: Sequence[str], layers: Layers) -> Self:
        census: dict[NamedNode, dict[str, int]] = defaultdict(dict)
        for graph, predicate, count in select(store, _CENSUS):
            census[graph][predicate.value] = int(count.value)
        parents = defaultdict(list)
        for predicate, parent in select(store, _SUPERPROPERTIES):
            parents[predicate.value].append(parent.value)
        names, selections, used, predicates = {}, [], set[int](), Counter[str]()
        for source in sources:
            graph = source_graph(source)
            own = layers.fitting({*census[graph], *_some_classes(store, graph)}, _some_subjects(store, graph))
            names[source] = [profile.name for profile in own.profiles if profile.name]
            used.update(map(id, own.profiles))
            for predicate, count in sorted(census[graph].items()):
                name, role = layers.shorten(predicate), own.role([predicate, *parents[predicate]])
                predicates[name] += count
                if role != "ignored":
                    selections.append(Selection.of_predicate(role, name, predicate, graph, count))
        in_use = Layers(tuple(profile for profile in layers.profiles if id(profile) in used))
        return cls(sources, in_use, names, predicates, in_use.patterns() + selections)


def select(store: Store, query: str) -> Iterable[Any]:
    return cast(Iterable[Any], store.query(query, use_default_graph_as_union=True))


def _some_classes(store: Store, graph: NamedNode) -> list[str]:
    quads = islice(store.quads_for_pattern(None, _TYPE, None, graph), _SAMPLE)
    return [quad.object.value for quad in quads if isinstance(quad.object, NamedNode)]


def _some_subjects(store: Store, graph: NamedNode) -> list[str]:
    quads = islice(store.quads_for_pattern(None, None, None, graph), _SAMPLE)
    return [quad.subject.value for quad in quads if isinstance(quad.subject, NamedNode)]
