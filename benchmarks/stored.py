"""CPU seconds of storing, querying, listing, reviewing, correcting and deleting, at sizes ten times apart.

The links are made up from the KB's labels, so that linking takes none of the time. A document is a sentence
with 3 links, a table has 2 linked columns, and a book repeats one name in a tenth of its links.
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from measuring import ask, copy_without_results, cpu_seconds, doser, served

from linker import Document, Link, LinkedDocument, LinkedTable, Linker, Table
from linker.documents.tables.model import Cell, Column
from linker.stored import QueryLimits

LIMITS = QueryLimits(seconds=300)
ASK = "ASK { [] a nif:Context }"
Figures = Iterator[tuple[str, float]]


class Maker:
    def __init__(self, linker: Linker) -> None:
        self.random, entities = random.Random(1), linker.index.entities
        chosen = self.random.choices(range(linker.summary.entities), k=5000)
        self.entities = [
            (entities.labels[number] or "unnamed", entities.iris.restore_key(number)) for number in chosen
        ]

    def link(self, start: int, label: str, iri: str) -> Link:
        confidence = round(self.random.uniform(0.5, 1), 4)
        return Link(start, start + len(label), label, iri, confidence, types=("urn:class:a",), source="kb")

    def document(self, name: str, entities: list[tuple[str, str]] | None = None) -> LinkedDocument:
        links, start = [], 0
        for label, iri in entities or self.random.sample(self.entities, 3):
            links.append(self.link(start, label, iri))
            start += len(label + " lies not far from ")
        text = " lies not far from ".join(link.surface for link in links) + "."
        return LinkedDocument(Document(text, id=name), tuple(links), "auto")


def megabytes(folder: Path) -> float:
    """Of a linker's view. A file counts once, and not at all if it is shared with the KB."""
    view, kb = (
        {f.stat().st_ino: f.stat().st_size for f in (folder / part).rglob("*")}
        for part in ("results/view", "stages")
    )
    return sum(size for inode, size in view.items() if inode not in kb) / 1e6


def first_query(linker: Linker, after: str) -> tuple[str, float]:
    return f"First query after {after}", cpu_seconds(linker.results.query, ASK)


def documents(linker: Linker, size: int) -> Figures:
    results, maker, folder = linker.results, Maker(linker), linker.directory
    made = [maker.document(str(number)) for number in range(size)]
    yield "First query of all, which compares the sources", cpu_seconds(results.query, ASK)
    yield "Store", cpu_seconds(results.add, made)
    yield first_query(linker, "that")
    yield "Journal, MB", (folder / "results/journal.sqlite").stat().st_size / 1e6
    yield "View, MB", megabytes(folder)
    key, entity = f"urn:doser:document:{size // 2}#", made[0][0].entity
    queries = {
        "Query: one document's links": f"SELECT * {{ GRAPH <urn:doser:document:{quote(key, safe=':')}> "
        "{ ?m itsrdf:taIdentRef ?e } }",
        "Query: the texts that mention an entity": f"SELECT ?text {{ ?m itsrdf:taIdentRef <{entity}> ; "
        "nif:referenceContext/nif:isString ?text }",
        "Query: the 10 commonest entities": "SELECT ?e (COUNT(*) AS ?n) { [] itsrdf:taIdentRef ?e } "
        "GROUP BY ?e ORDER BY DESC(?n) LIMIT 10",
        "Query: links by KB class": "SELECT ?c (COUNT(*) AS ?n) { [] itsrdf:taIdentRef ?e . ?e a ?c } "
        "GROUP BY ?c",
    }
    answers = []
    for name, query in queries.items():
        yield name, cpu_seconds(lambda query=query: answers.append(results.query(query, limits=LIMITS)))
        assert answers[-1].rows(), name
    yield "Store one more", cpu_seconds(results.add, maker.document("one more"))
    yield first_query(linker, "one write")
    link = made[size // 2][0]
    yield "Correct a link", cpu_seconds(results.correct, key, entity, span=(link.start, link.end))
    yield "Review queue of 20", cpu_seconds(results.review)
    yield "`doser query`, start included", cpu_seconds(doser, "query", folder, ASK)
    yield "`doser list`", cpu_seconds(doser, "list", folder)
    yield "`doser export`", cpu_seconds(doser, "export", folder)
    yield from over_http(folder, key, link)
    for which, age in {"the last": 1, "the 100th last": 100, "the middle one": size // 2}.items():
        yield f"Delete {which}", cpu_seconds(results.delete, f"urn:doser:document:{size - age}#")
        yield first_query(linker, f"deleting {which}")


def over_http(folder: Path, key: str, link: Link) -> Figures:
    correction = json.dumps({"key": key, "start": link.start, "end": link.end, "entity": None}).encode()
    requests = {
        "/sparql": (f"/sparql?query={quote(ASK)}",),
        "/api/documents": ("/api/documents",),
        "/api/review": ("/api/review",),
        "/api/correction": ("/api/correction", correction, "application/json", "PUT"),
    }
    with served(folder) as server:
        connection = server.connect()
        for route, request in requests.items():
            ask(connection, *request)
            before = server.cpu_seconds()
            for _ in range(10):
                ask(connection, *request)
            yield f"`{route}`", (server.cpu_seconds() - before) / 10


def table(linker: Linker, size: int) -> Figures:
    results, maker = linker.results, Maker(linker)
    rows = [maker.random.sample(maker.entities, 2) for _ in range(size // 2)]
    cells = (Cell(r, c, maker.link(0, *cell)) for r, row in enumerate(rows, 1) for c, cell in enumerate(row))
    columns = Column(0, "A", None, 0), Column(1, "B", None, 0)
    whole = Table([["A", "B"], *([label for label, _ in row] for row in rows)])
    yield "Store", cpu_seconds(results.add, LinkedTable(whole, tuple(cells), columns, (), "auto"))
    yield first_query(linker, "that")
    yield "Journal, MB", (linker.directory / "results/journal.sqlite").stat().st_size / 1e6
    yield "View, MB", megabytes(linker.directory)
    key = next(results.entries()).key
    yield "Correct a cell of the last row", cpu_seconds(results.correct, key, None, cell=(len(rows) - 1, 1))
    yield first_query(linker, "the correction")
    yield "Read it back", cpu_seconds(results.get, key)
    yield "Review queue of 20", cpu_seconds(results.review)


def book(linker: Linker, size: int) -> Figures:
    results, maker = linker.results, Maker(linker)
    named = [maker.random.choice(maker.entities) if n % 10 else maker.entities[0] for n in range(size)]
    made = maker.document("book", named)
    yield "Store", cpu_seconds(results.add, made)
    key, span = next(results.entries()).key, (0, made[0].end)
    yield "Correct a name everywhere", cpu_seconds(results.correct, key, None, span=span, repeats=True)
    yield "Export", cpu_seconds(results.export, BytesIO())
    yield "Undo it", cpu_seconds(results.undo_correction, key, span=span, repeats=True)


WORK = {"documents": documents, "cells": table, "links of a book": book}


def measure(folder: Path, kind: str, size: int) -> dict[str, float]:
    figures = {}
    for name, figure in WORK[kind](Linker.open(folder), size):
        figures[name] = figure
        print(f"{size:,} {kind}. {name}: {figure:,.3f}", file=sys.stderr)
    return figures | {"Peak memory, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linker", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], help="a book has a fifth")
    parser.add_argument("--only", choices=WORK, action="append")
    parser.add_argument("--scratch", type=Path, help="where the linker is copied to; by default, beside it")
    arguments = parser.parse_args()
    for kind in arguments.only or WORK:
        sizes, runs = [size // 5 if WORK[kind] is book else size for size in arguments.sizes], []
        for size in sizes:
            with (
                copy_without_results(arguments.linker, arguments.scratch) as folder,
                multiprocessing.get_context("spawn").Pool(1) as fresh,
            ):
                runs.append(fresh.apply(measure, (folder, kind, size)))
        print(
            "\n| |", " | ".join(f"{size:,} {kind}" for size in sizes), "|\n" + "|---" * (len(sizes) + 1) + "|"
        )
        for name in runs[0]:
            print(f"| {name} |", " | ".join(f"{run[name]:,.3f}" for run in runs), "|", flush=True)
