"""Federation (thesis 8.2.2): nodes that are stated to be the same become one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from kb_store.facts import Facts, Rows
from kb_store.identifiers import spellings
from kb_store.profile import PAIR_ROLES
from linker.building.origins import Origins
from linker.index.arrays import LOW, Bools, Ints, distinct, numbered, run_starts


def representatives(facts: Facts, origins: Origins, is_named: Bools, is_implied: Bools) -> Ints:
    """Return for each node the one under whose IRI it is answered.

    `is_implied` marks what a corpus names: a wiki's page is the same as a KB's entity for that page.
    """
    stated = facts.rows["identity"]
    pairs = np.array(list(_same_ids(facts, is_named, is_implied)), np.int64).reshape(-1, 2)
    ours, theirs = np.append(stated.nodes, pairs[:, 0]), np.append(stated.values, pairs[:, 1])
    links = distinct(np.append(ours << 32 | theirs, theirs << 32 | ours))
    ours, theirs = links >> 32, links & LOW
    between_named = is_named[ours] & is_named[theirs] & (ours != theirs)
    groups = _joined(ours[between_named], theirs[between_named], origins)
    to_nameless = is_named[ours] & ~is_named[theirs]
    claims = distinct(theirs[to_nameless] << 32 | groups[ours[to_nameless]])
    # An IRI that several entities claim is a shared cross-reference, not an identity.
    claims = claims[np.bincount(claims >> 32)[claims >> 32] == 1]
    groups[claims >> 32] = claims & LOW
    order = np.lexsort((origins.kb_of, ~is_named, ~origins.is_core, facts.excluded, groups))
    leaders = order[run_starts(groups[order])]
    leader_of = np.empty(len(groups), np.int64)
    leader_of[groups[leaders]] = leaders
    return leader_of[groups]


def merged(facts: Facts, leaders: Ints) -> Facts:
    """Move each node's facts to its representative, except names, whose order depends on their owner."""
    rows = dict(facts.rows)
    for role in (*PAIR_ROLES, "description"):
        values = leaders[rows[role].values] if role == "relation" else rows[role].values
        rows[role] = Rows(leaders[rows[role].nodes], values, rows[role].sources)
    popularity = facts.popularity.copy()
    np.maximum.at(popularity, leaders, facts.popularity)
    return replace(facts, rows=rows, popularity=popularity)


def _same_ids(facts: Facts, is_named: Bools, is_implied: Bools) -> Iterator[tuple[int, int]]:
    for implied in is_implied.nonzero()[0].tolist():
        for node in map(facts.nodes.get, spellings(facts.iris[implied])):
            if node is not None and is_named[node] and not is_implied[node]:
                yield implied, node
                break


def _joined(ours: Ints, theirs: Ints, origins: Origins) -> Ints:
    """Return each node's group. Links are given both ways. No group has two nodes of one source or KB."""
    groups = np.arange(len(origins.kb_of))
    # A node that is linked to two of one KB cannot be both, and nothing says which it is.
    _, targets = numbered(ours << 32 | origins.kb_of[theirs])
    unclear = np.bincount(targets)[targets] > 1
    unclear_links = np.append((ours << 32 | theirs)[unclear], (theirs << 32 | ours)[unclear])
    kept = (ours < theirs) & ~np.isin(ours << 32 | theirs, unclear_links)
    ours, theirs = ours[kept], theirs[kept]
    nodes = distinct(np.append(ours, theirs))
    # As bits: a group's KBs and the sources that define its nodes; and all that name any of them.
    columns = (nodes.tolist(), origins.kb_of[nodes].tolist(), origins.first_source[nodes].tolist())
    homes = {node: 1 << kb | 1 << len(origins.kbs) + home for node, kb, home in zip(*columns, strict=True)}
    namers = dict(homes)
    owners, sources = origins.sources.gather(nodes)
    for node, source in zip(nodes[owners].tolist(), sources.tolist(), strict=True):
        namers[node] |= 1 << len(origins.kbs) + source
    sets = DisjointSet(homes)
    for link in zip(ours.tolist(), theirs.tolist(), strict=True):
        one, other = map(sets.__getitem__, link)
        if not (homes[one] & namers[other] or homes[other] & namers[one]):
            sets.merge(one, other)
            homes[sets[one]], namers[sets[one]] = homes[one] | homes[other], namers[one] | namers[other]
    groups[nodes] = [sets[node] for node in homes]
    return groups
