"""How far what the KB states of a candidate agrees with a query's properties."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from pyoxigraph import Literal, NamedNode, Quad

from linker.browsing import KnowledgeBase
from linker.browsing.statements import named_nodes
from linker.index.arrays import Floats, Ints
from linker.index.index import Index
from linker.reconciliation.clues import Clue
from linker.reconciliation.deadline import check_time
from linker.reconciliation.edges import COMMON_VALUE, Edges
from linker.reconciliation.literals import XSD, Verdict, compare, compare_names, plain_form

_VALUES_READ = 200
_HOLDERS_COUNTED = 200
_FURTHER_AGREEMENT = 0.3
"""Properties repeat one another, as state and country do, so all but the best count only this much."""
_IN_DOUBT = 0.5
"""A contradiction counts less if the value is unknown, or if the KB lists several, and perhaps not all."""


class Agreement(NamedTuple):
    """For each candidate."""

    stated: Floats
    """Under the predicates that the query names."""
    contradictions: Floats
    loose: Floats
    """By any edge or literal, where the predicate is unknown or is another."""
    elsewhere: Floats
    """1 if it has no edge to a named entity, and has one to another of that class."""
    met: Floats
    """How many of the properties it agrees with, in either way."""


class Comparison:
    def __init__(self, index: Index, kb: KnowledgeBase) -> None:
        self._index, self._kb, self._statements = index, kb, kb.statements
        self._about = lru_cache(maxsize=1 << 12)(self._read)
        self._literals = lru_cache(maxsize=1 << 11)(self._read_literals)
        self._worth = lru_cache(maxsize=1 << 12)(self._count)
        self._edges = Edges(index)

    def of(self, candidates: Ints, clues: Sequence[Clue]) -> Agreement:
        found = np.zeros((len(Agreement._fields), len(clues), len(candidates)))
        for number, clue in enumerate(clues):
            found[:, number] = self._of_one(candidates, clue)
        stated, contradictions, loose, elsewhere, met = found
        return Agreement(
            _together(stated),
            contradictions.sum(axis=0),
            _together(loose),
            elsewhere.max(axis=0),
            met.sum(axis=0),
        )

    def _of_one(self, candidates: Ints, clue: Clue) -> Agreement:
        stated, contradictions, loose, elsewhere = np.zeros((4, len(candidates)))
        for place, entity in enumerate(candidates.tolist()):
            check_time()
            if clue.predicates:
                stated[place], contradictions[place] = self._judge(entity, clue)
            else:
                loose[place] = self._by_any_literal(entity, clue)
        if clue.entities:
            named, edges = np.array(sorted(clue.entities)), self._edges
            direct, is_reached = edges.agreement(candidates, named), edges.reaches(candidates, named)
            is_open = (stated == 0) & (contradictions == 0)
            loose = np.maximum(loose, np.maximum(direct, COMMON_VALUE * is_reached) * (stated == 0))
            contradictions *= ~is_reached * np.where(direct > 0, _IN_DOUBT, 1)
            elsewhere += is_open & (loose == 0) & edges.lead_elsewhere(candidates, named)
        return Agreement(stated, contradictions, loose, elsewhere, np.minimum(stated + loose, 1))

    def holders(self, clue: Clue, limit: int) -> tuple[set[int], bool]:
        """Return entities that have one of the values, and whether they are all that do."""
        check_time()
        quads = (
            quad
            for predicate in clue.predicates
            for value in self._spellings(clue)
            for quad in self._statements.having(predicate, value, limit)
        )
        found = [self._entity(quad.subject) for quad in islice(quads, limit)]
        return {entity for entity in found if entity is not None}, len(found) < limit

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

    def _by_any_literal(self, entity: int, clue: Clue) -> float:
        literals = self._literals(entity)
        return max((self._worth(*literals[form]) for form in clue.forms if form in literals), default=0)

    def _read(self, entity: int, predicate: NamedNode | None) -> list[Quad]:
        return self._statements.about(self._statements.nodes(entity), predicate, _VALUES_READ)

    def _read_literals(self, entity: int) -> dict[object, tuple[NamedNode, Literal]]:
        pairs = ((quad.predicate, quad.object) for quad in self._read(entity, None))
        return {plain_form(value.value): (p, value) for p, value in pairs if isinstance(value, Literal)}

    def _count(self, predicate: NamedNode, value: NamedNode | Literal) -> float:
        if (entity := self._entity(value)) is not None:
            return float(self._edges.worth(len(self._index.entities.graph[entity])))
        holders = len(self._statements.having(predicate, value, _HOLDERS_COUNTED))
        return COMMON_VALUE if holders == _HOLDERS_COUNTED else float(self._edges.worth(holders))

    def _entity(self, node: object) -> int | None:
        return self._kb.identified(node.value) if isinstance(node, NamedNode) else None


def _together(worth: Floats) -> Floats:
    best = worth.max(axis=0, initial=0)
    together: Floats = best + _FURTHER_AGREEMENT * (worth.sum(axis=0) - best)
    return together
