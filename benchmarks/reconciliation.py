"""Measure how often reconciliation's `match` is right, how often it is given, and the speed.

With --fit, print the weights for linker/reconciliation/weights.py instead.
"""

import argparse
import csv
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from corpora import Data
from excerpts import GOLD_KEPT
from excerpts import _triples as triples_of
from pyoxigraph import RdfFormat, serialize
from scipy.optimize import minimize

from linker import Linker
from linker.documents.tables.reading import read_tables
from linker.index.arrays import LOW, group_sum
from linker.index.words import key_of
from linker.methods.learning.features import probabilities
from linker.reconciliation.messages import Property, Query
from linker.reconciliation.weights import FITTED, WEIGHTS

BATCH = 100
REGION = "http://www.geonames.org/ontology#parentADM1"
COUNTRY = "http://www.geonames.org/ontology#parentCountry"
NAMESAKES_KEPT = 0.05
CELLS_FITTED = 100
"""A longer table counts as much as one of this length."""


class Case(NamedTuple):
    query: Query
    gold: frozenset[int]
    """Empty if the KB lacks the entity."""
    weight: float = 1.0


class Trial(NamedTuple):
    name: str
    linker: Linker
    cases: list[Case]


@cache
def linker_of(data: Data, benchmark: str) -> Linker:
    built = data.cache / f"{benchmark}+kb"
    return Linker.open(built) if built.exists() else data.linker(benchmark)


def numbers(linker: Linker, iris) -> frozenset[int]:
    return frozenset(map(linker.index.entities.number, iris)) - {None}


def table_trials(data: Data, half: int) -> Iterator[Trial]:
    """T2Dv2 has no train split, so its dev tables are halved by the checksums of their names."""
    linker, folder = linker_of(data, "tables-t2d"), data.folder / "tables-t2d/dev"
    labelled = defaultdict(list)
    with (folder / "gold.csv").open(encoding="utf-8", newline="") as lines:
        for cell in csv.DictReader(lines):
            if zlib.crc32(cell["table"].encode()) % 2 == half:
                gold = numbers(linker, cell["entities"].split())
                labelled[cell["table"]].append((int(cell["row"]), int(cell["column"]), gold))
    bare, with_row, typed = [], [], []
    for name, cells in labelled.items():
        (table,) = read_tables(folder / f"tables/{name}.csv")
        headings, weight = table.headings(), min(1, CELLS_FITTED / len(cells))
        kind = usual_type(linker, [entity for *_, gold in cells for entity in gold])
        for row, column, gold in cells:
            text = table.rows[row][column]
            others = [Property(headings[n], value) for n, value in enumerate(table.rows[row]) if n != column]
            bare.append(Case(Query(text), gold, weight))
            with_row.append(Case(Query(text, properties=others), gold, weight))
            typed += [Case(Query(text, kind), gold, weight)] if kind else []
    yield Trial("T2Dv2 cells", linker, bare)
    yield Trial("with their row as properties", linker, with_row)
    yield Trial("with their column's type", linker, typed)


def usual_type(linker: Linker, entities: list[int]) -> str | None:
    """Return the narrowest type of nine in ten of a column's entities, as a user would choose it."""
    counts = Counter(term.iri for entity in entities for term in linker.kb.numbered(entity).types)
    return next((iri for iri, count in counts.items() if count >= 0.9 * len(entities)), None)


def name_trial(data: Data, benchmark: str, split: str) -> Trial:
    """Each distinct pair of a mention's text and its gold, without the text around it."""
    linker = linker_of(data, benchmark)
    pairs = dict.fromkeys(
        (document.text[mention.start : mention.end], numbers(linker, mention.entities))
        for document in data.documents(benchmark, split)
        for mention in document.mentions
    )
    return Trial(f"{benchmark} names", linker, [Case(Query(text), gold) for text, gold in pairs])


def small_trial(data: Data, whole: Trial, size: int, seed: int) -> Trial:
    """Some of a trial's queries, against a KB of most of their entities, a few namesakes, and others."""
    random, entities, names = Random(seed), whole.linker.index.entities, whole.linker.index.kb_names
    cases = random.sample(whole.cases, size)
    keys = sorted({key_of(case.query.name) for case in cases})
    namesakes = {e for key in keys if key in names.keys for e in names.senses[names.keys[key]].tolist()}
    gold = set().union(*(case.gold for case in cases))
    kept = {entity for entity in sorted(gold) if random.random() < GOLD_KEPT}
    kept |= {entity for entity in sorted(namesakes - gold) if random.random() < NAMESAKES_KEPT}
    kept |= set(random.sample(range(len(entities)), len(kept)))
    folder = data.cache / f"excerpts/reconciliation-{size}-{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    serialize(triples_of(entities, kept, [True] * 4), folder / "kb.nt", RdfFormat.N_TRIPLES)
    small = Linker.build(folder / "linker", folder / "kb.nt")
    cases = [case._replace(gold=numbers(small, map(entities.iri, case.gold))) for case in cases]
    return Trial(f"Generated: cells against a KB of {small.summary.entities:,}", small, cases)


def region_trial(data: Data, pid: str, seed: int, size: int = 1000) -> Trial:
    """Random places with their region. Every other one is moved to a region that has none of its name."""
    linker, random = linker_of(data, "geo-lgl"), Random(seed)
    labels, relations = linker.index.entities.labels, linker.index.relations
    pairs = relations.pairs[relations.predicates == list(relations.iris).index(REGION)]
    places, regions = labels.take(pairs >> 32), labels.take(pairs & LOW)
    known, cases = set(zip(places, regions, strict=True)), []
    for number, row in enumerate(random.sample(range(len(pairs)), 2 * size)):
        region, gold = regions[row], frozenset([int(pairs[row] >> 32)])
        while number % 2 and (places[row], region) in known:
            region, gold = random.choice(regions), frozenset()
        cases.append(Case(Query(places[row], properties=[Property(pid, region)]), gold))
    return Trial(f"Generated: places with their region as `{pid.rpartition('#')[2]}`", linker, cases)


def with_countries(trial: Trial) -> Trial:
    """Add the country of each query's region, as a sheet of places has it."""
    labels, relations = trial.linker.index.entities.labels, trial.linker.index.relations
    iris = list(relations.iris)
    in_region, in_country = (
        relations.pairs[relations.predicates == iris.index(p)] for p in (REGION, COUNTRY)
    )
    countries = dict(zip((in_country >> 32).tolist(), labels.take(in_country & LOW), strict=True))
    of_region = {labels[pair & LOW]: countries.get(pair >> 32) for pair in in_region.tolist()}
    cases = []
    for query, gold, _ in trial.cases:
        (region,) = query.properties
        country = Property("country", countries.get(min(gold)) if gold else of_region[region.values[0]])
        cases.append(Case(Query(query.name, properties=[region, country]), gold))
    return Trial("and with their country as `country`", trial.linker, cases)


def batches(cases: list[Case]) -> Iterator[dict[str, Case]]:
    for first in range(0, len(cases), BATCH):
        yield {str(number): case for number, case in enumerate(cases[first : first + BATCH])}


def measure(trial: Trial) -> str:
    reconciler, tops, started = trial.linker.reconciler, [], time.process_time()
    for batch in batches(trial.cases):
        answers = reconciler.reconcile({key: case.query for key, case in batch.items()})
        tops += [(answers[key]["result"] or [{"id": "", "score": 0, "match": False}])[0] for key in batch]
    speed = len(tops) / (time.process_time() - started)
    number = trial.linker.kb.identified
    right = np.array([number(top["id"]) in case.gold for top, case in zip(tops, trial.cases, strict=True)])
    matched, chances = (np.array([top[name] for top in tops]) for name in ("match", "score"))
    in_kb = np.array([bool(case.gold) for case in trial.cases])
    error = np.abs(group_sum((chances // 10).astype(int).clip(max=9), chances / 100 - right, 10)).sum()
    shares = (right[in_kb], right[matched], (matched & right)[in_kb], matched[~in_kb])
    figures = [f"{100 * share.mean():.1f}" if len(share) else "–" for share in shares]
    counts = [f"{len(tops):,}", f"{(~in_kb).sum():,}"]
    cells = [trial.name, *counts, *figures, f"{100 * error / len(tops):.1f}", f"{speed:,.0f}"]
    return f"| {' | '.join(cells)} |"


def fit(trials: list[Trial]) -> dict[str, float]:
    """A softmax over each query's candidates and NIL. Every trial counts the same."""
    parts, weights = [], []
    for trial in trials:
        reconciler, kb, total = trial.linker.reconciler, trial.linker.kb, sum(c.weight for c in trial.cases)
        for kind in dict.fromkeys(case.query.types for case in trial.cases):
            for batch in batches([case for case in trial.cases if case.query.types == kind]):
                queries = {key: case.query for key, case in batch.items()}
                for keys, scored in reconciler.score(queries, kb.of_types(kind) if kind else None):
                    pairs = zip(scored.queries.tolist(), scored.entities.tolist(), strict=True)
                    right = np.array([entity in batch[keys[query]].gold for query, entity in pairs], bool)
                    features = [scored.features.get(name, np.zeros(len(right))) for name in WEIGHTS]
                    parts.append((scored.queries + len(weights), right, np.stack(features, axis=1)))
                    weights += [batch[key].weight / total for key in keys]
    groups, right, features = map(np.concatenate, zip(*parts, strict=True))
    judged, size = list(WEIGHTS.values())[len(FITTED) :], len(weights)
    is_nil = group_sum(groups, right, size) == 0

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        chances = probabilities(groups, features @ np.append(fitted, judged), size)
        of_gold = np.where(
            is_nil, 1 - group_sum(groups, chances, size), group_sum(groups, chances * right, size)
        )
        slopes = (chances - chances * right / of_gold[groups].clip(min=1e-12)) * np.array(weights)[groups]
        return -np.log(of_gold.clip(min=1e-12)) @ weights, (slopes @ features)[: len(FITTED)]

    best = minimize(loss, np.zeros(len(FITTED)), jac=True, method="L-BFGS-B").x
    return dict(zip(FITTED, best.round(2).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    data, arguments = Data.from_arguments(parser)
    if arguments.fit:
        tables = list(table_trials(data, 0))
        names = [name_trial(data, name, "train") for name in ("geo-lgl", "bio-bc5cdr")]
        small = [small_trial(data, tables[0], size, seed=0) for size in (300, 3000)]
        print(fit([*tables, *names, *small, region_trial(data, "region", seed=0)]))
    else:
        print("| Queries | Number | NIL | First | Precision | Matched | NIL matched | Error | Per second |")
        print("|---" * 9 + "|")
        tables = list(table_trials(data, 1))
        names = [name_trial(data, name, "dev") for name in ("geo-lgl", "bio-bc5cdr", "bio-ncbi-disease")]
        regions = [region_trial(data, pid, seed=1) for pid in (REGION, "region")]
        regions.append(with_countries(regions[-1]))
        for trial in (*tables, *names, small_trial(data, tables[0], 1000, seed=1), *regions):
            print(measure(trial), flush=True)
