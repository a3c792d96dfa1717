"""Time a first and a second in-place enrichment: enrichment.py UPDATE_URL NUMBER_OF_ARTICLES

It adds two graphs to the store, so give it a scratch one.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from importlib.resources import files

from pyoxigraph import Literal

from sparql.writing import Updater

TEXT = "http://schema.org/text"


def main(url: str, number: int) -> None:
    file = next(f for f in files("ontologies").joinpath("sample").iterdir() if f.name.endswith(".jsonl"))
    texts = [json.loads(line)["text"] for line in file.read_text().splitlines()]
    graph = uuid.uuid4().urn
    with Updater(url) as updater:
        for start in range(0, number, 500):
            lines = "".join(
                f"<urn:article:{n}> <{TEXT}> {Literal(f'{texts[n % len(texts)]} ({n})')} .\n"
                for n in range(start, min(start + 500, number))
            )
            updater.update([f"INSERT DATA {{ GRAPH <{graph}> {{ {lines} }} }}"])
    # A child's peak memory starts at its parent's, so the linker is not built in this process.
    with tempfile.TemporaryDirectory() as folder:
        kb = files("ontologies").joinpath("sample/kb.ttl")
        subprocess.run(["doser", "build", f"{folder}/linker", str(kb)], capture_output=True, check=True)
        command = ["doser", "enrich", f"{folder}/linker", "--to", url, "--graph", f"{graph}:links"]
        for run in ("first", "second"):
            began = time.monotonic()
            with subprocess.Popen([*command, "--text", TEXT, "--from-graph", graph]) as process:
                usage = os.wait4(process.pid, 0)[2]
            print(f"{run}: {time.monotonic() - began:.1f} s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
