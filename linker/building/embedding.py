"""Word2Vec vectors for entities, from walks (algorithm 1), then from annotations (algorithm 2)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, chain, islice
from typing import Any

import numpy as np

from kb_store.progress import Progress
from linker.building.settings import Settings
from linker.building.skip_gram import SUBSAMPLING, BatchedSkipGram
from linker.building.walks import WALK_LENGTH, deepwalk_walks, random_walks
from linker.index.arrays import Floats, Ints
from linker.index.entities import Entities
from linker.index.vectors import Vectors

_LEAST_STEPS = 200_000
"""Five steps an edge leave the vectors of a small graph near their random start."""
_ANNOTATION_EPOCHS = 5
_BLOCK_SEQUENCES = 2000
_MOST_STEPS_ONE_BY_ONE = 5_000_000
"""Longer walks are learned in batches, where a graph has entities enough that few come twice in one."""
_LEAST_ENTITIES_FOR_BATCHES = 100_000
_RATE_ON_WALKS, _RATE_ON_ANNOTATIONS = 0.05, 0.025


@dataclass(frozen=True, slots=True)
class SkipGram:
    """Both layers of the network, so that training can go on when a corpus comes."""

    entities: Ints
    counts: Ints
    inputs: Floats
    outputs: Floats

    def vectors(self, size: int) -> Vectors:
        # Skip-gram vectors share a common direction, which would make every pair look related.
        centre = self.inputs.mean(axis=0) if len(self.inputs) > 2 else 0
        return Vectors.of(self.entities, self.inputs - centre, size)


def train_on_walks(entities: Entities, settings: Settings, progress: Progress) -> SkipGram:
    steps = _steps(entities, settings)
    counts = np.zeros(len(entities), np.int64)
    for block in _blocks(entities, steps, settings):
        np.add.at(counts, block[block < len(entities)], 1)
    is_large = steps > _MOST_STEPS_ONE_BY_ONE and np.count_nonzero(counts) >= _LEAST_ENTITIES_FOR_BATCHES
    if is_large and not settings.cbow:
        return _train_in_batches(entities, counts, steps, settings, progress)
    walks = chain.from_iterable(_walks(entities, steps, settings) for _ in range(settings.epochs))
    total = int(counts.sum()) * settings.epochs
    return _train(counts, None, walks, total, settings, progress)


def train_on_annotations(
    entities: Entities,
    start: SkipGram,
    sequences: Sequence[list[int]],
    settings: Settings,
    progress: Progress,
) -> SkipGram:
    """Go on from the walks' vectors. A walk after each document keeps the graph from being forgotten."""
    annotated = np.bincount(np.fromiter(chain.from_iterable(sequences), np.int64), minlength=len(entities))
    counts = annotated.copy()
    counts[start.entities] += start.counts
    random = np.random.default_rng(settings.seed)
    order = np.concatenate([random.permutation(len(sequences)) for _ in range(_ANNOTATION_EPOCHS)])
    steps = len(order) * WALK_LENGTH if len(start.entities) else 0
    walks = _walks(entities, steps, settings, seed_offset=1)
    length = int(annotated.sum()) // len(sequences) + 1
    mixed = chain.from_iterable(
        [sequences[document], *(walk[:length] for walk in islice(walks, 1))] for document in order.tolist()
    )
    total = len(order) * length * (2 if steps else 1)
    return _train(counts, start, mixed, total, settings, progress)


def _steps(entities: Entities, settings: Settings) -> int:
    edges = len(entities.graph.values) // 2
    return max(settings.steps_per_edge * edges, min(_LEAST_STEPS, 400 * edges))


def _blocks(entities: Entities, steps: int, settings: Settings, seed_offset: int = 0) -> Iterable[Ints]:
    walk = deepwalk_walks if settings.deepwalk else random_walks
    return walk(entities.graph, steps, settings.seed + seed_offset) if steps else ()


def _walks(entities: Entities, steps: int, settings: Settings, seed_offset: int = 0) -> Iterator[list[int]]:
    """Yield walks without their hidden nodes."""
    for block in _blocks(entities, steps, settings, seed_offset):
        for walk in block:
            yield walk[walk < len(entities)].tolist()


def _rate(first: float, done: int, total: int) -> float:
    return first * max(1 - done / total, 0.002)


def _train_in_batches(
    entities: Entities, counts: Ints, steps: int, settings: Settings, progress: Progress
) -> SkipGram:
    seen = counts.nonzero()[0]
    rows = np.full(len(entities.graph), -1, np.int32)
    rows[seen] = np.arange(len(seen))
    model, done, total = BatchedSkipGram(counts[seen], settings), 0, int(counts.sum()) * settings.epochs
    for block in chain.from_iterable(_blocks(entities, steps, settings) for _ in range(settings.epochs)):
        progress("Training entity vectors on walks", done, total)
        visits = rows[block]
        walks, places = (visits >= 0).nonzero()
        model.train(visits[walks, places], walks, _rate(_RATE_ON_WALKS, done + len(walks) // 2, total))
        done += len(walks)
    return SkipGram(seen, counts[seen], model.inputs, model.outputs)


def _train(
    counts: Ints,
    start: SkipGram | None,
    sequences: Iterator[list[int]],
    total: int,
    settings: Settings,
    progress: Progress,
) -> SkipGram:
    seen = counts.nonzero()[0]
    if not len(seen):
        nothing = np.zeros((0, settings.dimensions), np.float32)
        return SkipGram(seen, seen, nothing, nothing)
    from gensim.models import Word2Vec

    # One worker, because gensim's threads race, and a build should be repeatable.
    model: Any = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        negative=settings.negatives,
        sg=int(not settings.cbow),
        min_count=1,
        sample=SUBSAMPLING if len(seen) > 1000 else 0,
        sorted_vocab=False,
        seed=settings.seed,
        workers=1,
    )
    model.build_vocab_from_freq(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)))
    if start:
        rows = seen.searchsorted(start.entities)
        model.wv.vectors[rows], model.syn1neg[rows] = start.inputs, start.outputs
    first_rate = _RATE_ON_ANNOTATIONS if start else _RATE_ON_WALKS
    step, done = f"Training entity vectors on {'annotations' if start else 'walks'}", 0
    # Block by block: gensim reads a stream in a thread of its own, and hangs if that thread fails.
    for block in batched(sequences, _BLOCK_SEQUENCES):
        progress(step, done, total)
        words = sum(map(len, block))
        rates = [_rate(first_rate, seen_words, total) for seen_words in (done, done + words)]
        model.train(block, total_words=max(words, 1), epochs=1, start_alpha=rates[0], end_alpha=rates[1])
        done += words
    return SkipGram(seen, counts[seen], model.wv.vectors, model.syn1neg)
