"""Time linking through each interface, beside Gilda and scispaCy: one pass, in a fresh process."""

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import psutil
from corpora import DOMAINS, Data
from measuring import DOSER, ask, cpu_seconds, doser, served

from linker import Document, Linker
from linker.index.words import key_of

MEGABYTE = 1 << 20
WAYS = {
    "batch": lambda linker, documents: list(linker.link_all(documents)),
    "singly": lambda linker, documents: [linker.link(document) for document in documents],
    "prior": lambda linker, documents: list(linker.link_all(documents, method="prior")),
}


@dataclass(frozen=True)
class Peers:
    runners: Path
    python: Path
    cache: Path
    bench: Path
    split: str

    def run(self, script: str, *options: str) -> dict:
        """Add `private_mb`: its peak less the most that files backed."""
        trained = ["--train"] * (self.split == "dev")
        command = [self.python, script, self.bench, self.split, "--cache", self.cache, *trained, *options]
        process, shared = psutil.Popen(command, cwd=self.runners, stdout=subprocess.PIPE), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                shared = max(shared, process.memory_info().shared)
            time.sleep(0.2)
        result = json.loads(process.stdout.read())
        return result | {"private_mb": result["peak_mb"] - shared / MEGABYTE}

    def gilda(self, task: str, texts: list[str]) -> float:
        """Return CPU-seconds. `run` must have built Gilda's terms."""
        folder = "gilda-train" if self.split == "dev" else "gilda"
        terms = next(self.cache.glob(f"{self.bench.name}-*/{folder}/terms.tsv.gz"))
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(json.dumps(texts), file=file, flush=True)
            script = Path(__file__).parent / "peers/gilda_further.py"
            return json.loads(subprocess.check_output([self.python, script, terms, task, file.name]))[
                "seconds"
            ]


def in_python(directory: Path, documents: list[Document], way: str) -> float:
    # The peers have loaded their index when their clock starts, so ours is not left to come from the disk.
    for file in (*directory.glob("stages/*/*.npy"), *directory.glob("stages/*/*.marisa")):
        file.read_bytes()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(_timed, directory, documents, way).result()


def _timed(directory: Path, documents: list[Document], way: str) -> float:
    return cpu_seconds(WAYS[way], Linker.open(directory), documents)


def on_the_command_line(directory: Path, file: Path) -> tuple[float, float]:
    """Return CPU-seconds, its start included, and the peak of its private memory in MB."""
    peak = 0

    def watch() -> None:
        nonlocal peak
        process = psutil.Popen([DOSER, "link", directory, file, "--workers", "1"], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, (memory := process.memory_info()).rss - memory.shared)
            time.sleep(0.01)
        assert process.returncode == 0

    own = time.process_time()
    return cpu_seconds(watch) - (time.process_time() - own), peak / MEGABYTE


def over_http(directory: Path, documents: list[Document]) -> float:
    given = [
        {"text": d.text, "mentions": [{"start": m.start, "end": m.end} for m in d.mentions]}
        for d in documents
    ]
    with served(directory) as server:
        ask(connection := server.connect(), "/health")
        before = server.cpu_seconds()
        for first in range(0, len(given), 100):
            body = json.dumps({"documents": given[first : first + 100]}).encode()
            ask(connection, "/api/batch", body, "application/json")
        return server.cpu_seconds() - before


def with_known_names(document: Document, linker: Linker) -> Document:
    keys = ((mention, key_of(document.text[mention.start : mention.end])) for mention in document.mentions)
    known = (mention for mention, key in keys if any(key in names.keys for names in linker.index.lexicons))
    return replace(document, mentions=tuple(known))


def measure(linker: Linker, documents: list[Document], peers: Peers) -> dict[str, float]:
    """Each of our figures is taken right after the peer's that it is compared with."""
    directory, mentions = linker.directory, sum(len(document.mentions) for document in documents)
    exact = [with_known_names(document, linker) for document in documents]
    names = [each.text[mention.start : mention.end] for each in exact for mention in each.mentions]
    bare, words = (
        [Document(each.text) for each in documents],
        sum(len(each.text.split()) for each in documents),
    )
    options = ["--no-abbreviations"] * (not peers.bench.name.startswith("bio"))
    scispacy = peers.run("scispacy_peer.py", "--exact", *options)
    batch, gilda = in_python(directory, documents, "batch"), peers.run("gilda_peer.py")
    command_line, memory = on_the_command_line(directory, peers.bench / f"{peers.split}.jsonl.gz")
    return {
        "mentions/s: scispaCy": scispacy["mentions_per_s"],
        "Gilda": gilda["mentions_per_s"],
        "link_all": mentions / batch,
        "link": mentions / in_python(directory, documents, "singly"),
        "doser link": mentions / command_line,
        "/api/batch": mentions / over_http(directory, documents),
        "exact names/s: Gilda": len(names) / peers.gilda("ground", names),
        "prior": len(names) / in_python(directory, exact, "prior"),
        "words/s, spotting: Gilda": words / peers.gilda("annotate", [each.text for each in bare]),
        "auto": words / in_python(directory, bare, "batch"),
        "ms to the first link: Gilda": 1000 * (gilda["import_s"] + gilda["load_s"]),
        "DoSeR": 1000 * cpu_seconds(doser, "link", directory, bare[0].text[:200]),
        "private MB: the leaner peer": min(gilda["private_mb"], scispacy["private_mb"]),
        "a worker": memory,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with the peer runners")
    parser.add_argument(
        "--peer-python", type=Path, required=True, help="an interpreter with Gilda and scispaCy"
    )
    parser.add_argument("--peer-cache", type=Path, required=True, help="where the peers' indexes are kept")
    parser.add_argument(
        "--split", choices=("dev", "train"), default="dev", help="train is linked with the KB alone"
    )
    parser.add_argument(
        "benchmarks", nargs="*", default=[name for names in DOMAINS.values() for name in names]
    )
    data, given = Data.from_arguments(parser)
    for benchmark in given.benchmarks:
        peers = Peers(given.peers, given.peer_python, given.peer_cache, data.folder / benchmark, given.split)
        linker = data.linker(benchmark, with_corpus=given.split == "dev")
        figures = measure(linker, data.documents(benchmark, given.split), peers)
        print(
            f"{benchmark}:",
            "; ".join(f"{name} {figure:,.0f}" for name, figure in figures.items()),
            flush=True,
        )
