"""Which nodes of a KB may be linked to."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kb_store.facts import Facts
from linker.index.arrays import Bools, Ints, Ragged, distinct
from sparql.errors import InputError

_PREDICATES_LISTED = 15
_UNIVERSAL_CLASSES = ("http://www.w3.org/2002/07/owl#Thing", "http://www.w3.org/2000/01/rdf-schema#Resource")


@dataclass(frozen=True, slots=True)
class Targets:
    """By node number."""

    is_entity: Bools
    is_type: Bools
    """The classes of named nodes, and their ancestors."""
    is_schema: Bools
    """The types that have a name and yet are no entities."""


def find_targets(facts: Facts) -> Targets:
    """An entity is a node with a name that is neither excluded nor a class of the KB's schema."""
    has_name = named_by(facts, "label") | named_by(facts, "alias") | named_by(facts, "title")
    has_name[list(facts.excluded)] = False
    typed = pairs_of(facts, "type")
    typed = typed[has_name[typed[:, 0]]]
    is_type = _with_superclasses(typed[:, 1], pairs_of(facts, "superclass"), len(has_name))
    is_declared = np.bincount(pairs_of(facts, "class")[:, 0], minlength=len(has_name)) > 0
    is_schema = has_name & is_type & is_declared
    if is_schema.any():
        is_schema &= _outnumbered_by_instances(facts, typed, is_declared)
    is_entity = has_name & ~is_schema
    if not is_entity.any():
        raise InputError(f"There is nothing to link to. {_why_no_entities(facts)}")
    return Targets(is_entity, is_type, is_schema)


def pairs_of(facts: Facts, role: str) -> Ints:
    return np.array(facts.pairs[role], np.int64).reshape(-1, 2)


def named_by(facts: Facts, role: str) -> Bools:
    return np.bincount(np.array(facts.texts[role].nodes, np.int64), minlength=len(facts.nodes)) > 0


def _with_superclasses(classes: Ints, subclass_of: Ints, size: int) -> Bools:
    parents, reached = Ragged.of_pairs(subclass_of[:, 0], subclass_of[:, 1], size), np.zeros(size, bool)
    while len(classes := distinct(classes[~reached[classes]])):
        reached[classes] = True
        classes = parents.gather(classes)[1]
    return reached


def _outnumbered_by_instances(facts: Facts, typed: Ints, is_declared: Bools) -> Bools:
    """Judge each hierarchy apart, since one KB may hold both a schema and an ontology."""
    size, edges = len(is_declared), pairs_of(facts, "superclass")
    universal = [facts.nodes[iri] for iri in _UNIVERSAL_CLASSES if iri in facts.nodes]
    edges = edges[~np.isin(edges[:, 1], universal)]
    graph = coo_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(size, size))
    hierarchy = connected_components(graph, directed=False)[1].astype(np.int64)
    # One class alone shows no proportion, so the declared classes outside any hierarchy form one.
    hierarchy[is_declared & (np.bincount(hierarchy)[hierarchy] == 1)] = size
    memberships = distinct(hierarchy[typed[:, 1]] << 32 | typed[:, 0])
    instances = np.bincount(memberships >> 32, minlength=size + 1)
    outnumbered: Bools = (instances > np.bincount(hierarchy, minlength=size + 1))[hierarchy]
    return outnumbered


def _why_no_entities(facts: Facts) -> str:
    if count := facts.named_blank_nodes:
        return (
            f"The sources name only blank nodes ({count:,}), and a link needs an IRI. "
            'Give each entity one: in JSON-LD, an "@id".'
        )
    seen = ", ".join(name for name, _ in Counter(facts.predicates).most_common(_PREDICATES_LISTED))
    return (
        "The sources hold no entity with a name. "
        + (f"Their predicates are: {seen}. " if seen else "They hold no triples. ")
        + "Give each entity an IRI and an rdfs:label, or say which predicate holds the names with --label."
    )
