"""Our walks beside PecanPy's, and our whole default build beside scispaCy's HNSW index, in CPU time."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from watching import print_costs, watched_build

from linker import Linker
from linker.building.walks import random_walks


def peer(interpreter: Path, runner: Path, benchmark: Path) -> dict:
    """A runner prints one line of JSON."""
    output = subprocess.run([interpreter, runner, benchmark, "dev"], check=True, stdout=subprocess.PIPE)
    return json.loads(output.stdout.splitlines()[-1])


def steps_per_second(directory: Path, steps: int) -> float:
    graph, start = Linker(directory).index.entities.graph, time.process_time()
    taken = sum(block.size - len(block) for block in random_walks(graph, steps, seed=1))
    return taken / (time.process_time() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with benchmarks.json")
    parser.add_argument("--benchmark", default="geo-lgl")
    parser.add_argument("--peers", type=Path, required=True, help="the folder of the peers' runners")
    parser.add_argument("--pecanpy", type=Path, metavar="PYTHON", help="an interpreter that has it")
    parser.add_argument("--scispacy", type=Path, metavar="PYTHON", help="an interpreter that has it")
    arguments = parser.parse_args()
    benchmark = arguments.data / arguments.benchmark
    files = json.loads((arguments.data / "benchmarks.json").read_text())[arguments.benchmark]["kb"]
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "linker")
        print_costs(costs := watched_build(built, *(arguments.data / file for file in files)))
        if arguments.pecanpy:
            theirs = peer(arguments.pecanpy, arguments.peers / "pecanpy_peer.py", benchmark)
            ours, compiled = steps_per_second(built, theirs["steps"]), theirs["steps_per_s_compiled"]
            print(f"Steps per CPU-second: {ours:,.0f}; PecanPy, once compiled, {compiled:,}", flush=True)
    if arguments.scispacy:
        theirs = peer(arguments.scispacy, arguments.peers / "scispacy_peer.py", benchmark)
        print(f"CPU-seconds to build: {costs['all'].cpu:.0f}; scispaCy's index {theirs['build_s']:.0f}")
