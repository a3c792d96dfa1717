"""Measure mentions per CPU-second on dev, with the corpus: one pass, in a process that has linked nothing."""

import argparse
import multiprocessing
import os
import time
from dataclasses import replace

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from corpora import DOMAINS, Data

from linker import Linker

WAYS = {
    "auto": lambda linker, documents: list(linker.link_all(documents)),
    "auto, a document a call": lambda linker, documents: [linker.link(document) for document in documents],
    "auto, spotting too": lambda linker, documents: list(
        linker.link_all(replace(d, mentions=None) for d in documents)
    ),
    "prior": lambda linker, documents: list(linker.link_all(documents, method="prior")),
    "doser-w2v": lambda linker, documents: list(linker.link_all(documents, method="doser-w2v")),
}


def rate(directory, documents, way: str) -> float:
    linker, start = Linker.open(directory), time.process_time()
    WAYS[way](linker, documents)
    return sum(len(document.mentions) for document in documents) / (time.process_time() - start)


if __name__ == "__main__":
    data, _ = Data.from_arguments(argparse.ArgumentParser(description=__doc__))
    print("| benchmark |", " | ".join(WAYS), "|\n" + "|---" * (len(WAYS) + 1) + "|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for benchmark in (name for names in DOMAINS.values() for name in names):
            job = data.linker(benchmark, with_corpus=True).directory, data.documents(benchmark, "dev")
            print(
                f"| {benchmark} |",
                " | ".join(f"{fresh.apply(rate, (*job, way)):,.0f}" for way in WAYS),
                "|",
                flush=True,
            )
