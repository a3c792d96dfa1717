"""Runs that are killed, cut off or overtaken. A relay before the real server makes the faults."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_plus

import pytest
import requests

from linker import Document, DoserError, InputError, Linker, enrich
from sparql.errors import BusyError
from tests.remote.articles import BODY, FRANCE, ID, KB, LINKS, MAIN, TEXAS, articles

ARTICLES = articles(40)


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = requests.post(self.server.target + self.path, body, headers=dict(self.headers))
        content = self.server.meddle(unquote_plus(body.decode()), answer.content) if answer.ok else b""
        if content is not None:
            self.send_response(answer.status_code)
            for name in ("Content-Type", "WWW-Authenticate"):
                self.send_header(name, answer.headers.get(name, ""))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(site, monkeypatch):
    """Once the store has answered, `meddle(request, answer)` returns what to pass on; None hangs up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.target, server.meddle = site.server.root, lambda _, answer: answer
        server.root = f"http://127.0.0.1:{server.server_port}"
        server.to = site.to.replace(site.server.root, server.root)
        for name, value in {"URL": server.root, "USER": "dba", "PASSWORD": "dba"}.items():
            monkeypatch.setenv(f"DOSER_LOGIN_RELAY_{name}", value)
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def at(moment, act):
    """Meddle with the requests that hold the text `moment`."""
    return lambda request, answer: act() if moment in request else answer


def assert_whole(site, linker, **job):
    """The graph has as many triples as a first run into another would send, and its run."""
    fresh = enrich(linker, site.to, graph="urn:fresh", dry_run=True, **job)
    assert site.rows("?n", "{ SELECT (COUNT(*) AS ?n) { ?s ?p ?o } }") == {(str(fresh.triples_sent + 1),)}
    assert enrich(linker, site.to, **job).unchanged == fresh.added > 0


def test_a_killed_run_resumes(site, linker, relay):
    site.server.load(ARTICLES, MAIN)
    command = [Path(sys.executable).with_name("doser"), "enrich", linker.directory, "--to", relay.to]
    with subprocess.Popen([*command, "--text", BODY]) as process:
        relay.meddle = at("#Statement>", process.kill)
    assert process.returncode == -9
    relay.meddle = lambda _, answer: answer

    report = enrich(linker, relay.to, text=BODY)

    assert report.texts_linked == 0 and report.unchanged > 0 and report.added > 0
    assert_whole(site, linker, text=BODY)


@pytest.mark.parametrize("moment", ["#lastRun> <urn:uuid", "#Statement>", "#seal> ?o"])
def test_a_run_resumes_after_the_answer_to_a_change_was_lost(site, linker, store, relay, monkeypatch, moment):
    gone, _ = store(a=FRANCE, b=TEXAS)
    enrich(linker, site.to)
    linker.results.delete(gone)
    store(b=FRANCE, c=TEXAS)
    relay.meddle = at(moment, lambda: None)
    with monkeypatch.context() as patch, pytest.raises(DoserError, match="same command"):
        patch.setattr("linker.enrichment.sending.MOST_TRIPLES", 12)
        enrich(linker, relay.to)

    enrich(linker, site.to)

    assert {pair for pair in site.mentions() if pair[1] in ("Louvre", "Dallas")} == {
        ("b", "Louvre"),
        ("c", "Dallas"),
    }
    assert_whole(site, linker)


def test_a_second_run_is_refused_and_one_that_takes_over_stops_the_first(
    site, linker, store, relay, tmp_path, monkeypatch
):
    store(a=FRANCE, b=TEXAS)
    other = Linker.open(shutil.copytree(linker.directory, tmp_path / "other"))
    other.results.add([other.link(Document(TEXAS, id=ID + "a"))])
    monkeypatch.setattr("linker.enrichment.sending.MOST_TRIPLES", 40)
    refusals = []

    def meanwhile():
        for each in (linker, other):
            with pytest.raises(DoserError) as refusal:
                enrich(each, site.to)
            refusals.append(str(refusal.value))
        enrich(other, site.to, take_over=True)
        return b""

    relay.meddle = at("#Statement>", meanwhile)
    with pytest.raises(BusyError, match="another run"):
        enrich(linker, relay.to)

    assert "is running" in refusals[0] and "another linker" in refusals[1]
    assert ("a", "Dallas") in site.mentions() and ("a", "Louvre") not in site.mentions()
    assert_whole(site, other)


@pytest.mark.parametrize("query", ["SELECT ?s ?key", "SELECT DISTINCT ?s ?text"])
def test_an_incomplete_read_retracts_and_deletes_nothing(site, linker, relay, query):
    site.server.load(ARTICLES, MAIN)
    enrich(linker, relay.to, text=BODY)
    before = site.mentions()

    def without_one(request, answer):
        if not (request.startswith(f"query={query}") and BODY in request):
            return answer
        found = json.loads(answer)
        rows = found["results"]["bindings"]
        rows[:] = [row for row in rows if row["s"]["value"] != ID + "a3"]
        return json.dumps(found).encode()

    relay.meddle = without_one
    with pytest.raises(DoserError, match="incomplete"):
        enrich(linker, relay.to, text=BODY)

    assert site.mentions() == before and linker.results.count() == 40


def test_texts_come_from_one_store_and_its_login_stays_with_the_other(
    oxigraph, virtuoso, linker, doser, mock, site_of
):
    site = site_of(virtuoso)
    oxigraph.load(ARTICLES, MAIN)
    moved = mock(lambda _: (307, {"Location": oxigraph.url}, b""))

    done = doser("enrich", linker.directory, "--to", site.to, "--from", moved.url, "--text", BODY)

    assert ("a1", "Louvre") in site.mentions(), done.stderr
    assert moved.calls and not any("Authorization" in call.headers for call in moved.calls)
    assert site_of(oxigraph).triples() == set()


def test_a_graph_that_the_user_has_merged_our_links_into_is_not_undone(site, linker):
    site.server.load(f':a ex:body "{FRANCE}" ; <http://schema.org/mentions> <{KB}Louvre> .', MAIN)
    enrich(linker, site.to, text=BODY)
    site.update(f"INSERT {{ GRAPH <{MAIN}> {{ ?s ?p ?o }} }} WHERE {{ GRAPH <{LINKS}> {{ ?s ?p ?o }} }}")
    before = site.triples(MAIN)

    for to in (site.to, site.graph_store):
        with pytest.raises(InputError):
            enrich(linker, to, graph=MAIN, undo=True)
    with pytest.raises(InputError, match="only delete it whole"):
        enrich(linker, site.graph_store, graph=MAIN, undo=True, take_over=True)

    assert site.triples(MAIN) == before


def test_an_unfinished_record_does_not_hide_what_the_user_added_to_another(site, linker, store):
    store(a=FRANCE, b=TEXAS)
    enrich(linker, site.to)
    seal = f"GRAPH <{LINKS}> {{ ?s <urn:doser:vocabulary#seal> ?o }}"
    site.update(f"DELETE {{ {seal} }} WHERE {{ {seal} GRAPH <{LINKS}> {{ ?s ?p <{ID}b> }} }}")
    site.update(
        f"INSERT {{ GRAPH <{LINKS}> {{ ?s a <urn:checked> }} }} "
        f"WHERE {{ GRAPH <{LINKS}> {{ ?s a ?class ; ?p <{KB}Louvre> }} }}"
    )

    with pytest.raises(InputError, match="1 triples that were added"):
        enrich(linker, site.to)
