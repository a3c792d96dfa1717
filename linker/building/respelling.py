"""Dumps differ in what they percent-encode, even within one KB. Such IRIs are one node."""

from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from kb_store.facts import Facts, Rows
from kb_store.profile import NAME_ROLES, PAIR_ROLES
from linker.index.arrays import Ints


def in_one_spelling(facts: Facts) -> tuple[Facts, Ints]:
    """Move all facts to the spelling that has a label. Also return that spelling for each node."""
    variants: dict[str, list[int]] = {}
    for node, iri in enumerate(facts.iris):
        if "%" in iri and (plain := unquote(iri)) != iri:
            variants.setdefault(plain, [facts.nodes[plain]] if plain in facts.nodes else []).append(node)
    usual, labelled, named = np.arange(len(facts.iris)), facts.having("label"), facts.having(*NAME_ROLES)
    several = [nodes for nodes in variants.values() if len(nodes) > 1]
    for nodes in several:
        usual[nodes] = max(nodes, key=lambda node: (labelled[node], named[node], facts.iris[node]))
    if not several:
        return facts, usual
    rows = {
        role: Rows(usual[rows.nodes], usual[rows.values] if role in PAIR_ROLES else rows.values, rows.sources)
        for role, rows in facts.rows.items()
    }
    rows["anchor"] = facts.rows["anchor"]  # their counts go by the IRI as it is stated
    popularity, excluded = facts.popularity.copy(), facts.excluded.copy()
    np.maximum.at(popularity, usual, facts.popularity)
    excluded[usual[facts.excluded]] = True
    excluded[usual != np.arange(len(usual))] = True
    return replace(facts, rows=rows, popularity=popularity, excluded=excluded), usual
