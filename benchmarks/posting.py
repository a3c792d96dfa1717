"""Documents per CPU-second through POST /nif with 8 clients, beside the Python API and the command line.

Each way gets a new process, which is warmed on a few documents and then timed on the others, once each.
"""

import argparse
import multiprocessing
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from measuring import ask, copy_without_results, cpu_seconds, doser, served, with_gold_links, written

from linker import Linker, Mention, read_documents

CLIENTS, WARMING = 8, 32
IN_PYTHON = {
    "`link`, a document a call": lambda linker, documents: [linker.link(each) for each in documents],
    "`link_all`": lambda linker, documents: list(linker.link_all(documents)),
}


def python_rate(folder: Path, documents, way: str) -> float:
    linker = Linker.open(folder)
    IN_PYTHON[way](linker, documents[:WARMING])
    return (len(documents) - WARMING) / cpu_seconds(IN_PYTHON[way], linker, documents[WARMING:])


def request_for(document) -> bytes:
    """As GERBIL sends it: the text and its spans, without links."""
    unlinked = replace(document, mentions=tuple(replace(each, entities=()) for each in document.mentions))
    lines = written(with_gold_links(unlinked)).split(b"\n")
    return b"\n".join(b"." if line.startswith(b"\titsrdf:taIdentRef") else line for line in lines)


def http_rates(folder: Path, requests: list[bytes], route: str, clients: int) -> tuple[float, float]:
    """Per CPU-second of the server's processes, and per second."""
    with served(folder) as server, ThreadPoolExecutor(clients) as pool:
        mine = threading.local()

        def post(body: bytes) -> None:
            mine.connection = getattr(mine, "connection", None) or server.connect()
            assert ask(mine.connection, route, body).headers["Doser-Storage"] in ("stored=1", "none")

        list(pool.map(post, requests[:WARMING]))
        cpu, start = server.cpu_seconds(), time.perf_counter()
        count = len(list(pool.map(post, requests[WARMING:])))
        return count / (server.cpu_seconds() - cpu), count / (time.perf_counter() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    parser.add_argument("documents", type=Path, nargs="+", help="files of documents with spans")
    parser.add_argument("--scratch", type=Path, help="where the linker is copied to; by default, beside it")
    arguments = parser.parse_args()
    given = (document for file in arguments.documents for document in read_documents(file))
    documents = [
        replace(each, id=str(number), mentions=tuple(Mention(m.start, m.end) for m in each.mentions))
        for number, each in enumerate({each.text: each for each in given if each.mentions}.values())
    ]
    requests = list(map(request_for, documents))
    print(f"| {len(documents) - WARMING:,} documents | per CPU-second | per second |\n|---|---|---|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for way in IN_PYTHON:
            print(f"| {way} | {fresh.apply(python_rate, (arguments.linker, documents, way)):,.0f} | |")
    for route, clients in ("/nif", CLIENTS), ("/nif?store=false", CLIENTS), ("/nif", 1):
        with copy_without_results(arguments.linker, arguments.scratch) as folder:
            per_cpu, per_second = http_rates(folder, requests, route, clients)
        print(f"| `POST {route}`, clients: {clients} | {per_cpu:,.0f} | {per_second:,.0f} |", flush=True)
    with copy_without_results(arguments.linker, arguments.scratch) as folder:
        (file := folder.with_name("documents.ttl")).write_bytes(b"".join(requests))
        seconds = cpu_seconds(doser, "link", folder, file, "--store", "--format", "nif")
    print(f"| `doser link --store`, NIF in and out, start included | {len(documents) / seconds:,.0f} | |")
