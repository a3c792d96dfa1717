"""Running a profile over a store. IRIs become node numbers, so that the answers stay small."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, cast

from pyoxigraph import BlankNode, Store

from kb_store.profile import NAME_ROLES, Profile, Selection
from kb_store.progress import Progress

_CENSUS = "SELECT ?p (COUNT(*) AS ?n) WHERE { GRAPH ?g { ?s ?p ?o } } GROUP BY ?p"
_SUPERPROPERTIES = """
SELECT ?p ?parent WHERE { ?p <http://www.w3.org/2000/01/rdf-schema#subPropertyOf>+ ?parent } ORDER BY ?parent
"""


@dataclass(slots=True)
class Texts:
    """The literals of one role, as columns."""

    nodes: "array[int]" = field(default_factory=lambda: array("i"))
    values: list[str] = field(default_factory=list)
    languages: "array[int]" = field(default_factory=lambda: array("i"))
    sources: "array[int]" = field(default_factory=lambda: array("i"))


def _numbering() -> defaultdict[Any, int]:
    numbers: defaultdict[Any, int] = defaultdict()
    numbers.default_factory = numbers.__len__
    return numbers


@dataclass(slots=True)
class Facts:
    """What a profile found. A dictionary of numbers lists its keys in the order of their numbers."""

    nodes: dict[str, int] = field(default_factory=_numbering)
    languages: dict[str | None, int] = field(default_factory=_numbering)
    graphs: dict[Any, int] = field(default_factory=_numbering)
    texts: dict[str, Texts] = field(default_factory=lambda: defaultdict(Texts))
    pairs: dict[str, "array[int]"] = field(default_factory=lambda: defaultdict(lambda: array("i")))
    """For each role whose values are IRIs: entity, value, entity, value..."""
    popularity: dict[int, float] = field(default_factory=dict)
    excluded: set[int] = field(default_factory=set)
    named_blank_nodes: int = 0
    predicates: dict[str, int] = field(default_factory=dict)
    """Every predicate of the KB, with its number of triples."""
    roles: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each role, the rows that each predicate or pattern gave."""


def read_facts(store: Store, profile: Profile, progress: Progress) -> Facts:
    progress("Counting predicates")
    facts = Facts()
    census = dict(sorted((predicate.value, int(count.value)) for predicate, count in _rows(store, _CENSUS)))
    facts.predicates = {profile.shorten(predicate): count for predicate, count in census.items()}
    parents = defaultdict(list)
    for predicate, parent in _rows(store, _SUPERPROPERTIES):
        parents[predicate.value].append(parent.value)
    selections = profile.selections(census, parents)
    blank_nodes: dict[str, set[BlankNode]] = defaultdict(set)
    for done, selection in enumerate(selections):
        progress("Reading names, descriptions and relations", done, len(selections))
        rows = _rows(store, selection.query)
        if selection.role in (*NAME_ROLES, "excluded"):
            rows = _without_blank_nodes(rows, blank_nodes[selection.role])
        if count := _read(facts, selection, rows):
            facts.roles[selection.role][selection.name] += count
    named = {node for role in NAME_ROLES for node in blank_nodes[role]}
    facts.named_blank_nodes = len(named - blank_nodes["excluded"])
    return facts


def _without_blank_nodes(rows: Iterable[Any], left_out: set[BlankNode]) -> Iterator[Any]:
    for row in rows:
        if isinstance(entity := row[0], BlankNode):
            left_out.add(entity)
        else:
            yield row


def _rows(store: Store, query: str) -> Iterable[Any]:
    return cast(Iterable[Any], store.query(query, use_default_graph_as_union=True))


def _read(facts: Facts, selection: Selection, rows: Iterable[Any]) -> int:
    nodes, count = facts.nodes, 0
    if selection.role == "excluded":
        found = [nodes[entity.value] for entity, _, _ in rows]
        facts.excluded.update(found)
        return len(found)
    if selection.role == "popularity":
        for entity, value, _ in rows:
            try:
                number = float(value.value)
            except ValueError:  # "about 5,000": no number, and so no row of this role
                continue
            if math.isfinite(number):
                node = nodes[entity.value]
                facts.popularity[node] = max(number, facts.popularity.get(node, 0))
                count += 1
        return count
    if selection.role in (*NAME_ROLES, "description"):
        texts = facts.texts[selection.role]
        for entity, value, source in rows:
            if text := value.value.strip():
                texts.nodes.append(nodes[entity.value])
                texts.values.append(text)
                texts.languages.append(facts.languages[value.language])
                texts.sources.append(facts.graphs[source])
                count += 1
        return count
    pairs = facts.pairs[selection.role]
    for entity, value, _ in rows:
        pairs.append(nodes[entity.value])
        pairs.append(nodes[value.value])
        count += 1
    return count
