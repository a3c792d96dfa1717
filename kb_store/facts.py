"""Running the profiles' queries over a store. IRIs become node numbers, so that the answers stay small."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pyoxigraph import BlankNode, Store

from kb_store.languages import is_wanted, usual_tag
from kb_store.profile import NAME_ROLES, PAIR_ROLES, TEXT_ROLES, Selection
from kb_store.progress import Progress
from kb_store.sources import source_graph
from kb_store.survey import Survey, select

UNKNOWN_SOURCE = -1
Numbers = NDArray[np.integer[Any]]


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

    def __getitem__(self, rows: NDArray[Any]) -> Self:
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
    relations: dict[str, Rows]
    """By predicate, as the sources state them."""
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
    reading = _Reading(survey.sources, languages)
    origins: dict[str, Counter[str]] = defaultdict(Counter)
    blank_nodes: dict[str, set[BlankNode]] = defaultdict(set)
    places: dict[str, list[Numbers]] = defaultdict(list)
    for done, selection in enumerate(survey.selections):
        progress("Reading names, descriptions and relations", done, len(survey.selections))
        rows = select(store, selection.query)
        if selection.role in (*NAME_ROLES, "excluded"):
            rows = _without_blank_nodes(rows, blank_nodes[selection.role])
        if count := reading.read(selection, rows):
            origins[selection.role][selection.name] += count
            if selection.role == "relation" and selection.predicate:
                end = len(reading.cells["relation"]) // 3
                places[selection.predicate].append(np.arange(end - count, end))
    iris = list(reading.nodes)
    excluded, popularity = np.zeros(len(iris), bool), np.full(len(iris), -1, np.float32)
    found = {role: Rows(*np.array(cells, np.int64).reshape(-1, 3).T) for role, cells in reading.cells.items()}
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
        relations={iri: found["relation"][np.concatenate(runs)] for iri, runs in places.items()},
        texts=reading.texts,
        text_languages=np.array(reading.text_languages, np.int64),
        languages=list(reading.languages),
        popularity=popularity,
        excluded=excluded,
        named_blank_nodes=len(named - blank_nodes["excluded"]),
        origins=origins,
    )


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


def _without_blank_nodes(rows: Iterable[Any], left_out: set[BlankNode]) -> Iterator[Any]:
    for row in rows:
        if isinstance(entity := row[0], BlankNode):
            left_out.add(entity)
        else:
            yield row


class _Reading:
    def __init__(self, sources: Sequence[str], wanted_languages: Collection[str]) -> None:
        self.nodes: defaultdict[str, int] = defaultdict()
        self.nodes.default_factory = self.nodes.__len__
        self.cells = {role: array("i") for role in (*TEXT_ROLES, *PAIR_ROLES, "excluded")}
        self.texts: list[str] = []
        self.text_languages = array("i")
        self.languages = {"": 0}
        self.popularity: dict[int, float] = {}
        self._sources = {source_graph(name): number for number, name in enumerate(sources)}
        self._wanted_languages = wanted_languages
        self._language = cache(self._language_number)

    def read(self, selection: Selection, rows: Iterable[Any]) -> int:
        if selection.role == "excluded":
            rows = ((entity, entity, source) for entity, _, source in rows)
        if selection.role == "popularity":
            return self._read_popularity(rows)
        nodes, sources, cells = self.nodes, self._sources, self.cells[selection.role]
        before = len(cells)
        if selection.role in TEXT_ROLES:
            for entity, value, source in rows:
                if (language := self._language(value.language)) is not None and (text := value.value.strip()):
                    cells.extend((nodes[entity.value], len(self.texts), sources.get(source, UNKNOWN_SOURCE)))
                    self.texts.append(text)
                    self.text_languages.append(language)
        else:
            for entity, value, source in rows:
                cells.extend((nodes[entity.value], nodes[value.value], sources.get(source, UNKNOWN_SOURCE)))
        return (len(cells) - before) // 3

    def _language_number(self, tag: str | None) -> int | None:
        usual = usual_tag(tag)
        if not is_wanted(usual, self._wanted_languages):
            return None
        return self.languages.setdefault(usual, len(self.languages))

    def _read_popularity(self, rows: Iterable[Any]) -> int:
        count = 0
        for entity, value, _ in rows:
            try:
                number = float(value.value)
            except ValueError:  # "about 5,000": no number, and so no row of this role
                continue
            if math.isfinite(number):
                node = self.nodes[entity.value]
                self.popularity[node] = max(number, self.popularity.get(node, 0))
                count += 1
        return count
