"""Measure what working off the review queue gains. The gold of the train split stands in for the user."""

import argparse
import random
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from corpora import DOMAINS, Data
from held_out import accuracy

from linker import Document, Linker, Mention
from linker.building.opening import open_index

DOCUMENTS = 300
REVIEWS = (50, 200, 500)


def stored_with_gold(linker: Linker, data: Data, benchmark: str) -> dict[tuple[str, int, int], str | None]:
    corpus = data.training_documents(benchmark, linker)
    corpus = random.Random(0).sample(corpus, min(DOCUMENTS, len(corpus)))
    documents = (Document(each.text, tuple(Mention(*a[:2]) for a in each.annotations)) for each in corpus)
    receipts = linker.results.add(linker.link_all(replace(d, id=str(n)) for n, d in enumerate(documents)))
    return {
        (receipt.key, start, end): linker.index.entities.iri(entities[0]) if entities else None
        for receipt, each in zip(receipts, corpus, strict=True)
        for start, end, entities in each.annotations
    }


if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    print(f"| benchmark | KB alone | {' | '.join(map(str, REVIEWS))} | CPU-seconds to retrain |")
    for benchmark in (name for names in DOMAINS.values() for name in names):
        with tempfile.TemporaryDirectory(dir=data.cache) as scratch:
            original, dev = data.linker(benchmark).directory, data.documents(benchmark, "dev")
            folder = shutil.copytree(
                original, Path(scratch, "linker"), ignore=shutil.ignore_patterns("results")
            )
            results, gold = (
                Linker.open(folder).results,
                stored_with_gold(Linker.open(folder), data, benchmark),
            )
            figures, queue = [accuracy(*open_index(folder)[1:], dev, "auto")], results.review(max(REVIEWS))
            for first, last in zip((0, *REVIEWS), REVIEWS, strict=False):
                for doubt in queue[first:last]:
                    span = doubt.link.start, doubt.link.end
                    results.correct(doubt.key, gold[doubt.key, *span], span=span, repeats=True)
                start = time.process_time()
                Linker.build(folder)
                seconds = time.process_time() - start
                figures.append(accuracy(*open_index(folder)[1:], dev, "auto"))
        print(
            f"| {benchmark} | {' | '.join(f'{figure:.1f}' for figure in figures)} | {seconds:.1f} |",
            flush=True,
        )
