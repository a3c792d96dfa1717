"""What a table's links say of its columns: each one's type, and each pair's relation."""

from collections.abc import Iterator, Mapping

import numpy as np

from linker.documents.tables.model import Relation
from linker.index.arrays import Ints, distinct
from linker.index.index import Index
from linker.methods.tables.classes import Classes

_MOST_OF_A_COLUMN = 0.6
_LEAST_SHARE = 0.2
"""Of rows with a relation. KBs lack many facts that are true."""
_NEARLY = 0.8
_FURTHEST_PARTNER = 30
"""In linked columns. The pairs of a very wide table would grow with the square of its width."""


def column_type(entities: Ints, index: Index, classes: Classes) -> tuple[str | None, float]:
    """Return the narrowest class that most of the typed entities have, and the share of cells with it."""
    entities = entities[entities >= 0]
    owners, kinds = classes.of(entities)
    counts = np.bincount(kinds)
    usual = (counts >= max(_MOST_OF_A_COLUMN * len(distinct(owners)), 1)).nonzero()[0]
    if not len(usual):
        return None, 0.0
    best = usual[np.lexsort((counts[usual], classes.depth(usual), classes.rarity[usual]))[-1]]
    return index.entities.classes[int(best)], round(float(counts[best] / len(entities)), 4)


def relations(columns: Mapping[int, Ints], index: Index) -> Iterator[Relation]:
    """`columns` has each row's entity, or -1. Of predicates that hold as often, the rarest says most."""
    for pair in _pairs(list(columns)):
        rows = ((columns[pair[0]] >= 0) & (columns[pair[1]] >= 0)).nonzero()[0]
        found = [
            (int(count), a, b, predicate)
            for a, b in (pair, pair[::-1])
            for predicate, count in zip(
                *np.unique(
                    index.relations.between(columns[a][rows], columns[b][rows])[1], return_counts=True
                ),
                strict=True,
            )
        ]
        least = max(_NEARLY * max(found, default=(0,))[0], _LEAST_SHARE * len(rows), min(2, len(rows)))
        if usual := [entry for entry in found if entry[0] >= least]:
            count, a, b, predicate = min(
                usual, key=lambda entry: (index.relations.sizes[entry[3]], -entry[0])
            )
            yield Relation(a, b, index.relations.iris[int(predicate)], round(count / len(rows), 4))


def _pairs(numbers: list[int]) -> Iterator[tuple[int, int]]:
    """The first column is mostly what the table is about, so it meets all the others."""
    for place, number in enumerate(numbers):
        end = place + 1 + _FURTHEST_PARTNER if place else None
        yield from ((number, other) for other in numbers[place + 1 : end])
