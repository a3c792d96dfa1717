import gzip
import os
import shutil
from dataclasses import dataclass
from itertools import count

import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, QueryResultsFormat, RdfFormat, Store, parse

from kb_store.progress import silent
from kb_store.remote.downloading import Endpoint, download
from linker import Document, Linker
from sparql.client import Client
from sparql.writing import Updater
from tests.remote.articles import ID, KB, LINKS
from tests.servers import Oxigraph


@pytest.fixture(autouse=True)
def no_logins_and_no_pauses(monkeypatch):
    for name in list(os.environ):
        if name.startswith("DOSER_LOGIN"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("sparql.sessions.BACKOFF_SECONDS", 0)


@dataclass
class Site:
    server: object
    to: str
    graph_store: str

    def update(self, operation):
        with Updater(self.to) as updater:
            updater.update([operation])

    def rows(self, variables, pattern, graph=LINKS):
        """By pages, for the row cap."""
        query = f"SELECT {variables} {{ GRAPH <{graph}> {{ {pattern} }} }} ORDER BY {variables}"
        rows = []
        with Client(self.server.url) as client:
            while page := client.select(f"{query} LIMIT 9 OFFSET {len(rows)}"):
                rows += [tuple(row[name[1:]].value for name in variables.split()) for row in page]
        return set(rows)

    def mentions(self):
        found = self.rows("?s ?o", "?s <http://schema.org/mentions> ?o")
        return {(s.removeprefix(ID), o.removeprefix(KB)) for s, o in found}

    def triples(self, graph=LINKS):
        return self.rows("?s ?p ?o", "?s ?p ?o", graph)


@pytest.fixture
def site_of(monkeypatch):
    def make(server):
        if isinstance(server, Oxigraph):
            return Site(server, f"{server.root}/update", f"{server.root}/store")
        for name, value in {"URL": server.root, "USER": "dba", "PASSWORD": "dba"}.items():
            monkeypatch.setenv(f"DOSER_LOGIN_{name}", value)
        server.graphs.add(LINKS)
        return Site(server, server.login_url, f"{server.root}/sparql-graph-crud-auth")

    return make


@pytest.fixture
def site(triple_store, site_of):
    """Each real server in turn, as a store to enrich."""
    return site_of(triple_store)


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(
        shutil.copytree(sample_dir, tmp_path / "own", ignore=shutil.ignore_patterns("results"))
    )


@pytest.fixture
def store(linker):
    def add(**texts):
        documents = [Document(text, id=ID + name) for name, text in texts.items()]
        return [receipt.key for receipt in linker.results.add(list(linker.link_all(documents)))]

    return add


@pytest.fixture
def answering(prefixes):
    """Turn Turtle into the function with which a mock answers queries truly."""

    def make(turtle):
        store = Store()
        store.load(prefixes + turtle, RdfFormat.TURTLE, lenient=True)
        headers = {"Content-Type": "application/sparql-results+json"}
        return lambda call: (200, headers, store.query(call.query).serialize(format=QueryResultsFormat.JSON))

    return make


@pytest.fixture
def read(tmp_path):
    """Return an endpoint's N-Triples, downloaded anew unless `folder` is given."""
    numbers = count()

    def run(url, folder=None, progress=silent, **cut):
        file = download(Endpoint(url, **cut), folder or tmp_path / f"work-{next(numbers)}", progress)
        return gzip.decompress(file.read_bytes()).decode()

    return run


@pytest.fixture(scope="session")
def graph_of(prefixes):
    """Parse Turtle or N-Triples into something that is equal for isomorphic graphs."""

    def canonical(turtle):
        dataset = Dataset(parse(prefixes + turtle, RdfFormat.TURTLE))
        dataset.canonicalize(CanonicalizationAlgorithm.RDFC_1_0)
        return sorted(map(str, dataset))

    return canonical
