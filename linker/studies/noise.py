"""Errors put into annotations and relations, as the thesis's algorithms 3 and 4 put them.

A seed makes the same draws at every rate, so a higher rate has all the errors of a lower one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linker.building.knowledge import Knowledge
from linker.index.arrays import LOW, Ints, distinct
from linker.index.ragged import Ragged
from linker.index.relations import Relations

_MEAN_PLACE, _PLACE_VARIANCE = 1, 10
"""Of the wrong entity in the list of a mention's rivals (5.5.5)."""


def mistaken_place(rivals: int, random: np.random.Generator) -> int:
    """Draw the place of a rival, from 0. A person mostly mistakes an entity for one of its best rivals."""
    odds = np.exp(-((np.arange(1, rivals + 1) - _MEAN_PLACE) ** 2) / (2 * _PLACE_VARIANCE))
    return int(odds.cumsum().searchsorted(random.random() * odds.sum()))


def mistaken(right: Sequence[int], ranked: Sequence[int], size: int, random: np.random.Generator) -> int:
    """Return a wrong entity of the ranked candidates or, if they hold none, of the KB's `size` entities."""
    rivals = [entity for entity in ranked if entity not in right]
    if not rivals:
        drawn = random.choice(size, min(size, len(right) + 1), replace=False).tolist()
        rivals = [entity for entity in drawn if entity not in right] or drawn
    return rivals[mistaken_place(len(rivals), random)]


def with_noisy_relations(knowledge: Knowledge, rate: float, seed: int) -> Knowledge:
    """Let each edge, with the probability `rate`, keep one of its ends and lead to any entity (6.5.5)."""
    entities, random = knowledge.entities, np.random.default_rng(seed)
    graph, size = entities.graph, len(entities)
    edges = distinct(_undirected(graph.owners().astype(np.int64), graph.values))
    ends = np.stack([edges >> 32, edges & LOW])
    wrong = (random.random(len(edges)) < rate).nonzero()[0]
    sides, targets = random.integers(2, size=len(edges)), random.integers(size, size=len(edges))
    ends[sides[wrong], wrong] = targets[wrong]

    relations = knowledge.relations
    subjects, objects = relations.pairs >> 32, relations.pairs & LOW
    moved = ends[:, edges.searchsorted(_undirected(subjects, objects)).clip(max=len(edges) - 1)]
    is_edge = np.isin(_undirected(subjects, objects), edges)
    subjects, objects = np.where(
        is_edge, np.where(subjects < objects, moved, moved[::-1]), [subjects, objects]
    )
    pairs = subjects << 32 | objects
    noisy = Relations.of(
        (iri, distinct(pairs[(relations.predicates == number) & (subjects != objects)]))
        for number, iri in enumerate(relations.iris)
    )
    gained, lost = (np.bincount(distinct(r.pairs) & LOW, minlength=size) for r in (noisy, relations))

    ends = ends[:, ends[0] != ends[1]]
    degrees = np.bincount(ends.ravel(), minlength=len(graph))
    entities = replace(
        entities,
        graph=Ragged.of_pairs(ends.ravel(), ends[::-1].ravel(), len(graph), degrees),
        in_degree=(entities.in_degree + gained - lost).clip(min=0).astype(np.int32),
    )
    return replace(knowledge, entities=entities, relations=noisy)


def _undirected(ends: Ints, other_ends: Ints) -> Ints:
    codes: Ints = np.minimum(ends, other_ends) << 32 | np.maximum(ends, other_ends)
    return codes
