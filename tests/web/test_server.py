import gc
import json
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pytest
from pynif import NIFCollection
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from linker import Linker
from linker.web.settings import MAX_PENDING_QUERIES

KB = "http://example.org/kb/"
DOCS = Path(__file__).parents[2] / "docs"
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def test_pynif_gets_its_spans_back_linked(server):
    sent = NIFCollection(uri="http://example.org/collection")
    context = sent.add_context(uri="http://example.org/pynif", mention="😀 Berlin is in Germany.")
    context.add_phrase(beginIndex=2, endIndex=8)
    context.add_phrase(beginIndex=15, endIndex=22)

    reply = server.call(
        "POST", "/nif/d2kb", sent.dumps(format="turtle").encode(), {"Content-Type": "text/turtle"}
    )

    (linked,) = NIFCollection.loads(reply.text, format="turtle").contexts
    assert {phrase.mention: phrase.taIdentRef for phrase in linked.phrases} == {
        "Berlin": KB + "Berlin",
        "Germany": KB + "Germany",
    }


@pytest.mark.parametrize(
    ("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_the_manuals_query_finds_the_documents_that_mention_a_city_in_texas(server, method, encoding):
    server.post_text("We drove from Dallas to Fort Worth.", "http://example.org/trip#")
    server.post_text("Berlin is far from Texas.", "http://example.org/atlas#")
    endpoint = SPARQLWrapper(server.url + "/sparql", returnFormat=JSON)
    endpoint.setQuery(re.search(r"```sparql\n(.*?)```", (DOCS / "sparql.md").read_text(), re.DOTALL)[1])
    endpoint.setMethod(method)
    endpoint.setRequestMethod(encoding)

    rows = endpoint.queryAndConvert()["results"]["bindings"]

    assert {(row["document"]["value"], row["name"]["value"]) for row in rows} == {
        ("http://example.org/trip#char=0,35", "Dallas"),
        ("http://example.org/trip#char=0,35", "Fort Worth"),
    }


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")  # SPARQLWrapper still uses it
def test_sparqlwrapper_reads_a_graph_with_its_default_settings(server):
    endpoint = SPARQLWrapper(server.url + "/sparql")
    endpoint.setQuery(f"CONSTRUCT WHERE {{ <{KB}Waco> rdfs:label ?label }}")

    assert [str(label) for label in endpoint.queryAndConvert().objects()] == ["Waco"]


def test_whichever_worker_answers_it_sees_an_acknowledged_write(server):
    def write_then_read(number):
        server.post_text("Germany.", f"http://example.org/parallel/{number}#")
        return server.ask(f"<http://example.org/parallel/{number}#char=0,7> itsrdf:taIdentRef <{KB}Germany>")

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(write_then_read, range(18)))


def test_requests_that_are_served_together_get_the_replies_that_they_would_get_alone(server):
    texts = ["Paris, Texas.", "Berlin is in Germany.", "We drove from Dallas to Waco.", "Nothing."] * 6

    def post(number):
        return server.post_text(texts[number], f"http://example.org/together/{number}#")

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(post, range(len(texts))))
    alone = list(map(post, range(len(texts))))

    assert [reply.text for reply in together] == [reply.text for reply in alone]
    assert {reply.headers["Doser-Storage"] for reply in together} == {"stored=1"}
    assert {reply.headers["Doser-Storage"] for reply in alone} == {"unchanged=1"}


def test_the_commands_and_a_running_server_see_each_others_writes(server, served_dir, doser, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "http://example.org/command", "text": "France."}))
    assert doser("link", served_dir, tmp_path / "in.jsonl", "--store").returncode == 0
    server.post_text("Spain.", "http://example.org/request#")

    assert server.ask("<http://example.org/command#char=0,7> nif:isString 'France.'")
    assert json.loads(doser("query", served_dir, "ASK { [] nif:isString 'Spain.' }").stdout)["boolean"]
    assert '"Spain."' in doser("export", served_dir).stdout


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused_and_not_cut(server, chunked):
    body = b" " * (20 << 20)
    reply = server.call("POST", "/nif", iter([body]) if chunked else body, {"Content-Type": "text/plain"})

    assert reply.status == 413
    assert "limit of 1 MB" in reply.text


def test_service_is_refused_and_nobody_is_called(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reply = server.query(
            f"ASK {{ SERVICE <http://127.0.0.1:{listener.getsockname()[1]}/> {{ ?s ?p ?o }} }}"
        )

        assert (reply.status, reply.text[:18]) == (400, "SERVICE is refused")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_busy_port_is_a_plain_error(server, served_dir, doser):
    second = doser("serve", served_dir, "--port", server.port, timeout=60)

    assert second.returncode == 1
    assert f"port {server.port}" in second.stderr
    assert "Traceback" not in second.stderr


def test_a_public_address_needs_a_token(doser, tmp_path, monkeypatch):
    monkeypatch.delenv("DOSER_TOKEN", raising=False)
    refused = doser("serve", tmp_path / "no-linker", "--host", "0.0.0.0", "--port", "0", timeout=60)

    assert refused.returncode == 1
    assert "DOSER_TOKEN" in refused.stderr


def test_the_token_and_the_time_limit_come_from_the_command(serve, linker):
    server = serve(linker.directory, "--query-timeout", "0.3", DOSER_TOKEN="sesame")
    headers = {"Authorization": "Bearer sesame", "Content-Type": "application/sparql-query"}
    reply = server.call("POST", "/sparql", ENDLESS, headers)

    assert server.query("ASK {}").status == 401
    assert reply.status == 422
    assert "time limit of 0.3 s" in reply.text


def test_slow_queries_leave_threads_for_linking(serve, linker):
    server = serve(linker.directory, "--workers", "1", "--query-concurrency", "1", "--query-timeout", "600")
    with ThreadPoolExecutor(MAX_PENDING_QUERIES + 8) as pool:
        queries = [pool.submit(server.query, ENDLESS) for _ in range(MAX_PENDING_QUERIES + 8)]
        try:
            assert next(as_completed(queries)).result().status == 503
            assert server.post_text("Waco.", "http://example.org/busy#").status == 200
        finally:
            server.kill()


def test_an_acknowledged_document_survives_kill_9(serve, linker):
    server = serve(linker.directory)
    acknowledged = []

    def write_and_query(number):
        if server.post_text("Waco.", f"http://example.org/{number}#").status == 200:
            acknowledged.append(f"http://example.org/{number}#char=0,4")
        server.query("ASK {}")

    with ThreadPoolExecutor(4) as pool:
        requests = [pool.submit(write_and_query, number) for number in range(200)]
        requests[8].result()
        server.kill()

    rows = json.loads(serve(linker.directory).query(f"SELECT ?s {{ ?s itsrdf:taIdentRef <{KB}Waco> }}").text)
    assert acknowledged
    assert {row["s"]["value"] for row in rows["results"]["bindings"]} >= set(acknowledged)


def test_a_rebuild_under_a_running_server_keeps_the_results_and_brings_the_new_kb(serve, linker, turtle):
    server = serve(linker.directory)
    server.post_text("Waco.", "http://example.org/before#")
    assert not server.ask("?shop rdfs:label 'Brindle Ltd'")

    Linker.build(
        linker.directory, turtle(f':brindle rdfs:label "Brindle Ltd" ; ex:in <{KB}Waco> .', "shops.ttl")
    )

    assert server.ask("[] itsrdf:taIdentRef ?city . ?shop rdfs:label 'Brindle Ltd' ; ?in ?city")
    assert (
        "shop.example/id/brindle" in server.post_text("Brindle Ltd hired.", "http://example.org/after#").text
    )


def test_the_sample_is_served_from_a_folder_that_a_stop_removes(serve, tmp_path):
    server = serve(TMPDIR=str(tmp_path))
    server.post_text("Waco.", "http://example.org/sample#")
    assert server.ask(f"[] itsrdf:taIdentRef <{KB}Waco>")
    assert list(tmp_path.iterdir())

    assert server.stop(signal.SIGTERM) == 0
    assert not list(tmp_path.iterdir())


def test_threads_may_open_a_linker_at_once_as_they_do_after_a_rebuild(sample_dir):
    class Garbage:
        """Collecting it runs Python code, which lets another thread in, even amid a call into C."""

        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0)
            if opening:
                Garbage()

    opening = True
    Garbage()
    thresholds = gc.get_threshold()
    gc.set_threshold(20)
    try:
        with ThreadPoolExecutor(4) as threads:
            linkers = list(threads.map(Linker.open, [sample_dir] * 8))
    finally:
        opening = False
        gc.set_threshold(*thresholds)

    assert len({linker.summary.entities for linker in linkers}) == 1
