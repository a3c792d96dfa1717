"""The edges between a table's columns speak for a candidate that has them, and against one with others."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from linker.index.arrays import Bools, Floats, Ints, among, distinct, group_max, group_sum, numbered, spans
from linker.index.index import Index
from linker.methods.tables.rows import Cells

# In log odds, set by judgement.
_ANY_EDGE = 2.0
_SHARED_RELATION = 6.0
_CONTRADICTION = 2.0
"""Times the log of how seldom the other rows have one."""
_LEAST_CHANCE = 0.01
_MOST_PARTNERS = 12
"""The columns that are compared with one another: the work grows with the square of their number."""
_MOST_EDGES = 300
"""Of a subject. One with more is not checked for a contradiction."""
_DOUBTING_ROWS = 1.0
"""So many rows are taken to break any relation, so that a short table proves little."""
_UNKNOWN_NAME = 0.25
"""A cell that names no entity may be another name of the right one, so it contradicts only so far."""


class _Side(NamedTuple):
    cells: Cells
    chances: Floats
    likely: Ints
    """Entries of `cells`."""
    linked: Floats
    """For each row, the chance that its cell has an entity."""
    is_filled: Bools


def by_relations(
    columns: Sequence[Cells], chances: Sequence[Floats], values: Sequence[Ints], index: Index
) -> Iterator[tuple[Floats, Floats]]:
    """Yield each column's log odds for and against. An edge counts more the more rows have its predicate."""
    partners = np.argsort([-chance.sum() for chance in chances], kind="stable")[:_MOST_PARTNERS].tolist()
    sides = {n: _side(columns[n], chances[n], values[n]) for n in partners}
    support, setbacks = ([np.zeros(len(column.places)) for column in columns] for _ in range(2))
    for a, b in permutations(partners, 2):
        ours, theirs, predicates = _edges(sides[a], sides[b], index)
        if not len(predicates):
            continue
        found, kinds = numbered(predicates.astype(np.int64))
        joint = chances[a][ours] * chances[b][theirs]
        holding = group_sum(kinds, joint, 0)
        shares = (holding[kinds] - joint) / (sides[a].linked @ sides[b].linked + 1)
        weights = _ANY_EDGE + _SHARED_RELATION * np.sqrt(shares.clip(min=0))
        # Many wrong towns lie in the right country, so an edge to a hub says less.
        for own, entries, other, across in ((a, ours, b, theirs), (b, theirs, a, ours)):
            sureness = chances[other][across] * index.traits.link_weights[columns[other].entities[across]]
            support[own] = np.maximum(support[own], group_max(entries, weights * sureness, len(support[own])))
        setbacks[a] -= _CONTRADICTION * _contradictions(sides[a], sides[b], found[holding.argmax()], index)
    return zip(support, setbacks, strict=True)


def _side(cells: Cells, chances: Floats, values: Ints) -> _Side:
    size = len(values)
    likely = (chances > _LEAST_CHANCE).nonzero()[0]
    return _Side(
        cells, chances, likely, group_sum(cells.table_rows[likely], chances[likely], size), values >= 0
    )


def _edges(subjects: _Side, objects: _Side, index: Index) -> tuple[Ints, Ints, Ints]:
    """Return the two entries and the predicate of each edge between the likely candidates of a row."""
    subject_rows, object_rows = (side.cells.table_rows[side.likely] for side in (subjects, objects))
    starts = object_rows.searchsorted(subject_rows)
    ours, theirs = spans(starts, object_rows.searchsorted(subject_rows, side="right") - starts)
    ours, theirs = subjects.likely[ours], objects.likely[theirs]
    pairs, predicates = index.relations.between(subjects.cells.entities[ours], objects.cells.entities[theirs])
    return ours[pairs], theirs[pairs], predicates


def _contradictions(subjects: _Side, objects: _Side, predicate: int, index: Index) -> Floats:
    """Set back the subjects that have the predicate, but to nothing that their row's cell could mean.

    A wrong candidate nearly always does so, and a right one as seldom as those of the other rows.
    """
    rows, size = subjects.cells.table_rows, len(objects.linked)
    entries, stated = index.relations.objects(subjects.cells.entities, predicate, _MOST_EDGES)
    possible = distinct(objects.cells.table_rows << 32 | objects.cells.entities)
    is_checked = np.bincount(entries, minlength=len(rows)) > 0
    agrees = group_sum(entries, among(possible, rows[entries] << 32 | stated), len(rows)) > 0
    checked, agreeing = (group_sum(rows, subjects.chances * which, size) for which in (is_checked, agrees))

    def surprise(counted: Floats) -> Floats:
        hits, chances = agreeing * counted, checked * counted
        usual = (hits.sum() - hits) / (chances.sum() - chances + _DOUBTING_ROWS)
        log_odds: Floats = -np.log1p(-usual * counted)
        return log_odds

    by_row = np.maximum(surprise(objects.linked), _UNKNOWN_NAME * surprise(objects.is_filled * 1.0))
    setbacks: Floats = by_row[rows] * (is_checked & ~agrees)
    return setbacks
