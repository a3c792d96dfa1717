"""Which nodes of a KB may be linked to."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kb_store.facts import Facts, Rows
from kb_store.profile import NAME_ROLES, Profile
from linker.index.arrays import Bools, Ints, distinct
from linker.index.ragged import Ragged
from sparql.errors import InputError

_PREDICATES_LISTED = 15
_UNIVERSAL_CLASSES = ("http://www.w3.org/2002/07/owl#Thing", "http://www.w3.org/2000/01/rdf-schema#Resource")


def named_nodes(facts: Facts, predicates: Counter[str]) -> tuple[Bools, Bools]:
    """Of the nodes that have a name and are not excluded, return the entities, and the schema's classes."""
    has_name = facts.having(*NAME_ROLES) & ~facts.excluded
    is_declared = facts.having("class")
    is_schema = has_name & types_of(facts, has_name) & is_declared
    if is_schema.any():
        typed = facts.rows["type"]
        is_schema &= _outnumbered_by_instances(facts, typed[has_name[typed.nodes]], is_declared)
    if not (has_name & ~is_schema).any():
        raise InputError(f"There is nothing to link to. {_why_no_entities(facts, predicates)}")
    return has_name & ~is_schema, is_schema


def types_of(facts: Facts, instances: Bools) -> Bools:
    """Return the classes of these nodes, and their ancestors."""
    typed, subclasses = facts.rows["type"], facts.rows["superclass"]
    return _reached(typed.values[instances[typed.nodes]], subclasses.nodes, subclasses.values, len(instances))


def without_common_things(facts: Facts, is_entity: Bools, profiles: Sequence[Profile]) -> Bools:
    """In each KB whose profile says what a named entity is, keep only those (thesis table 6.2)."""
    if not (profiles := [profile for profile in profiles if profile.named_entities]):
        raise InputError(
            "No profile of these sources says which classes are named entities. "
            "Build with --all-entities, or list them in a --profile."
        )
    typed, subclasses, kept = facts.rows["type"], facts.rows["superclass"], is_entity.copy()
    tops = [facts.nodes[iri] for profile in profiles for iri in profile.named_entities if iri in facts.nodes]
    is_wanted = _reached(np.array(tops, np.int64), subclasses.values, subclasses.nodes, len(kept))
    restricted = tuple(start for profile in profiles for start in profile.entities or ("",))
    kept &= ~np.array([iri.startswith(restricted) for iri in facts.iris])
    members = typed.nodes[is_wanted[typed.values]]
    if not is_entity[members].any():
        raise InputError(
            "No entity is of a class of named entities. Add the KB's files of types and of their "
            "hierarchy, or build with --all-entities."
        )
    kept[members] = is_entity[members]
    return kept


def _reached(starts: Ints, tails: Ints, heads: Ints, size: int) -> Bools:
    steps, reached = Ragged.of_pairs(tails, heads, size), np.zeros(size, bool)
    while len(starts := distinct(starts[~reached[starts]])):
        reached[starts] = True
        starts = steps.gather(starts)[1]
    return reached


def _outnumbered_by_instances(facts: Facts, typed: Rows, is_declared: Bools) -> Bools:
    """Judge each hierarchy apart, since one KB may hold both a schema and an ontology."""
    size, edges = len(is_declared), facts.rows["superclass"]
    universal = [facts.nodes[iri] for iri in _UNIVERSAL_CLASSES if iri in facts.nodes]
    edges = edges[~np.isin(edges.values, universal)]
    graph = coo_array((np.ones(len(edges)), (edges.nodes, edges.values)), shape=(size, size))
    hierarchy = connected_components(graph, directed=False)[1].astype(np.int64)
    # One class alone shows no proportion, so the declared classes outside any hierarchy form one.
    hierarchy[is_declared & (np.bincount(hierarchy)[hierarchy] == 1)] = size
    memberships = distinct(hierarchy[typed.values] << 32 | typed.nodes)
    instances = np.bincount(memberships >> 32, minlength=size + 1)
    outnumbered: Bools = (instances > np.bincount(hierarchy, minlength=size + 1))[hierarchy]
    return outnumbered


def _why_no_entities(facts: Facts, predicates: Counter[str]) -> str:
    if count := facts.named_blank_nodes:
        return (
            f"The sources name only blank nodes ({count:,}), and a link needs an IRI. "
            'Give each entity one: in JSON-LD, an "@id".'
        )
    seen = ", ".join(name for name, _ in predicates.most_common(_PREDICATES_LISTED))
    return (
        "The sources hold no entity with a name. "
        + (f"Their predicates are: {seen}. " if seen else "They hold no triples. ")
        + "Give each entity an IRI and an rdfs:label, or say which predicate holds the names with --label."
    )
