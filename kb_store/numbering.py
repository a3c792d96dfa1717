"""The rows of the profiles' queries as numbers: IRIs become nodes, so that the answers stay small."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import batched
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from kb_store.languages import is_wanted, usual_tag
from kb_store.profile import LITERAL_ROLES, PAIR_ROLES, TEXT_ROLES, Selection
from kb_store.sources import source_graph

UNKNOWN_SOURCE = -1
_BATCH_ROWS = 250
"""Too few to start the garbage collector, which would visit every text read so far."""


class Numbering:
    def __init__(self, sources: Sequence[str], wanted_languages: Collection[str]) -> None:
        self.nodes: defaultdict[str, int] = defaultdict()
        self.nodes.default_factory = self.nodes.__len__
        self.cells = {role: array("i") for role in (*TEXT_ROLES, *PAIR_ROLES, "excluded")}
        """For each row its node, its value and its source."""
        self.texts: list[str] = []
        self.text_languages = array("i")
        self.languages = {"": 0}
        self.popularity: dict[int, float] = {}
        self.blank_nodes: dict[str, set[BlankNode]] = defaultdict(set)
        """By role. They are no entities, but those with a name are counted."""
        self.origins: dict[str, Counter[str]] = defaultdict(Counter)
        self.runs: dict[str, list[slice]] = defaultdict(list)
        """Where each predicate's rows are among the relations."""
        self._sources: dict[Any, int] = {source_graph(name): number for number, name in enumerate(sources)}
        self._wanted_languages = wanted_languages
        self._language = cache(self._language_number)

    def read(self, selection: Selection, rows: Iterable[Any]) -> Iterator[int]:
        """Take in the rows, and yield now and then how many that were so far."""
        role, seen, taken = selection.role, 0, 0
        source = self._sources.get(selection.graph, UNKNOWN_SOURCE)
        links: list[Any] = []
        for batch in map(list, batched(map(tuple, rows), _BATCH_ROWS)):
            seen += len(batch)
            if role in LITERAL_ROLES:  # such as ex:synonym or ex:title between two entities
                links += [row for row in batch if type(row[1]) is NamedNode]
                batch = [row for row in batch if type(row[1]) is Literal]
            elif role == "excluded":
                batch = [(entity, entity, graph) for entity, _, graph in batch]
            if role not in PAIR_ROLES:
                self.blank_nodes[role].update(row[0] for row in batch if type(row[0]) is BlankNode)
            taken += self._take(role, [row for row in batch if type(row[0]) is NamedNode], source)
            yield seen
        if taken:
            self.origins[role][selection.name] += taken
            if role == "relation" and selection.predicate:
                end = len(self.cells[role]) // 3
                self.runs[selection.predicate].append(slice(end - taken, end))
        if links:
            yield from (seen for _ in self.read(replace(selection, role="relation"), links))

    def _take(self, role: str, rows: list[Any], source: int) -> int:
        if role == "popularity":
            return self._take_popularity(rows)
        nodes, sources, cells = self.nodes, self._sources, self.cells[role]
        before = len(cells)
        if role in TEXT_ROLES:
            for entity, value, graph in rows:
                if (language := self._language(value.language)) is not None and (text := value.value.strip()):
                    cells.extend((nodes[entity.value], len(self.texts), sources.get(graph, source)))
                    self.texts.append(text)
                    self.text_languages.append(language)
        else:
            for entity, value, graph in rows:
                cells.extend((nodes[entity.value], nodes[value.value], sources.get(graph, source)))
        return (len(cells) - before) // 3

    def _language_number(self, tag: str | None) -> int | None:
        usual = usual_tag(tag)
        if not is_wanted(usual, self._wanted_languages):
            return None
        return self.languages.setdefault(usual, len(self.languages))

    def _take_popularity(self, rows: list[Any]) -> int:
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
