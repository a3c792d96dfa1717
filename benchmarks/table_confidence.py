"""Measure what a cell's confidence is worth, on tables made from KBs and from the train splits' mentions.

No annotated tables are there to train on, so the weights of the evidence for cells are checked here.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from corpora import Data

from linker import Linker
from linker.building.opening import open_index
from linker.documents.model import Document
from linker.index.arrays import LOW, group_sum
from linker.index.index import Index
from linker.index.network import Models
from linker.methods.auto.practice import as_written, mention_odds
from linker.methods.method import Request
from linker.methods.tables.classes import Classes
from linker.methods.tables.ranking import TableRanker

TABLES = 30
LENGTHS = (10, 30, 100)
SHARES_LACKING = (0, 0.1, 0.1, 0.3, 0.7)
"""Of a table's entities, which are then hidden from the linker."""
BY_ANOTHER_NAME = 0.15
MISTYPED = 0.1


class Trial(NamedTuple):
    rows: list[list[str]]
    gold: list[int]
    """Of the first column; -1 for NIL."""


def written(entity: int, index: Index, random: Random) -> str:
    first, end = index.entities.named.offsets[entity : entity + 2].tolist()
    number = random.randrange(first, end) if random.random() < BY_ANOTHER_NAME else first
    name = as_written(index.entities.names[number])
    if len(name) > 4 and random.random() < MISTYPED:
        place = random.randrange(1, len(name) - 1)
        slip = random.choice(
            [name[place + 1], name[place + 1] + name[place], name[place] * 2 + name[place + 1]]
        )
        return name[:place] + slip + name[place + 2 :]
    return name


def from_kb(index: Index, random: Random) -> Iterator[Trial]:
    """Entities that have one predicate, beside its objects and those of the next commonest among them."""
    relations, odds = index.relations, mention_odds(index)
    predicates = random.choices(range(len(relations.sizes)), relations.sizes.tolist(), k=TABLES)
    for predicate in predicates:
        subjects = np.unique(relations.pairs[relations.predicates == predicate] >> 32)
        chosen = set(random.choices(subjects.tolist(), odds[subjects].tolist(), k=random.choice(LENGTHS)))
        theirs = np.isin(relations.pairs >> 32, list(chosen))
        objects: dict[int, dict[int, int]] = defaultdict(dict)
        for pair, kind in zip(
            relations.pairs[theirs].tolist(), relations.predicates[theirs].tolist(), strict=True
        ):
            objects[kind][pair >> 32] = pair & LOW
        columns = [objects.pop(predicate), *sorted(objects.values(), key=len, reverse=True)][
            : random.randint(0, 2)
        ]
        rows = [
            [
                written(entity, index, random),
                *(written(c[entity], index, random) if entity in c else "" for c in columns),
            ]
            for entity in sorted(chosen)
        ]
        yield Trial(rows, sorted(chosen))


def from_mentions(index: Index, documents: list[Document], random: Random) -> Iterator[Trial]:
    """A column of names as texts have them. Their entities have the same types, or are NIL."""
    by_types: dict[tuple[int, ...] | None, dict[str, int]] = defaultdict(dict)
    for document in documents:
        for mention in document.mentions:
            entity = index.entities.number(mention.entities[0]) if mention.entities else None
            types = None if entity is None else tuple(index.entities.types[entity].tolist())
            name = " ".join(document.text[mention.start : mention.end].split())
            by_types[types][name] = -1 if entity is None else entity
    groups = [list(names.items()) for names in by_types.values()]
    for group in random.choices(groups, list(map(len, groups)), k=TABLES):
        cells = random.sample(group, min(len(group), random.choice(LENGTHS)))
        yield Trial([[name] for name, _ in cells], [entity for _, entity in cells])


def answers(index: Index, models: Models, trials: Iterator[Trial], random: Random) -> np.ndarray:
    """Return a row for each cell: the best candidate's confidence, and if it is linked, right, or NIL is."""
    ranker, found = TableRanker(index, models.ranker, Classes(index.entities)), []
    for rows, gold in trials:
        allowed, share = np.ones(len(index.entities), bool), random.choice(SHARES_LACKING)
        allowed[[entity for entity in gold if entity >= 0 and random.random() < share]] = False
        width = len(rows[0])
        rankings = ranker.rank(rows, [""] * width, range(width), Request(allowed))[0]
        for ranking, entity in zip(rankings, gold, strict=True):
            confidence, is_nil = max(ranking.confidences, default=0), entity < 0 or not allowed[entity]
            found.append(
                (confidence, confidence and not ranking.abstains, entity in ranking.entities[:1], is_nil)
            )
    return np.array(found)


def figures(found: np.ndarray) -> str:
    confidence, right = found[:, 0], found[:, 2]
    linked, is_nil = found[:, 1] > 0, found[:, 3] > 0
    error = np.abs(group_sum((10 * confidence).astype(int).clip(max=9), confidence - right, 10)).sum()
    shares = (np.where(linked, right, is_nil).mean(), right[linked].mean(), linked[is_nil].mean())
    return " | ".join([f"{len(found):,}", *(f"{100 * x:.1f}" for x in (*shares, error / len(found)))])


def all_answers(data: Data) -> Iterator[tuple[str, np.ndarray]]:
    for benchmark in ("geo-lgl", "tables-t2d", "general-aida", "bio-ncbi-disease"):
        built = data.cache / f"{benchmark}+kb"
        _, index, models = open_index(built if built.exists() else data.linker(benchmark).directory)
        random = Random(0)
        yield f"{benchmark}, from the KB", answers(index, models, from_kb(index, random), random)
        if "train" in data.entries()[benchmark]:
            trials = from_mentions(index, data.documents(benchmark, "train"), random)
            yield f"{benchmark}, from mentions", answers(index, models, trials, random)
    with Linker.sample() as sample:
        _, index, models = open_index(sample.directory)
        yield "the sample KB", answers(index, models, from_kb(index, random), random)


if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    print("| Tables | Cells | Right | Precision | NIL linked | Calibration error |\n" + "|---" * 6 + "|")
    for name, found in all_answers(data):
        print(f"| {name} | {figures(found)} |", flush=True)
