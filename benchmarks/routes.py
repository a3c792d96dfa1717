"""CPU time and peak memory of one request to each route: at a usual size, at ten times it, and at a book's.

Each request gets a new process, which is warmed on a small one. There is no network. Memory is what the
request adds to the peak, with the pages of the index that it reads.
"""

import argparse
import json
import multiprocessing
import os
import resource
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from measuring import copy_without_results, cpu_seconds
from posting import request_for

from linker import Document, Linker, Mention, read_documents
from linker.web.app import create_app

BOOK = 3_200_000
CHARACTERS, ROWS, COUNT = (32_000, 320_000, BOOK), (1000, 10_000, 100_000), (100, 1000, 10_000)
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


def joined(documents: list[Document], length: int) -> Document:
    """The documents one after another, and again if they are too few."""
    texts, mentions, start = [], [], 0
    for document in cycle(documents):
        texts.append(document.text)
        mentions += [Mention(start + each.start, start + each.end) for each in document.mentions]
        if (start := start + len(document.text) + 2) > length:
            break
    return Document("\n\n".join(texts), tuple(mentions), "book")


def names(documents: list[Document], count: int) -> list[str]:
    found = (" ".join(each.text[m.start : m.end].split()) for each in documents for m in each.mentions)
    return list(islice(cycle(found), count))


def rows(documents: list[Document], count: int) -> list[list[str]]:
    return [["Name", "Number"], *([name, str(n)] for n, name in enumerate(names(documents, count)))]


def short(documents: list[Document], count: int) -> list[Document]:
    found = enumerate(names(documents, count))
    return [Document(f"About {name}.", (Mention(6, 6 + len(name)),), str(n)) for n, name in found]


def tsv(documents: list[Document], count: int) -> str:
    return "\n".join(map("\t".join, rows(documents, count)))


def queries(documents: list[Document], count: int) -> str:
    given = names(documents, count + 1)
    batch = {n: {"query": given[n], "properties": [{"pid": "in", "v": given[n + 1]}]} for n in range(count)}
    return urlencode({"queries": json.dumps(batch)})


def form(documents: list[Document], length: int) -> str:
    return urlencode({"text": joined(documents, length).text})


CASES = {
    "text": ("/nif", "text/plain", "characters", CHARACTERS, lambda d, n: joined(d, n).text),
    "NIF with spans": (
        "/nif",
        "text/turtle",
        "characters",
        CHARACTERS,
        lambda d, n: request_for(joined(d, n)),
    ),
    "NIF contexts": (
        *("/nif", "text/turtle", "contexts", COUNT),
        lambda d, n: b"".join(map(request_for, short(d, n))),
    ),
    "explained": (
        *("/api/link", JSON, "characters", CHARACTERS),
        lambda d, n: json.dumps({"text": joined(d, n).text, "explain": True}),
    ),
    "batch": (
        *("/api/batch", JSON, "documents", COUNT),
        lambda d, n: json.dumps({"documents": [{"text": each.text} for each in short(d, n)]}),
    ),
    "annotate": ("/rest/annotate", FORM, "characters", CHARACTERS, form),
    "TSV": ("/table", "text/tab-separated-values", "rows", ROWS, tsv),
    "rows": ("/api/table", JSON, "rows", ROWS, lambda d, n: json.dumps({"rows": rows(d, n)})),
    "a property each": ("/reconcile", FORM, "queries", (20, 200), queries),
}


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1 << (20 if sys.platform == "darwin" else 10)
    )


def measured(folder: Path, route: str, media_type: str, warming, body) -> tuple[float, float]:
    client = create_app(Linker.open(folder)).test_client()

    def post(data) -> None:
        reply = client.post(route, data=data, content_type=media_type)
        assert reply.status_code == 200, reply.text

    post(warming)
    before = peak_mb()
    return cpu_seconds(post, body), peak_mb() - before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    parser.add_argument("documents", type=Path, nargs="+", help="files of documents with spans")
    parser.add_argument("--only", action="append", choices=CASES)
    parser.add_argument("--scratch", type=Path, help="where the linker is copied to; by default, beside it")
    arguments = parser.parse_args()
    given = [replace(d, id=None) for file in arguments.documents for d in read_documents(file) if d.mentions]
    print("| Request | Usual size | CPU s, MB | 10 times | 100 times |\n|---|---|---|---|---|")
    for name in arguments.only or CASES:
        route, media_type, unit, sizes, make = CASES[name]
        costs = []
        for size in sizes:
            bodies = make(given[::-1], sizes[0] // 4), make(given, size)
            with (
                copy_without_results(arguments.linker, arguments.scratch) as folder,
                multiprocessing.get_context("fork").Pool(1) as fresh,
            ):
                costs.append(
                    "{:.2f}, {:.0f}".format(*fresh.apply(measured, (folder, route, media_type, *bodies)))
                )
        print(f"| `{route}`, {name} | {sizes[0]:,} {unit} | {' | '.join(costs)} |", flush=True)
