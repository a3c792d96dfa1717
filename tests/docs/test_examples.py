"""Every fenced command and example of the manual is run. Only its addresses are changed."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from functools import cache

import pytest
from distributed import LocalCluster

from linker import Linker, read_documents
from tests.docs import published
from tests.docs.files import write_files
from tests.docs.pages import PAGES, examples
from tests.docs.reader import Reader
from tests.remote.articles import LINKS

NOT_FOR_DOSER = ("nginx", "mermaid")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, sample):
    """`DIR` has the sample KB, a corpus, and stored documents and a table."""
    folder = tmp_path_factory.mktemp("reader")
    write_files(folder, sample)
    linker = Linker.build(folder / "DIR", folder / "kb.ttl", corpus=folder / "train.jsonl")
    linker.results.add(list(linker.link_all(read_documents(folder / "articles.jsonl"))))
    linker.results.add(linker.link_table(folder / "towns.csv"))
    return folder


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def stand_ins(request, mock, servers, monkeypatch):
    @cache
    def store(name):
        server = request.getfixturevalue(name)
        server.load(published.rdf(published.DBPEDIA + published.WIKIDATA).decode())
        server.load(':quill rdfs:label "Brindle Quill" .', "https://kb.example/products")
        server.load(':news <http://schema.org/articleBody> "We drove from Dallas to Waco, Texas." .')
        return server

    @cache
    def mirror():
        files = published.mirrored()
        return mock(lambda call: (200, {}, files[call.path]) if call.path in files else (404, {}, b"")).url

    def scheduler(_):
        cluster = LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        )
        return servers.enter_context(cluster).scheduler_address

    def virtuoso(_):
        root = store("virtuoso").root
        store("virtuoso").graphs.add(LINKS)  # to be cleared for the next test
        for name, value in {"URL": root, "USER": "dba", "PASSWORD": "dba"}.items():
            monkeypatch.setenv(f"DOSER_LOGIN_{name}", value)
        return root

    return {
        r"http://localhost:7878": lambda _: store("oxigraph").root,
        r"http://localhost:8890": virtuoso,
        r"https://(dbpedia\.org|query\.wikidata\.org|kb\.example)/sparql": lambda _: store("oxigraph").url,
        r"(doser fetch \w[^#\n]*?)( --mirror \S+)?\s*(#.*)?$": lambda at: f"{at[1]} --mirror {mirror()}",
        r"\b(fetch\(.*)\)": lambda at: f"{at[1]}, mirror={mirror()!r})",
        r"tcp://HOST:8786": scheduler,
        r"/shared/DIR": "DIR",
    }


@pytest.fixture
def outside(mock, monkeypatch):
    """An address without a stand-in ends at this proxy, and so is never called."""
    proxy = mock(lambda _: (404, {}, b""))
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return proxy


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_a_reader_can_follow_the_page(page, prepared, stand_ins, servers, outside, tmp_path, monkeypatch):
    if not shutil.which("curl"):
        (pytest.fail if os.getenv("CI") else pytest.skip)("curl is not installed: see .ci/run")
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "reader"))
    monkeypatch.setenv("TMPDIR", servers.enter_context(tempfile.TemporaryDirectory()))
    reader = Reader(stand_ins, servers)

    for language, text in examples(page):
        if language not in NOT_FOR_DOSER:
            reader.follow(language, text)

    assert outside.calls == []
