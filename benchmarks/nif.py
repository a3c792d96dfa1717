"""Documents per CPU-second as NIF Turtle, one to a message, written and read back, beside pynif."""

import argparse
import json
import subprocess
from pathlib import Path

from measuring import cpu_seconds, with_gold_links, written

from linker import read_documents
from linker.documents.reading import parse_documents

BENCHMARKS = ("general-aida", "geo-lgl", "bio-nlm-gene", "bio-ncbi-disease", "bio-bc5cdr")


def our_rates(folder: Path) -> tuple[int, list[float]]:
    """Return the mentions that were read back, and the rates of writing, of reading and of both."""
    results = list(map(with_gold_links, read_documents(folder / "dev.jsonl.gz")))
    messages, read = [], []
    writing = cpu_seconds(messages.extend, map(written, results))
    reading = cpu_seconds(read.extend, (parse_documents(each, "nif", name="a message") for each in messages))
    mentions = sum(len(document.mentions or ()) for (document,) in read)
    return mentions, [len(results) / seconds for seconds in (writing, reading, writing + reading)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with benchmarks.json")
    parser.add_argument("--peers", type=Path, required=True, help="the folder with pynif_peer.py")
    parser.add_argument("--peer-python", type=Path, required=True, help="an interpreter that has pynif")
    parser.add_argument("benchmarks", nargs="*", default=BENCHMARKS)
    arguments = parser.parse_args()
    print("| benchmark | mentions read back: ours, pynif's | written | read | both | pynif, both | ratio |")
    print("|---" * 7 + "|")
    for name in arguments.benchmarks:
        command = [arguments.peer_python, arguments.peers / "pynif_peer.py", arguments.data / name, "dev"]
        peer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        mentions, rates = our_rates(arguments.data / name)
        theirs = peer["round_trip_docs_per_s"]
        cells = [
            f"{mentions:,}, {peer['mentions_read_back']:,}",
            *(f"{rate:,.0f}" for rate in (*rates, theirs)),
        ]
        print(f"| {name} |", " | ".join(cells), f"| {rates[-1] / theirs:.1f} |", flush=True)
