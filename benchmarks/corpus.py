"""Measure `doser link` on a corpus: documents a second, and the peak memory of all its processes."""

import argparse
import filecmp
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import permutations
from pathlib import Path
from random import Random

import psutil

PROGRAMS = Path(sys.executable).parent
WAYS = {
    "1 worker": (1, []),
    "2 workers": (2, []),
    "Dask, 2 workers": (None, []),
    "2 workers, NIF": (2, ["--format", "nif"]),
    "2 workers, `--store`": (2, ["--store"]),
}


def write_corpus(sources: list[Path], count: int, path: Path, *, with_spans: bool) -> None:
    """Each document is the start of one article and the end of another, cut at a sentence."""
    articles = {}
    for source in sources:
        with gzip.open(source) as lines:
            articles |= {article["text"]: article["mentions"] for article in map(json.loads, lines)}
    cuts = {text: cut for text in articles if (cut := text.find(". ", len(text) // 2) + 2) > 1}
    with path.open("w") as out:
        for number, (one, other) in enumerate(Random(0).sample(list(permutations(cuts, 2)), count)):
            shift = cuts[one] - cuts[other]
            spans = [(m["start"], m["end"]) for m in articles[one] if m["end"] <= cuts[one]]
            spans += [
                (m["start"] + shift, m["end"] + shift) for m in articles[other] if m["start"] >= cuts[other]
            ]
            document = {"id": number, "text": one[: cuts[one]] + other[cuts[other] :]}
            given = {"mentions": [{"start": start, "end": end} for start, end in spans]} if with_spans else {}
            out.write(json.dumps(document | given) + "\n")


@contextmanager
def dask_cluster(folder: Path) -> Iterator[tuple[str, list[psutil.Process]]]:
    with ExitStack() as stack:

        def start(*arguments) -> psutil.Process:
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen([PROGRAMS / "dask", *arguments, *local], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        from distributed import Client

        (file := folder / "scheduler.json").unlink(missing_ok=True)
        worker = [
            "worker",
            "--scheduler-file",
            file,
            "--nthreads",
            "1",
            "--no-nanny",
            "--local-directory",
            folder,
        ]
        processes = [
            start("scheduler", "--port", "0", "--scheduler-file", file),
            start(*worker),
            start(*worker),
        ]
        with Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(2)
            address = client.scheduler.address
        yield address, processes


def measure(command: list, others: list[psutil.Process]) -> tuple[float, float, float, float]:
    """Return the seconds, the CPU-seconds of all processes and of the main one, and the peak in MB."""
    before = sum(sum(process.cpu_times()[:2]) for process in others)
    start, peak, cpu = time.perf_counter(), 0, {}
    main = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while main.poll() is None:
        with suppress(psutil.Error):
            processes = [main, *main.children(), *others]
            cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
            # PSS counts a page that several share, such as the index's, once in all. macOS lacks it.
            memories = [process.memory_full_info() for process in processes]
            peak = max(peak, sum(getattr(memory, "pss", memory.uss) for memory in memories))
        with suppress(psutil.TimeoutExpired):
            main.wait(0.2)
    assert main.returncode == 0, command
    return time.perf_counter() - start, sum(cpu.values()) - before, cpu[main.pid], peak / 1e6


def row(way: str, linker: Path, corpus: Path, count: int) -> str:
    workers, options = WAYS[way]
    output, reference = corpus.with_suffix(".out"), corpus.with_suffix(".reference")
    with ExitStack() as stack:
        if "--store" in options:
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=corpus.parent)))
            for part in ("manifest.json", "stages"):
                (copy / part).symlink_to(linker.absolute() / part)
            linker = copy
        address, others = (None, []) if workers else stack.enter_context(dask_cluster(corpus.parent))
        where = ["--workers", str(workers)] if workers else ["--scheduler", address]
        command = [PROGRAMS / "doser", "link", linker, corpus, "-o", output, *where, *options]
        seconds, cpu, main_cpu, peak = measure(command, others)
    if "nif" not in options:
        assert not reference.exists() or filecmp.cmp(output, reference, shallow=False), f"{way} differs"
        output.replace(reference)
    rates = f"{count / seconds:,.0f} | {count / cpu:,.0f}"
    return f"| {way} | {count:,} | {rates} | {main_cpu / cpu:.0%} | {peak:,.0f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="articles, as .jsonl.gz")
    parser.add_argument("--documents", type=int, default=1000, help="the smaller size; the other is tenfold")
    parser.add_argument("--find", action="store_true", help="give no spans, so that mentions are found")
    parser.add_argument("--way", action="append", choices=WAYS)
    arguments = parser.parse_args()
    print(
        "| Run | Documents | a second | a CPU-second | Main process's share of CPU | Peak MB |\n"
        + "|---" * 6
        + "|"
    )
    for count in (arguments.documents, 10 * arguments.documents):
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpus.jsonl")
            write_corpus(arguments.sources, count, corpus, with_spans=not arguments.find)
            for way in arguments.way or WAYS:
                print(row(way, arguments.linker, corpus, count), flush=True)
