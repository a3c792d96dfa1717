"""Train the weights that ship in ontologies/weights/default.json, from train splits only."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from corpora import DOMAINS, Data
from excerpts import described_documents, excerpt, impostors, sentences

from linker.building.names import read_name_table
from linker.index.corpus import Annotated
from linker.index.index import Index
from linker.index.lexicon import Kind, Lexicon
from linker.index.network import Network
from linker.methods.adapting import folds, knowing
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.auto.thinning import thinned
from linker.methods.auto.training import Lesson, teach
from linker.methods.learning.features import Features
from linker.methods.learning.fitting import Examples, Schedule, fit, new_network
from linker.methods.spotting.evidence import FEATURES
from linker.methods.spotting.spotter import count_cues, held_out_examples, observe, spotting_examples

WEIGHTS = Path(__file__).parents[1] / "ontologies/weights/default.json"
RANKER = Schedule(epochs=8, rate=0.02, pull=3e-5, blind=0.1)
SPOTTER = Schedule(epochs=3, rate=0.02, pull=5e-5)
HINGES = 48
MEMBERS = 3
SMALL_CORPORA = (5, 10, 40)
EXCERPTS = (2, 2, 3, 3, 4, 6, 8, 12, 20, 60)
"""In documents, whose entities make up one small KB."""
SHARES = {
    "KB alone": 1.0,
    "short texts": 0.1,
    "descriptions": 0.12,
    "small KBs": 0.3,
    "near misses": 0.05,
    "small corpus": 0.2,
    "whole corpus": 0.2,
    "listed names": 0.3,
}
"""Of a domain's weight. Most users have a KB alone, and a corpus is fitted to anyway."""


@dataclass(frozen=True)
class Situation:
    """One way that a user might have a domain."""

    share: float
    lessons: list[Lesson]
    spotting: list[Examples]


def situations(data: Data, benchmarks: Sequence[str]) -> list[Situation]:
    found = {name: Situation(share, [], []) for name, share in SHARES.items()}
    for benchmark in benchmarks:
        print(f"Reading {benchmark}", file=sys.stderr)
        linker = data.linker(benchmark)
        index, corpus = linker.index, data.training_documents(benchmark, linker)
        thin = [thinned(index, seed) for seed in range(4)]
        for number, variant in enumerate(thin):
            _add(found["KB alone"], corpus[number :: len(thin)], variant, [])
            for table in _name_tables(data, benchmark):
                _add(found["listed names"], corpus[number :: 2 * len(thin)], _listing(variant, table), [])
        _add(found["short texts"], list(sentences(corpus[::6])), thin[0], [])
        _add_descriptions(found["descriptions"], index, 1500)
        for seed, size in enumerate(EXCERPTS):
            chosen = [corpus[n] for n in np.random.default_rng(seed).choice(len(corpus), size, replace=False)]
            small, documents = excerpt(index, chosen, data.cache / "excerpts" / f"{benchmark}-{seed}", seed)
            _add(found["small KBs"], [*documents, *sentences(documents)], small, [], weight=size**-0.5)
            if invented := [sentence for draw in range(4) for sentence in impostors(small, documents, draw)]:
                found["near misses"].lessons.append(Lesson.of(invented, small))
            _add_descriptions(found["descriptions"], small, 30 * min(size, 10))
        third = len(corpus) // 3
        for number, size in enumerate(SMALL_CORPORA):
            known = corpus[number : third : third // size][:size]
            observed = [observe(*fold) for fold in folds(known, index)]
            others = corpus[third + number :: 2 * len(SMALL_CORPORA)]
            _add(found["small corpus"], others, knowing(thin[number], known), observed)
        parts = [
            (documents[::2], thinned(rest, seed))
            for seed, (documents, rest) in enumerate(folds(corpus, index))
        ]
        found["whole corpus"].lessons.extend(Lesson.of(*part) for part in parts)
        found["whole corpus"].spotting.extend(held_out_examples([observe(*part) for part in parts]))
    return list(found.values())


def _add_descriptions(situation: Situation, index: Index, count: int) -> None:
    if documents := described_documents(index, count, seed=0):
        situation.lessons.append(Lesson.of(documents, index))


def _add(
    situation: Situation, documents: Sequence[Annotated], index: Index, known: list, weight: float = 1.0
) -> None:
    lesson, spotting = (
        Lesson.of(documents, index),
        spotting_examples(observe(documents, index), count_cues(known)),
    )
    if len(lesson.passes.slate.entities):
        situation.lessons.append(replace(lesson, weights=lesson.weights * weight))
    situation.spotting.append(replace(spotting, weights=spotting.weights * weight))


def _name_tables(data: Data, benchmark: str) -> Iterator[Path]:
    entries = data.entries()
    return (
        data.folder / e["names"]
        for e in entries.values()
        if "names" in e and e["kb"] == entries[benchmark]["kb"]
    )


def _listing(index: Index, table: Path) -> Index:
    rows = (
        (name, index.entities.number(iri), Kind.ALIAS, count) for name, iri, count in read_name_table(table)
    )
    return replace(
        index,
        listed_names=Lexicon.of((row for row in rows if row[1] is not None), index.prominence()),
    )


def _weighed(parts: list, share: float) -> list:
    total = sum(part.weights.sum() for part in parts)
    return [replace(part, weights=part.weights * share / total) for part in parts]


def _ensemble(features: Features, examples: Examples, schedule: Schedule) -> Network:
    def member(seed: int) -> Network:
        return fit(new_network(features, HINGES, seed), features, examples, schedule, is_new=True, seed=seed)

    return Network.mean([member(seed) for seed in range(MEMBERS)])


def train(taught: Sequence[Situation]) -> str:
    """Return the weights as JSON. The situations can be used again."""
    lessons = [
        replace(lesson, passes=copy(lesson.passes))
        for situation in taught
        for lesson in _weighed(situation.lessons, situation.share)
    ]
    ranker = teach(lessons, lambda _, features, examples: _ensemble(features, examples, RANKER))
    examples = Examples.joined(
        [part for situation in taught for part in _weighed(situation.spotting, situation.share)]
    )
    spotter = _ensemble(FEATURES, examples, SPOTTER)
    networks = {
        "first": (FIRST_PASS, ranker.first),
        "second": (LATER_PASSES, ranker.second),
        "third": (LATER_PASSES, ranker.third),
        "spotter": (FEATURES, spotter),
    }
    lines = (
        f'"{name}": ' + json.dumps({"features": f.names} | n.as_json(), separators=(",", ":"))
        for name, (f, n) in networks.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    WEIGHTS.write_text(
        train([situation for names in DOMAINS.values() for situation in situations(data, names)])
    )
