"""Federation (thesis 8.2.2): nodes that are stated to be the same become one."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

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
    pairs = np.array([*_respelt(facts), *_same_ids(facts, is_named, is_implied)], np.int64).reshape(-1, 2)
    same_iri = np.arange(len(facts.iris))
    # An IRI in another spelling is the named node itself, and so may stand for it in a link.
    for ours, theirs in (pairs.T, pairs.T[::-1]):
        kept = is_named[ours] & ~is_named[theirs]
        same_iri[theirs[kept]] = ours[kept]
    ours, theirs = (
        same_iri[np.append(stated.nodes, pairs[:, 0])],
        same_iri[np.append(stated.values, pairs[:, 1])],
    )
    links = distinct(np.append(ours << 32 | theirs, theirs << 32 | ours))
    ours, theirs = links >> 32, links & LOW
    between_named = is_named[ours] & is_named[theirs] & (ours != theirs)
    groups = _joined(ours[between_named], theirs[between_named], origins)
    to_nameless = is_named[ours] & ~is_named[theirs]
    claims = distinct(theirs[to_nameless] << 32 | groups[ours[to_nameless]])
    # An IRI that several entities claim is a shared cross-reference, not an identity.
    claims = claims[np.bincount(claims >> 32)[claims >> 32] == 1]
    groups[claims >> 32] = claims & LOW
    groups = groups[same_iri]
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


def _respelt(facts: Facts) -> Iterator[tuple[int, int]]:
    """KBs differ in what they percent-encode: YAGO3's links to DBpedia do not encode as DBpedia does."""
    first_spelling: dict[str, int] = {}
    for node, iri in enumerate(facts.iris):
        if "%" in iri:
            plain = unquote(iri)
            if (other := facts.nodes.get(plain, first_spelling.setdefault(plain, node))) != node:
                yield node, other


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
    homes = {node: 1 << kb for node, kb in zip(nodes.tolist(), origins.kb_of[nodes].tolist(), strict=True)}
    owners, sources = origins.sources.gather(nodes)
    for node, source in zip(nodes[owners].tolist(), sources.tolist(), strict=True):
        homes[node] |= 1 << len(origins.kbs) + source
    parents: dict[int, int] = {}

    def root(node: int) -> int:
        while node in parents:
            node = parents[node]
        return node

    for one, other in zip(map(root, ours.tolist()), map(root, theirs.tolist()), strict=True):
        if not homes[one] & homes[other]:
            parents[other] = one
            homes[one] |= homes[other]
    groups[list(parents)] = list(map(root, parents))
    return groups
