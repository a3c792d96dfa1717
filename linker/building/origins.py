"""Which sources speak of each node, and which KB it belongs to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kb_store.facts import UNKNOWN_SOURCE, Facts, Rows
from kb_store.profile import NAME_ROLES, Profile
from linker.index.arrays import Bools, Ints
from linker.index.ragged import Ragged
from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Origins:
    """By node number."""

    sources: Ragged
    """Those that name the node or, failing that, those that have facts about it."""
    first_source: Ints
    """The first that labels it or else is among those, with the core sources before the others."""
    is_core: Bools
    """Whether a core source names the node or has facts about it."""
    kbs: list[str]
    """The preferred first."""
    kb_of: Ints
    """The published KB whose IRI the node has, or else its first source."""

    @classmethod
    def of(
        cls,
        stated: Facts,
        facts: Facts,
        source_names: Sequence[str],
        is_optional: Bools,
        profiles: Sequence[Profile],
    ) -> Self:
        """`stated` has the facts as the sources give them, and `facts` has them with redirects followed."""
        size = len(facts.iris)
        naming = _known(Rows.joined([stated.rows[role] for role in NAME_ROLES]))
        is_core, has_source = np.zeros((2, size), bool)
        found = [naming]
        is_core[naming.nodes[~is_optional[naming.sources]]] = has_source[naming.nodes] = True
        stating = _known(Rows.joined([rows[~is_core[rows.nodes]] for rows in stated.rows.values()]))
        found.append(stating[~has_source[stating.nodes] | ~is_optional[stating.sources]])
        is_core[stating.nodes[~is_optional[stating.sources]]] = has_source[stating.nodes] = True
        # A node that is named by its IRI may be no more than the value of some fact.
        unplaced = facts.having(*NAME_ROLES) & ~has_source
        for rows in (stated.rows[role] for role in ("relation", "redirect", "disambiguation")):
            found.append(_known(rows.about(rows.values)[unplaced[rows.values]]))
            is_core[found[-1].nodes[~is_optional[found[-1].sources]]] = True
        rows = Rows.joined(found)
        sources = Ragged.of_pairs(rows.nodes, rows.sources, size, ~is_optional * 1)
        # Only a pattern that binds no ?source leaves a node without one.
        is_core |= unplaced & (sources.lengths() == 0)
        first_source = np.full(size, is_optional.argmin())
        holders, firsts = sources.gather(np.arange(size), 1)
        first_source[holders] = firsts
        labels = _known(stated.rows["label"])
        labels = labels[~is_optional[labels.sources]]
        holders, firsts = Ragged.of_pairs(labels.nodes, labels.sources, size).gather(np.arange(size), 1)
        first_source[holders] = firsts
        return cls(sources, first_source, is_core, *_kbs(facts, source_names, first_source, profiles))

    def preferring(self, names: Sequence[str]) -> Self:
        places = {name.lower(): place for place, name in reversed(list(enumerate(names)))}
        order = np.argsort([places.get(kb.lower(), len(names)) for kb in self.kbs], kind="stable")
        return replace(self, kbs=[self.kbs[kb] for kb in order], kb_of=order.argsort()[self.kb_of])


def check_preferred(names: Sequence[str], kbs: Collection[str]) -> None:
    for name in names:
        if name.lower() not in map(str.lower, kbs):
            raise InputError(f"There is no KB {name!r} to prefer. There are: {', '.join(kbs)}.")


def _known(rows: Rows) -> Rows:
    return rows[rows.sources != UNKNOWN_SOURCE]


def _kbs(
    facts: Facts, source_names: Sequence[str], first_source: Ints, profiles: Sequence[Profile]
) -> tuple[list[str], Ints]:
    """A published KB stands where the first source stands that names some of its entities."""
    names, places = list(source_names), list(map(float, range(len(source_names))))
    kb_of = np.array(list(map(names.index, names)))[first_source]
    has_name = facts.having(*NAME_ROLES) & ~facts.excluded
    for profile in profiles:
        if profile.name and profile.entities:
            own = np.array([iri.startswith(profile.entities) for iri in facts.iris], bool)
            kb_of[own] = len(names)
            names.append(profile.name)
            places.append(first_source[own & has_name].min(initial=len(source_names)) - 0.5)
    order = np.argsort(places, kind="stable")
    return [names[kb] for kb in order], order.argsort()[kb_of]
