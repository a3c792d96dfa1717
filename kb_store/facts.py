"""Running the profiles' queries over a store."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import Store

from kb_store.numbering import UNKNOWN_SOURCE, Numbering
from kb_store.profile import NAME_ROLES
from kb_store.progress import Progress
from kb_store.survey import Survey, select

__all__ = ["UNKNOWN_SOURCE", "Facts", "Rows", "read_facts"]

Numbers = NDArray[np.integer[Any]]
_STEP = "Reading names, descriptions and relations"


@dataclass(frozen=True, slots=True)
class Rows:
    """The rows of one role, as columns."""

    nodes: Numbers
    values: Numbers
    """Nodes or, in a role whose values are literals, places in `Facts.texts`."""
    sources: Numbers

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*((p.nodes, p.values, p.sources) for p in parts), strict=True)))

    def __getitem__(self, rows: NDArray[Any] | slice) -> Self:
        return type(self)(self.nodes[rows], self.values[rows], self.sources[rows])

    def __len__(self) -> int:
        return len(self.nodes)

    def about(self, nodes: NDArray[Any]) -> Self:
        return replace(self, nodes=nodes)


@dataclass(frozen=True, slots=True)
class Facts:
    """What the profiles found."""

    nodes: dict[str, int]
    iris: list[str]
    rows: dict[str, Rows]
    """By role."""
    relations: dict[str, list[Rows]]
    """By predicate, as each source states them."""
    texts: list[str]
    text_languages: Numbers
    languages: list[str]
    """The first, an empty string, stands for no tag."""
    popularity: NDArray[np.float32]
    """By node, or -1."""
    excluded: NDArray[np.bool_]
    named_blank_nodes: int
    origins: dict[str, Counter[str]]
    """For each role, the rows that each predicate or pattern gave."""

    def having(self, *roles: str) -> NDArray[np.bool_]:
        """Return which nodes have a row in one of the roles."""
        found = np.zeros(len(self.iris), bool)
        for role in roles:
            found[self.rows[role].nodes] = True
        return found


def read_facts(
    store: Store, survey: Survey, optional: Collection[str], languages: Collection[str], progress: Progress
) -> Facts:
    """Unless `languages` is empty, leave out the texts in any other."""
    reading = Numbering(survey.sources, languages)
    done, total = 0, sum(selection.triples for selection in survey.selections)
    for selection in survey.selections:
        progress(_STEP, done, total)
        for count in reading.read(selection, select(store, selection.query)):
            progress(_STEP, done + min(count, selection.triples), total)
        done += selection.triples
    origins, blank_nodes = reading.origins, reading.blank_nodes
    iris = list(reading.nodes)
    excluded, popularity = np.zeros(len(iris), bool), np.full(len(iris), -1, np.float32)
    found = {role: _columns(cells) for role, cells in reading.cells.items()}
    found |= dict(_only_adding(found, [n for n, name in enumerate(survey.sources) if name in optional]))
    excluded[found.pop("excluded").nodes] = True
    for pattern in (pattern for profile in survey.in_use.profiles for pattern in profile.excluded_iris):
        if matching := [node for node, iri in enumerate(iris) if pattern.match(iri)]:
            excluded[matching] = True
            origins["excluded"]["by its IRI"] += len(matching)
    popularity[list(reading.popularity)] = np.clip(list(reading.popularity.values()), 0, 1e30)
    named = {node for role in NAME_ROLES for node in blank_nodes[role]}
    reading.nodes.default_factory = None
    return Facts(
        nodes=reading.nodes,
        iris=iris,
        rows=found,
        relations={iri: [found["relation"][run] for run in runs] for iri, runs in reading.runs.items()},
        texts=reading.texts,
        text_languages=np.array(reading.text_languages, np.int64),
        languages=list(reading.languages),
        popularity=popularity,
        excluded=excluded,
        named_blank_nodes=len(named - blank_nodes["excluded"]),
        origins=origins,
    )


def _columns(cells: array[int]) -> Rows:
    nodes, values, sources = np.frombuffer(cells, np.intc).reshape(-1, 3).T
    return Rows(nodes.astype(np.int64), values.astype(np.int64), sources.copy())


def _only_adding(found: dict[str, Rows], optional: list[int]) -> Iterator[tuple[str, Rows]]:
    """An optional source cannot take away an entity that a core source speaks of."""
    if not optional:
        return
    stated = (found[role] for role in (*NAME_ROLES, "type", "identity", "relation", "description"))
    core = np.concatenate(
        [rows.nodes[~np.isin(rows.sources, [*optional, UNKNOWN_SOURCE])] for rows in stated]
    )
    for role in ("excluded", "redirect", "disambiguation"):
        rows = found[role]
        yield role, rows[~(np.isin(rows.sources, optional) & np.isin(rows.nodes, core))]
