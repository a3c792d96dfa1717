"""Train the weights that ship in ontologies/weights/default.json, from train splits only."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from corpora import DOMAINS, Data

from linker.building.names import read_name_table
from linker.index.corpus import Annotated
from linker.index.index import Index
from linker.index.lexicon import Kind, Lexicon
from linker.methods.adapting import folds, knowing
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.auto.training import Lesson, teach
from linker.methods.learning.fitting import Examples, Schedule, fit, new_network
from linker.methods.spotting.evidence import FEATURES
from linker.methods.spotting.spotter import count_cues, held_out_examples, observe, spotting_examples

WEIGHTS = Path(__file__).parents[1] / "ontologies/weights/default.json"
RANKER = Schedule(epochs=6, rate=0.02, pull=1e-4, blind=0.15)
SPOTTER = Schedule(epochs=3, rate=0.02, pull=1e-4)
HINGES = 32
SMALL_CORPORA = (5, 10, 40)
# The shares of a domain's weight. Most users have a KB alone, and a corpus is fitted to anyway.
ALONE, SMALL_CORPUS, WHOLE_CORPUS, LISTED_NAMES = 1.0, 0.25, 0.25, 0.3


@dataclass(frozen=True)
class Situation:
    """One way that a user might have a domain: with no corpus, a small one, a whole one, or names."""

    share: float
    lessons: list[Lesson]
    spotting: list[Examples]


def situations(data: Data, benchmarks: Sequence[str]) -> list[Situation]:
    alone, small, whole = (Situation(share, [], []) for share in (ALONE, SMALL_CORPUS, WHOLE_CORPUS))
    found = [alone, small, whole]
    for benchmark in benchmarks:
        print(f"Reading {benchmark}", file=sys.stderr)
        linker = data.linker(benchmark)
        index, corpus = linker.index, data.training_documents(benchmark, linker)
        _add(alone, corpus, index, [])
        for number, size in enumerate(SMALL_CORPORA):
            known = corpus[number : len(corpus) // 3 : len(corpus) // 3 // size][:size]
            observed = [observe(*fold) for fold in folds(known, index)]
            _add(
                small,
                corpus[len(corpus) // 3 + number :: len(SMALL_CORPORA)],
                knowing(index, known),
                observed,
            )
        parts = list(folds(corpus, index))
        whole.lessons.extend(Lesson.of(*part) for part in parts)
        whole.spotting.extend(held_out_examples([observe(*part) for part in parts]))
        for table in _name_tables(data, benchmark):
            found.append(Situation(LISTED_NAMES, [], []))
            _add(found[-1], corpus[::2], _listing(index, table), [])
    return found


def _add(situation: Situation, documents: Sequence[Annotated], index: Index, known: list) -> None:
    situation.lessons.append(Lesson.of(documents, index))
    situation.spotting.append(spotting_examples(observe(documents, index), count_cues(known)))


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
        listed_names=Lexicon.of((row for row in rows if row[1] is not None), index.entities.prominence()),
    )


def _weighed(parts: list, share: float) -> list:
    total = sum(part.weights.sum() for part in parts)
    return [replace(part, weights=part.weights * share / total) for part in parts]


def train(taught: Sequence[Situation]) -> str:
    """Return the weights as JSON. The situations can be used again."""
    lessons = [
        replace(lesson, passes=copy(lesson.passes))
        for situation in taught
        for lesson in _weighed(situation.lessons, situation.share)
    ]
    ranker = teach(
        lessons,
        lambda n, features, examples: fit(
            new_network(features, HINGES, n), features, examples, RANKER, is_new=True
        ),
    )
    examples = Examples.joined(
        [part for situation in taught for part in _weighed(situation.spotting, situation.share)]
    )
    spotter = fit(new_network(FEATURES, HINGES, 0), FEATURES, examples, SPOTTER, is_new=True)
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
