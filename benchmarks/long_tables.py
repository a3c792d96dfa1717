"""Time `doser link` on long tables, made of the pairs of entities that a KB's commonest predicate joins."""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from linker import Linker
from linker.index.arrays import LOW

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    index = Linker.open(directory := parser.parse_args().linker).index
    labels, relations = index.entities.labels, index.relations
    pairs = np.random.default_rng(1).permutation(
        relations.pairs[relations.predicates == relations.sizes.argmax()]
    )
    print("| rows | CPU seconds |\n|---|---|")
    for size in (10, 1000, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            table, chosen = Path(folder, "table.csv"), np.resize(pairs, size)
            with table.open("w", encoding="utf-8", newline="") as out:
                rows = zip(range(size), labels.take(chosen >> 32), labels.take(chosen & LOW), strict=True)
                csv.writer(out).writerows([("No.", "Name", "Other"), *rows])
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [Path(sys.executable).with_name("doser"), "link", directory, table]
            subprocess.run(command, check=True, capture_output=True)
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"| {size:,} | {seconds:.1f} |", flush=True)
