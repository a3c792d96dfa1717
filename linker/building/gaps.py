"""Guessing the edges to hubs that a damaged KB has lost, such as a gene's species or a town's state.

Publishers mint IRIs in batches, so entities with neighbouring IRIs tend to share their hubs. The guesses
are evidence for the ranker only: the store, the relations and the walks keep to what the KB states.
"""

from dataclasses import replace

import numpy as np

from linker.index.arrays import LOW, Bools, Ints, Ragged, Tally, among, distinct, offsets_of
from linker.index.entities import Entities

_LEAST_DEGREE_OF_A_HUB = 100
_HUBS_OF_AN_ENTITY = 6
_BATCH_REACH = 4
"""How many entities vote on each side."""
_LEAST_VOTES = 4
_LEAST_INFORMEDNESS = 0.5
"""By how much a hub must be expected more often of its members than of others."""
_MOST_OVERLAP_OF_RIVALS = 0.25
"""As a share of the smaller hub. Two species are rivals; a state and its country are not."""
_LEAST_SHARE_OF_GAPS = 0.02
"""Of all edges. Every KB has a few, and those are more likely to be meant."""


def with_gaps_filled(entities: Entities) -> Entities:
    """Return the entities themselves, unless many of them lack the hub of their batch."""
    graph, size = entities.graph, len(entities)
    # By length first, which puts numbers in their order.
    order = np.array([entity for *_, entity in sorted((len(i), i, n) for i, n in entities.iris.items())])
    places, hubs = graph.gather(order, _HUBS_OF_AN_ENTITY)
    is_hub = graph.lengths(hubs) >= graph.lengths(order[places]).clip(min=_LEAST_DEGREE_OF_A_HUB)
    places, hubs = places[is_hub].astype(np.int64), hubs[is_hub].astype(np.int64)
    stated = Ragged(offsets_of(np.bincount(places, minlength=size)), hubs)
    members = np.bincount(hubs, minlength=len(graph))

    votes = _votes(places, hubs, size)
    expected = votes.codes[votes.sums >= _LEAST_VOTES]
    is_stated = among(distinct(places << 32 | hubs), expected)
    hits, misses = (
        np.bincount(expected[part] & LOW, minlength=len(graph)) for part in (is_stated, ~is_stated)
    )
    informedness = hits / members.clip(min=1) - misses / (size - members).clip(min=1)
    lacking = expected[~is_stated & (informedness[expected & LOW] >= _LEAST_INFORMEDNESS)]

    owners, others = stated.gather(lacking >> 32)
    is_rival = _are_rivals(stated, members, lacking[owners] & LOW, others)
    is_gap = np.bincount(owners, is_rival, len(lacking)) == 0
    if is_gap.sum() <= _LEAST_SHARE_OF_GAPS * len(graph.values) / 2:
        return entities
    # A rival that nobody else in the batch has is a stray: an error, where a hub has more gaps than strays.
    is_backed = is_rival & (votes[lacking[owners] >> 32 << 32 | others] > 0)
    is_stray = ~is_gap & (np.bincount(owners, is_backed, len(lacking)) == 0)
    gaps, strays = (np.bincount(lacking[part] & LOW, minlength=len(graph)) for part in (is_gap, is_stray))
    guessed = lacking[is_gap | (is_stray & (gaps > strays)[lacking & LOW])]

    ends = np.concatenate([graph.owners(), order[guessed >> 32], guessed & LOW])
    other_ends = np.concatenate([graph.values, guessed & LOW, order[guessed >> 32]])
    degrees = np.bincount(ends, minlength=len(graph))
    return replace(entities, graph=Ragged.of_pairs(ends, other_ends, len(graph), degrees))


def _votes(places: Ints, hubs: Ints, size: int) -> Tally:
    """Return by place << 32 | hub how many entities near that place have the hub."""
    near = places[:, None] + np.r_[-_BATCH_REACH:0, 1 : _BATCH_REACH + 1]
    codes = (near << 32 | hubs[:, None])[(near >= 0) & (near < size)]
    return Tally.of(codes, np.ones(len(codes)))


def _are_rivals(stated: Ragged, members: Ints, hubs: Ints, others: Ints) -> Bools:
    entries, partners = stated.gather(stated.owners())
    overlaps = Tally.of(stated.values[entries] << 32 | partners, np.ones(len(entries)))
    rivals: Bools = overlaps[hubs << 32 | others] < _MOST_OVERLAP_OF_RIVALS * np.minimum(
        members[hubs], members[others]
    )
    return rivals
