"""Measure whether a corpus of ten documents helps or harms, over several draws of the ten."""

import argparse
import random

from corpora import DOMAINS, Data
from held_out import accuracy

from kb_store.progress import silent
from linker.building.opening import open_index
from linker.methods.adapting import fitted_to_corpus, knowing

DOCUMENTS = 10
DRAWS = 5

if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    print("| benchmark | KB alone | with ten documents |\n|---|---|---|")
    for benchmark in (name for names in DOMAINS.values() for name in names):
        linker = data.linker(benchmark)
        _, index, models = open_index(linker.directory)
        corpus, dev = data.training_documents(benchmark, linker), data.documents(benchmark, "dev")
        figures = []
        for draw in range(DRAWS):
            few = random.Random(draw).sample(corpus, DOCUMENTS)
            taught = knowing(index, few)
            figures.append(
                f"{accuracy(taught, fitted_to_corpus(models, taught, few, silent), dev, 'auto'):.1f}"
            )
        print(
            f"| {benchmark} | {accuracy(index, models, dev, 'auto'):.1f} | {', '.join(figures)} |", flush=True
        )
