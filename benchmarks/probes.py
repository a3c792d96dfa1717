"""One measurement of a built linker, in a process that has linked nothing. It prints JSON."""

import json
import os
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import psutil

from linker import Linker, read_documents


def speed(directory: Path, path: Path) -> dict:
    documents = read_documents(path)
    first, linker = next(iter(documents)), Linker.open(directory)
    linker.link(first)
    process = psutil.Process()
    wall, cpu = time.time() - process.create_time(), time.process_time()
    documents = list(read_documents(path))[1:]
    start = time.process_time()
    links = sum(len(linked) for linked in linker.link_all(documents))
    seconds, memory = time.process_time() - start, process.memory_info()
    return {
        "to the first link, s": round(wall, 2),
        "of which CPU": round(cpu, 2),
        "mentions per CPU-second": round(links / seconds),
        "private MB": (memory.rss - getattr(memory, "shared", 0)) >> 20,
    }


def recall(directory: Path, path: Path) -> dict:
    """Each document is one name, so no context helps."""
    linker, documents = Linker.open(directory), list(read_documents(path))
    start, among, first = time.process_time(), 0, 0
    results = linker.link_all(documents, explain=True, top=100, min_confidence=0)
    for document, (link,) in zip(documents, results, strict=True):
        (right,) = document.mentions[0].entities
        among += any(candidate.entity == right for candidate in link.ranking)
        first += link.entity == right
    return {
        "among the candidates, %": round(100 * among / len(documents), 1),
        "linked right, %": round(100 * first / len(documents), 1),
        "per CPU-second": round(len(documents) / (time.process_time() - start)),
    }


if __name__ == "__main__":
    print(json.dumps({"speed": speed, "recall": recall}[sys.argv[1]](*map(Path, sys.argv[2:]))))
