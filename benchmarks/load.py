"""Many clients at once on a served linker, mixing /nif, /sparql and /reconcile.

The first and the last third of the time are calm. In the second, some clients run queries that never end,
and further connections stay silent, stall in a header or trickle an upload. It exits with 1 at any reply
but 200, a slow query's 422 or a 503 with Retry-After, and if an acknowledged document is missing.
"""

import argparse
import json
import os
import random
import socket
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from measuring import Served, copy_without_results, served

from linker import Linker, read_documents

PHASES = ("calm", "slow queries and callers", "calm again")
MIX = {"/nif": 70, "/reconcile": 20, "/sparql": 10}
FORM = "application/x-www-form-urlencoded"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
STALLS = (
    b"",
    b"POST /nif HTTP/1.1\r\nHost: localhost\r\nX-Slow: ",
    b"POST /nif HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\nContent-Length: 999999\r\n\r\n",
)


class Load:
    def __init__(self, server: Served, texts: list[str], seconds: float) -> None:
        self.server, self.texts, self.seconds, self.started = server, texts, seconds, time.monotonic()
        self.replies: dict[tuple[int, str], list[tuple[int, float]]] = defaultdict(list)
        self.acknowledged: list[str] = []
        self.faults: list[str] = []

    def phase(self) -> int:
        return int(len(PHASES) * (time.monotonic() - self.started) / self.seconds)

    def client(self, number: int, is_slow: bool) -> None:
        chance, count = random.Random(number), 0
        with closing(self.server.connect()) as connection:
            while (phase := self.phase()) < len(PHASES):
                kind = "endless" if is_slow and phase == 1 else chance.choices(list(MIX), MIX.values())[0]
                key = f"http://example.org/load/{number}/{(count := count + 1)}#"
                route, media_type, body = self.request(kind, key, chance)
                start = time.monotonic()
                try:
                    connection.request("POST", route, body.encode(), {"Content-Type": media_type})
                    reply = connection.getresponse()
                    content = reply.read()
                except (OSError, HTTPException) as error:
                    self.faults.append(f"{kind}: {error!r}")
                    connection.close()
                    continue
                self.replies[phase, kind].append((reply.status, time.monotonic() - start))
                if reply.status == 503 and "Retry-After" in reply.headers:
                    connection.close()
                    time.sleep(min(int(reply.headers["Retry-After"]), self.seconds / 10))
                elif reply.status != (422 if kind == "endless" else 200):
                    self.faults.append(f"{kind}: {reply.status} {content[:200]!r}")
                elif kind == "/nif":
                    self.acknowledged.append(key)

    def request(self, kind: str, key: str, chance: random.Random) -> tuple[str, str, str]:
        text = chance.choice(self.texts)
        if kind == "/nif":
            return f"/nif?{urlencode({'prefix': key})}", "text/plain", text
        if kind == "/reconcile":
            names = [word for word in text.split() if word.istitle()][:10]
            return kind, FORM, urlencode({"queries": json.dumps({n: {"query": n} for n in names})})
        query = ENDLESS if kind == "endless" else "SELECT * { ?mention itsrdf:taIdentRef ?entity } LIMIT 20"
        return "/sparql", "application/sparql-query", query

    def stall(self, count: int) -> None:
        time.sleep(self.seconds / len(PHASES))
        with ExitStack() as held:
            address = "127.0.0.1", self.server.port
            callers = [
                (held.enter_context(socket.create_connection(address)), STALLS[n % 3]) for n in range(count)
            ]
            for caller, opening in callers:
                caller.sendall(opening)
            while self.phase() == 1:
                time.sleep(min(1, self.seconds / 30))
                for caller, opening in callers:
                    with suppress(OSError):
                        caller.sendall(b"a" if opening else b"")


def private_mb(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total >> 20


def folder_mb(folder: Path) -> int:
    """Snapshots are hard links, which count once."""
    sizes = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                status = Path(parent, name).stat()
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values()) >> 20


def watch(load: Load, folder: Path) -> None:
    print("| Second | CPU s | Stored | Server, private MB | Its queries, MB | DIR, MB |\n" + "|---" * 6 + "|")
    main = load.server.process
    while load.phase() < len(PHASES):
        time.sleep(load.seconds / 12)
        own = [main, *main.children()]
        queries = [each for each in main.children(recursive=True) if each not in own]
        figures = len(load.acknowledged), private_mb(own), private_mb(queries), folder_mb(folder)
        times = time.monotonic() - load.started, load.server.cpu_seconds()
        print("|", *(f"{n:,.0f} |" for n in (*times, *figures)), flush=True)


def report(load: Load) -> None:
    print("\n| Phase | Request | Statuses | Median ms | 95% | Longest |\n" + "|---" * 6 + "|")
    for (phase, kind), replies in sorted(load.replies.items()):
        statuses, seconds = zip(*replies, strict=True)
        counts = ", ".join(f"{status}: {count:,}" for status, count in sorted(Counter(statuses).items()))
        times = (f"{1000 * each:,.0f} |" for each in np.percentile(seconds, [50, 95, 100]))
        print(f"| {PHASES[phase]} | {kind} | {counts} |", *times)


def missing(server: Served, folder: Path, keys: list[str]) -> set[str]:
    """From the journal, or from what a query sees."""
    with closing(server.connect()) as connection:
        query = urlencode({"query": "SELECT ?text { ?text a nif:Context }"})
        connection.request("GET", f"/sparql?{query}", headers={"Accept": "text/tab-separated-values"})
        lines = connection.getresponse().read().decode().splitlines()
    seen = {line[1:].partition("char=")[0] for line in lines}
    return set(keys) - (seen & {entry.key for entry in Linker.open(folder).results.entries()})


def main(arguments: argparse.Namespace) -> None:
    texts = [document.text for file in arguments.documents for document in read_documents(file)]
    with (
        copy_without_results(arguments.linker, arguments.scratch) as folder,
        served(folder, "--query-timeout", str(arguments.query_timeout)) as server,
    ):
        load = Load(server, texts, arguments.seconds)
        with ThreadPoolExecutor(arguments.clients + 1) as pool:
            tasks = [pool.submit(load.client, n, n < arguments.slow) for n in range(arguments.clients)]
            tasks.append(pool.submit(load.stall, arguments.stalled))
            watch(load, folder)
            for task in tasks:
                task.result()
        report(load)
        lost = missing(server, folder, load.acknowledged)
    print(f"\n{len(load.acknowledged):,} acknowledged, {len(lost):,} missing, {len(load.faults):,} faults")
    for fault, count in Counter(load.faults).most_common(10):
        print(f"{count:,} times {fault}")
    sys.exit(bool(lost or load.faults or not load.acknowledged))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    parser.add_argument("documents", type=Path, nargs="+", help="files of texts to post")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--slow", type=int, default=6, help="how many of the clients run the endless queries")
    parser.add_argument("--stalled", type=int, default=150, help="further connections, silent or slow")
    parser.add_argument("--query-timeout", type=float, default=30)
    parser.add_argument("--scratch", type=Path, help="where the linker is copied to; by default, beside it")
    main(parser.parse_args())
