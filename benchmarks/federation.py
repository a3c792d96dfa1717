"""Measure what a KB from another domain costs: accuracy before and after the general KB is added."""

import argparse

from corpora import Data
from held_out import accuracy

from linker import Linker
from linker.building.opening import open_index

GENERAL = "general-aida"

if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    print(f"| benchmark | corpus | alone | with the general KB | {GENERAL} there |\n|---|---|---|---|---|")
    for benchmark in ("bio-ncbi-disease", "geo-lgl"):
        entries, dev = data.entries(), data.documents(benchmark, "dev")
        sources = [data.folder / file for name in (benchmark, GENERAL) for file in entries[name]["kb"]]
        for corpus in ([], [data.folder / entries[benchmark]["train"]]):
            alone = data.linker(benchmark, with_corpus=bool(corpus)).directory
            both = Linker.build(alone.with_name(f"{alone.name}+general"), sources, corpus=corpus).directory
            runs = ((alone, dev), (both, dev), (both, data.documents(GENERAL, "dev")))
            figures = (f"{accuracy(*open_index(linker)[1:], gold, 'auto'):.1f}" for linker, gold in runs)
            print(f"| {benchmark} | {'yes' if corpus else 'no'} | {' | '.join(figures)} |", flush=True)
