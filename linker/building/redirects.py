"""Leading redirects, disambiguation pages and replaced terms to what they stand for."""

from dataclasses import replace

import numpy as np

from kb_store.facts import Facts, Rows
from kb_store.profile import NAME_ROLES
from linker.index.arrays import Ints, distinct
from linker.index.ragged import Ragged

_PAGES_IN_A_ROW = 2
"""A disambiguation page may list another. Further on, its name says little about the entity."""


def without_redirects(facts: Facts) -> tuple[Facts, Ints]:
    """Make their names aliases and lead edges past them. Also return the node that each node ends at."""
    size, redirects, pages = len(facts.iris), facts.rows["redirect"], facts.rows["disambiguation"]
    redirects = redirects[redirects.nodes != redirects.values]
    # What was replaced by several things is like a disambiguation page: it stands for none of them alone.
    is_split = Ragged.of_pairs(redirects.nodes, redirects.values, size).lengths()[redirects.nodes] > 1
    pages, redirects = Rows.joined([pages, redirects[is_split]]), redirects[~is_split]
    ends = _ends(redirects, size)
    senses = Ragged.of_pairs(pages.nodes, ends[pages.values], size)
    is_signpost = np.zeros(size, bool)
    is_signpost[redirects.nodes] = is_signpost[pages.nodes] = True
    if not is_signpost.any():
        return facts, ends

    rows = {role: found[~is_signpost[found.nodes]] for role, found in facts.rows.items()}
    for role in NAME_ROLES:
        moved = facts.rows[role][is_signpost[facts.rows[role].nodes]]
        new_role = "related" if role == "related" else "alias"
        rows[new_role] = Rows.joined([rows[new_role], _passed_on(moved.about(ends[moved.nodes]), senses)])
    rows["anchor"], identities = facts.rows["anchor"], facts.rows["identity"]
    rows["identity"] = Rows(ends[identities.nodes], ends[identities.values], identities.sources)
    for role in ("type", "superclass", "relation"):
        rows[role] = replace(rows[role], values=ends[rows[role].values])
    return replace(facts, rows=rows, excluded=facts.excluded | is_signpost), ends


def _ends(redirects: Rows, size: int) -> Ints:
    """Each round doubles the steps taken. A loop ends somewhere on itself, and so at no entity."""
    ends = np.arange(size)
    ends[redirects.nodes] = redirects.values
    moving = distinct(redirects.nodes)
    for _ in range(len(moving).bit_length()):
        ends[moving] = ends[ends[moving]]
    return ends


def _passed_on(names: Rows, senses: Ragged) -> Rows:
    for _ in range(_PAGES_IN_A_ROW):
        owners, nodes = senses.gather(names.nodes)
        names = Rows.joined([names[senses.lengths(names.nodes) == 0], names[owners].about(nodes)])
    return names
