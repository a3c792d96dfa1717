"""Guessing the edges to hubs that a damaged KB has lost, such as a gene's species or a town's state.

Publishers mint IRIs in batches, so entities with neighbouring IRIs tend to share their hubs. The guesses
are evidence for the ranker only: the store, the relations and the walks keep to what the KB states.
"""

from dataclasses import replace

import numpy as np

from linker.index.arrays import LOW, Bools, Ints, Tally, among, distinct, offsets_of
from linker.index.entities import Entities
from linker.index.ragged import Ragged

_LEAST_DEGREE_OF_A_HUB = 100
_HUBS_OF_AN_ENTITY = 6
_BATCH_REACH = 6
"""How many entities vote on each side."""
_LEAST_VOTES = 4
_MOST_VOTES_OF_A_STRAY = 1
_LEAST_INFORMEDNESS = 0.5
"""By how much a hub must be expected more often of its members than of others."""
_MOST_OVERLAP_OF_RIVALS = 0.25
"""As a share of the smaller hub. Two species are rivals; a state and its country are not."""
_LEAST_SHARE_OF_GAPS = 0.02
"""Of all edges. Every KB has a few, and those are more likely to be meant."""


def with_gaps_filled(entities: Entities) -> Entities:
    """Return the entities themselves, unless many of them lack the hub of their batch.

    Throughout, a membership is place << 32 | hub, where the place is an entity's in the order of IRIs.
    """
    graph = entities.graph
    # By length first, which puts numbers in their order.
    order = np.array([entity for *_, entity in sorted((len(i), i, n) for i, n in entities.iris.items())])
    stated = _hubs(graph, order)
    members, votes = np.bincount(stated.values, minlength=len(graph)), _votes(stated)
    expected, is_stated = _expected(stated, members, votes)
    hubs = expected & LOW

    owners, others = stated.gather(expected >> 32)
    held = expected[owners] >> 32 << 32 | others
    is_rival = _are_rivals(stated, members, hubs[owners], others)
    is_gap = ~is_stated & (np.bincount(owners, is_rival, len(expected)) == 0)
    if is_gap.sum() <= _LEAST_SHARE_OF_GAPS * len(graph.values) / 2:
        return entities
    # A rival that the batch does not share is a stray: an error, where a hub has more gaps than strays.
    is_disputed = np.bincount(owners, is_rival & (votes[held] > _MOST_VOTES_OF_A_STRAY), len(expected)) > 0
    has_stray = ~is_stated & ~is_gap & ~is_disputed
    gaps, strays = (np.bincount(hubs[part], minlength=len(graph)) for part in (is_gap, has_stray))
    overrules = ~is_disputed & (gaps > strays)[hubs]
    guessed, dropped = (
        _edges(m, order) for m in (expected[is_gap | overrules], held[is_rival & overrules[owners]])
    )

    edges = graph.owners().astype(np.int64) << 32 | graph.values
    edges = distinct(np.concatenate([edges[~among(dropped, edges)], guessed]))
    degrees = np.bincount(edges >> 32, minlength=len(graph))
    return replace(entities, graph=Ragged.of_pairs(edges >> 32, edges & LOW, len(graph), degrees))


def _hubs(graph: Ragged, order: Ints) -> Ragged:
    places, hubs = graph.gather(order, _HUBS_OF_AN_ENTITY)
    is_hub = graph.lengths(hubs) >= graph.lengths(order[places]).clip(min=_LEAST_DEGREE_OF_A_HUB)
    return Ragged(
        offsets_of(np.bincount(places[is_hub], minlength=len(order))), hubs[is_hub].astype(np.int64)
    )


def _votes(stated: Ragged) -> Tally:
    """Return for each membership how many entities near its place have its hub."""
    near = stated.owners()[:, None] + np.r_[-_BATCH_REACH:0, 1 : _BATCH_REACH + 1]
    codes = (near << 32 | stated.values[:, None])[(near >= 0) & (near < len(stated))]
    return Tally.of(codes, np.ones(len(codes)))


def _expected(stated: Ragged, members: Ints, votes: Tally) -> tuple[Ints, Bools]:
    """Return the memberships that the votes suggest, in the hubs that they predict; and which are stated."""
    expected = votes.codes[votes.sums >= _LEAST_VOTES]
    is_stated = among(distinct(stated.owners().astype(np.int64) << 32 | stated.values), expected)
    hits, misses = (
        np.bincount(expected[part] & LOW, minlength=len(members)) for part in (is_stated, ~is_stated)
    )
    informedness = hits / members.clip(min=1) - misses / (len(stated) - members).clip(min=1)
    kept = informedness[expected & LOW] >= _LEAST_INFORMEDNESS
    return expected[kept], is_stated[kept]


def _edges(memberships: Ints, order: Ints) -> Ints:
    """Return node << 32 | node, both ways."""
    entities, hubs = order[memberships >> 32], memberships & LOW
    return distinct(np.concatenate([entities << 32 | hubs, hubs << 32 | entities]))


def _are_rivals(stated: Ragged, members: Ints, hubs: Ints, others: Ints) -> Bools:
    entries, partners = stated.gather(stated.owners())
    overlaps = Tally.of(stated.values[entries] << 32 | partners, np.ones(len(entries)))
    rivals: Bools = overlaps[hubs << 32 | others] < _MOST_OVERLAP_OF_RIVALS * np.minimum(
        members[hubs], members[others]
    )
    return rivals
