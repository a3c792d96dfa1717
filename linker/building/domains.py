"""Recording each entity's KB and twins, and finding which KBs are about the same things."""

from collections import Counter

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kb_store.identifiers import split_iri
from linker.building.nodes import Nodes
from linker.index.arrays import LOW, Ints, distinct, numbered, offsets_of
from linker.index.entities import Entities
from linker.index.federation import Federation
from linker.index.ragged import Ragged, Strings

_LEAST_CONTACT = 0.2
"""A KB is part of another's domain if this share of its entities are, or have an edge to, entities there."""
_IRIS_SAMPLED = 50


def federation_of(nodes: Nodes, entities: Entities, entity_of: Ints) -> Federation:
    iris, origins = nodes.facts.iris, nodes.origins
    node_of = np.empty(len(entities), np.int64)
    node_of[entity_of[nodes.is_entity]] = nodes.is_entity.nonzero()[0]
    twins = np.array(
        sorted(((entity_of >= 0) & ~nodes.is_entity).nonzero()[0], key=iris.__getitem__), np.int64
    )
    twins = twins[np.lexsort((origins.kb_of[twins], ~nodes.is_named[twins], entity_of[twins]))]
    kbs = distinct(origins.kb_of[(entity_of >= 0) & (nodes.is_named | nodes.is_entity)])
    kb_of = kbs.searchsorted(origins.kb_of[node_of]).astype(np.int32)
    twin_kbs = np.where(nodes.is_named[twins], kbs.searchsorted(origins.kb_of[twins]), -1).astype(np.int32)
    owners, named = entity_of[twins], twin_kbs >= 0
    return Federation(
        Strings.of(origins.kbs[kb] for kb in kbs.tolist()),
        kb_of,
        _domains(entities, kb_of, owners[named], twin_kbs[named], len(kbs)),
        Ragged(
            offsets_of(np.bincount(owners, minlength=len(entities))), np.arange(len(twins), dtype=np.int32)
        ),
        Strings.of(iris[twin] for twin in twins.tolist()),
        twin_kbs,
    )


def _domains(entities: Entities, kb_of: Ints, twinned: Ints, twin_kbs: Ints, count: int) -> Ints:
    if count == 1:
        return np.zeros(1, np.int32)
    ours, theirs = entities.graph.gather(np.arange(len(entities)))
    ours, theirs = ours[theirs < len(entities)], theirs[theirs < len(entities)]
    touches = distinct(np.append(ours << 32 | kb_of[theirs], twinned << 32 | twin_kbs))
    # A merged entity is also one of its twin's KB.
    pairs, places = numbered(
        np.append(
            kb_of[touches >> 32].astype(np.int64) << 32 | touches & LOW,
            twin_kbs.astype(np.int64) << 32 | kb_of[twinned],
        )
    )
    sizes = np.bincount(np.append(kb_of, twin_kbs), minlength=count)
    close = pairs[np.bincount(places) >= _LEAST_CONTACT * sizes[pairs >> 32]]
    ends = (
        np.append(close >> 32, np.arange(count)),
        np.append(close & LOW, _namesakes(entities, kb_of, count)),
    )
    groups = connected_components(coo_array((np.ones(len(ends[0])), ends), (count, count)), directed=False)[1]
    in_order = {group: number for number, group in enumerate(dict.fromkeys(groups.tolist()))}
    return np.array([in_order[group] for group in groups.tolist()], np.int32)


def _namesakes(entities: Entities, kb_of: Ints, count: int) -> list[int]:
    """Return for each KB the first that has its namespace: one KB often comes as several files."""
    members = Ragged.of_pairs(kb_of, np.arange(len(entities)), count)
    first: dict[str, int] = {}
    found = []
    for kb in range(count):
        sample = members[kb][:: len(members[kb]) // _IRIS_SAMPLED + 1].tolist()
        usual = Counter(split_iri(entities.iri(entity))[0] for entity in sample).most_common(1)
        found.append(first.setdefault(usual[0][0], kb) if usual else kb)
    return found
