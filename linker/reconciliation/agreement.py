"""How far what the KB states of a candidate agrees with a query's properties.

An agreement is worth the log odds against its coming about by chance: few towns lie in Texas, and many
in the United States.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyoxigraph import Literal, NamedNode, Quad

from linker.browsing import KnowledgeBase
from linker.browsing.statements import named_nodes
from linker.index.arrays import Floats, Ints, among, group_max
from linker.index.index import Index
from linker.reconciliation.clues import Clue
from linker.reconciliation.literals import XSD, Verdict, compare, compare_names

_VALUES_READ = 200
_NEIGHBOURS_READ = 200
_HOLDERS_COUNTED = 200
_COMMON_VALUE = 2.0
_MOST_WORTH = 7.0
_FURTHER_AGREEMENT = 0.3
"""Properties repeat one another, as state and country do, so all but the best count only this much."""
_STEPS = 3
_IN_DOUBT = 0.5
"""A contradiction counts less if the value is unknown, or if the KB lists several, and perhaps not all."""


class Agreement(NamedTuple):
    """For each candidate."""

    stated: Floats
    """Under the predicates that the query names."""
    contradictions: Floats
    loose: Floats
    """By any edge or literal, where the predicate is unknown or the candidate lacks it."""


class Comparison:
    def __init__(self, index: Index, kb: KnowledgeBase) -> None:
        self._index, self._kb, self._statements = index, kb, kb.statements
        self._about = lru_cache(maxsize=1 << 12)(self._read)
        self._worth = lru_cache(maxsize=1 << 12)(self._count)
        self._log_size = math.log(len(index.entities.graph) + 1000)

    def of(self, candidates: Ints, clues: Sequence[Clue]) -> Agreement:
        stated, contradictions, loose = np.zeros((3, len(clues), len(candidates)))
        for number, clue in enumerate(clues):
            for place, entity in enumerate(candidates.tolist()):
                if clue.predicates:
                    stated[number, place], contradictions[number, place] = self._judge(entity, clue)
                else:
                    loose[number, place] = self._by_any_literal(entity, clue)
            # Whoever gives a town's state as its "country" means the town that lies in it.
            by_edge = self._by_any_edge(candidates, clue) * (stated[number] == 0)
            contradictions[number] *= np.where(by_edge > 0, _IN_DOUBT, 1)
            loose[number] = np.maximum(loose[number], by_edge * (contradictions[number] == 0))
        return Agreement(_together(stated), contradictions.sum(axis=0), _together(loose))

    def holders(self, clue: Clue, limit: int) -> set[int]:
        """Return entities that have one of the values, for a query without a name."""
        quads = (
            quad
            for predicate in clue.predicates
            for value in self._spellings(clue)
            for quad in self._statements.having(predicate, value, limit)
        )
        found: set[int] = set()
        for quad in quads:
            if len(found) < limit and (entity := self._entity(quad.subject)) is not None:
                found.add(entity)
            elif len(found) == limit:
                break
        return found

    def _spellings(self, clue: Clue) -> Iterator[NamedNode | Literal]:
        for entity in sorted(clue.entities):
            yield from self._statements.nodes(entity)
        yield from named_nodes(clue.texts)
        for text in clue.texts:
            for datatype in ("string", "integer", "decimal", "double", "date", "boolean"):
                yield Literal(text, datatype=NamedNode(XSD + datatype))
            with suppress(ValueError):  # the commonest language may be none
                yield Literal(text, language=self._index.entities.languages[0])

    def _judge(self, entity: int, clue: Clue) -> tuple[float, float]:
        """Return what the candidate's agreement is worth, and how surely it contradicts, up to 1."""
        quads = [quad for predicate in clue.predicates for quad in self._about(entity, predicate)]
        verdicts = [self._verdict(quad.object, clue) for quad in quads]
        if agreeing := [quad for quad, said in zip(quads, verdicts, strict=True) if said is Verdict.AGREES]:
            return max(self._worth(quad.predicate, quad.object) for quad in agreeing), 0
        if (above := self._reached(quads, clue)) is not None:
            return min(self._worth_of_entity(above), _COMMON_VALUE), 0
        if not quads or Verdict.UNCLEAR in verdicts or len(quads) >= _VALUES_READ:
            return 0, 0
        is_understood = clue.entities or isinstance(quads[0].object, Literal)
        return 0, 1 if is_understood and len({quad.object for quad in quads}) == 1 else _IN_DOUBT

    def _verdict(self, value: object, clue: Clue) -> Verdict:
        if isinstance(value, Literal):
            return max(compare(text, value) for text in clue.texts)
        if not isinstance(value, NamedNode):
            return Verdict.UNCLEAR
        entity = self._entity(value)
        if entity in clue.entities or value.value in clue.texts:
            return Verdict.AGREES
        if entity is not None and clue.entities:
            return Verdict.DIFFERS
        return max(compare_names(text, self._kb.term(value.value).label) for text in clue.texts)

    def _reached(self, quads: list[Quad], clue: Clue) -> int | None:
        """What lies in Texas lies in the United States: follow the predicate while it leads one way."""
        for _ in range(_STEPS if clue.entities else 0):
            if len({quad.object for quad in quads}) != 1 or (via := self._entity(quads[0].object)) is None:
                break
            quads = self._about(via, quads[0].predicate)
            if found := clue.entities.intersection(self._entity(quad.object) for quad in quads):
                return min(found)
        return None

    def _by_any_literal(self, entity: int, clue: Clue) -> float:
        return max(
            (
                self._worth(quad.predicate, quad.object)
                for quad in self._about(entity, None)
                if self._verdict(quad.object, clue) is Verdict.AGREES
            ),
            default=0,
        )

    def _by_any_edge(self, candidates: Ints, clue: Clue) -> Floats:
        owners, neighbours = self._index.entities.graph.gather(candidates, _NEIGHBOURS_READ)
        is_named = among(np.array(sorted(clue.entities), np.int64), neighbours)
        worth = [self._worth_of_entity(neighbour) for neighbour in neighbours[is_named].tolist()]
        return group_max(owners[is_named], np.array(worth), len(candidates))

    def _read(self, entity: int, predicate: NamedNode | None) -> list[Quad]:
        """Without a predicate, return only the literals: the index has the edges."""
        quads = self._statements.about(self._statements.nodes(entity), predicate, _VALUES_READ)
        return quads if predicate else [quad for quad in quads if isinstance(quad.object, Literal)]

    def _count(self, predicate: NamedNode, value: NamedNode | Literal) -> float:
        if (entity := self._entity(value)) is not None:
            return self._worth_of_entity(entity)
        holders = len(self._statements.having(predicate, value, _HOLDERS_COUNTED))
        return _COMMON_VALUE if holders == _HOLDERS_COUNTED else self._worth_among(holders)

    def _worth_of_entity(self, entity: int) -> float:
        return self._worth_among(len(self._index.entities.graph[entity]))

    def _worth_among(self, holders: int) -> float:
        return min(self._log_size - math.log(max(holders, 1)), _MOST_WORTH)

    def _entity(self, node: object) -> int | None:
        return self._kb.identified(node.value) if isinstance(node, NamedNode) else None


def _together(worth: Floats) -> Floats:
    best = worth.max(axis=0, initial=0)
    together: Floats = best + _FURTHER_AGREEMENT * (worth.sum(axis=0) - best)
    return together
