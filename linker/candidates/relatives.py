"""Candidates that no name matches, but that the graph ties to those that do."""

import numpy as np

from linker.candidates.resemblance import MEASURES, SIMILARITY
from linker.candidates.senses import BORROWED, COLUMNS, PARENTHOOD
from linker.index.arrays import LOW, Floats, Ints, best_of_groups, group_max, group_sum, numbered
from linker.index.index import Index

_PARENTS_OF_A_NEAR_MATCH = 3


def with_counterparts(index: Index, pairs: Ints, columns: Floats) -> tuple[Ints, Floats]:
    """A name of one member of a family also names its counterparts."""
    lenders = (columns[:, SIMILARITY] > 0.7).nonzero()[0]
    owners, counterparts = index.traits.counterparts.gather(pairs[lenders] & LOW)
    if not len(owners):
        return pairs, columns
    lenders = lenders[owners]
    merged, table, borrowing = _extended(pairs, columns, pairs[lenders] >> 32 << 32 | counterparts)
    best = best_of_groups(borrowing, columns[lenders, SIMILARITY], 1)
    best = best[columns[lenders[best], SIMILARITY] > table[borrowing[best], SIMILARITY] + 0.05]
    table[borrowing[best], : len(MEASURES)] = columns[lenders[best], : len(MEASURES)]
    table[borrowing[best], BORROWED] = 1
    return merged, table


def with_parents(index: Index, pairs: Ints, columns: Floats, size: int) -> tuple[Ints, Floats]:
    """A name that many siblings nearly match, and nothing quite does, often means their parent."""
    queries, similarity = pairs >> 32, columns[:, SIMILARITY]
    best = group_max(queries, similarity, size)[queries]
    children = ((best < 0.9) & (similarity > 0.7 * best) & (similarity > 0.25)).nonzero()[0]
    owners, parents = index.entities.graph.gather(pairs[children] & LOW, _PARENTS_OF_A_NEAR_MATCH)
    children = children[owners]
    above = (parents < len(index.entities)) & (
        index.entities.graph.lengths(parents) > index.entities.graph.lengths(pairs[children] & LOW)
    )
    children, parents = children[above], parents[above]
    claims, places = numbered(queries[children] << 32 | parents)
    support = group_sum(places, similarity[children] * index.traits.link_weights[parents], len(claims))
    shared = np.bincount(places) > 1
    merged, table, rows = _extended(pairs, columns, claims[shared])
    table[rows, PARENTHOOD] = np.log1p(support[shared])
    return merged, table


def _extended(pairs: Ints, columns: Floats, more: Ints) -> tuple[Ints, Floats, Ints]:
    """Add empty rows for the pairs that are new. Return the table, and the row of each of `more`."""
    merged, places = numbered(np.concatenate([pairs, more]))
    table = np.zeros((len(merged), len(COLUMNS)), np.float32)
    table[places[: len(pairs)]] = columns
    return merged, table, places[len(pairs) :]
