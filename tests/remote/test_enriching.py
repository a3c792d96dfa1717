import shutil
from dataclasses import dataclass

import pytest
import requests
from pyoxigraph import Literal, parse

from linker import Document, DoserError, InputError, Linker, enrich
from sparql.client import Client
from sparql.writing import Updater

KB = "http://example.org/kb/"
ID = "http://shop.example/id/"
BODY = "http://shop.example/schema/body"
MAIN = "http://shop.example/graph/main"
LINKS = "urn:doser:links"
FRANCE = "We spent a week in Paris, walking along the Seine from the Louvre to the Eiffel Tower."
TEXAS = "From Dallas we drove two hours across northeast Texas to Paris, where we bought a cowboy hat."
ARTICLES = "".join(f':a{n} ex:body "{FRANCE if n % 2 else TEXAS} Day {n}." .\n' for n in range(12))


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


def site_of(server, monkeypatch):
    if hasattr(server, "login_url"):
        for name, value in {"URL": server.root, "USER": "dba", "PASSWORD": "dba"}.items():
            monkeypatch.setenv(f"DOSER_LOGIN_{name}", value)
        server.graphs.add(LINKS)
        return Site(server, server.login_url, f"{server.root}/sparql-graph-crud-auth")
    return Site(server, f"{server.root}/update", f"{server.root}/store")


@pytest.fixture
def site(triple_store, monkeypatch):
    return site_of(triple_store, monkeypatch)


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(
        shutil.copytree(sample_dir, tmp_path / "own", ignore=shutil.ignore_patterns("results"))
    )


def store(linker, **texts):
    documents = [Document(text, id=ID + name) for name, text in texts.items()]
    return [receipt.key for receipt in linker.results.add(list(linker.link_all(documents)))]


def test_articles_are_enriched_in_place_and_stay_as_they_were(site, linker, doser):
    site.server.load(ARTICLES, MAIN)
    before = site.triples(MAIN)

    first, second = (doser("enrich", linker.directory, "--to", site.to, "--text", BODY) for _ in range(2))

    assert "12 read, 12 linked" in first.stderr, first.stderr
    assert {(f"a{n}", "Louvre" if n % 2 else "Dallas") for n in range(12)} <= site.mentions()
    assert "0 linked" in second.stderr and "12 unchanged; 0 triples sent" in second.stderr
    assert site.triples(MAIN) == before and len(before) == 12


@pytest.mark.parametrize("protocol", ["to", "graph_store"])
def test_the_graph_follows_what_is_stored_and_is_undone(site, linker, protocol):
    to = getattr(site, protocol)
    france, _ = store(linker, a=FRANCE, b=TEXAS)
    assert enrich(linker, to, form="both").added == 2
    store(linker, c=FRANCE)
    assert enrich(linker, to, form="both").unchanged == 2

    linker.results.delete(france)

    assert enrich(linker, to, form="both").retracted == 1
    assert {name for name, _ in site.mentions()} == {"b", "c"}
    assert site.rows("?s", f'?s ?p ?o FILTER(STRSTARTS(STR(?s), "{france}"))') == set()
    enrich(linker, to, undo=True)
    assert site.triples() == set()


def test_corrections_outlive_edits_and_vanished_texts_lose_their_links(site, linker):
    site.server.load(f':a ex:body "{FRANCE}", "{TEXAS}"@en . :b ex:body "{TEXAS}" .', MAIN)
    enrich(linker, site.to, text=BODY)
    (key,) = (e.key for e in linker.results.entries() if linker.results.title(e.key)[0] == FRANCE)
    linker.results.correct(key, KB + "Troy", span=(19, 24))
    site.update(f"CLEAR GRAPH <{MAIN}>")
    site.server.load(f':a ex:body "{FRANCE} It rained." .', MAIN)

    report = enrich(linker, site.to, text=BODY)

    assert (report.updated, report.retracted, report.texts_linked) == (1, 1, 1)
    assert ("a", "Troy") in site.mentions()
    assert not {("a", "Paris"), ("a", "Dallas"), ("b", "Dallas")} & site.mentions()
    assert [entry.key for entry in linker.results.entries()] == [key]
    assert enrich(linker, site.to, text=BODY, link_options={"method": "prior"}).texts_linked == 1
    linker.results.delete(key)
    assert enrich(linker, site.to, text=BODY).texts_deleted == 1
    assert site.mentions() == set()


def test_a_select_does_not_read_our_output_and_texts_stay_text(site, linker):
    text = FRANCE + ' "} } ; \\u0022 \\ 😀 \x01\r\n' + " and so on" * 900
    site.server.load(f":a ex:body {Literal(text)} .", MAIN)
    select = (
        "PREFIX x: <urn:x:> SELECT ?text ?s { GRAPH ?g { ?text ?p ?s } "
        'FILTER(isLiteral(?s) && CONTAINS(STR(?s), "Louvre")) } # any literal'
    )

    first, second = (enrich(linker, site.to, select=select, form="both") for _ in range(2))

    assert (first.texts_read, second.texts_read, second.triples_sent) == (1, 1, 0)
    assert site.rows("?o", '?s ?p ?o FILTER(STRENDS(STR(?p), "#isString"))') == {(text,)}


def test_triples_of_others_are_refused_and_outlive_an_undo(site, linker):
    store(linker, a=FRANCE)
    enrich(linker, site.to)
    theirs = (f"{ID}a", "http://schema.org/mentions", f"{KB}Troy")
    site.update(f"INSERT DATA {{ GRAPH <{LINKS}> {{ <{'> <'.join(theirs)}> }} }}")

    with pytest.raises(InputError, match="1 triples that DoSeR did not write"):
        enrich(linker, site.to)
    with pytest.raises(InputError, match="only delete it whole"):
        enrich(linker, site.graph_store, undo=True)

    assert enrich(linker, site.to, undo=True).foreign_triples == 1
    assert site.triples() == {theirs}


@pytest.mark.parametrize("lost", ["?p", "<http://schema.org/mentions>"])
def test_what_the_store_has_lost_is_sent_again(site, linker, lost):
    store(linker, a=FRANCE, b=TEXAS)
    enrich(linker, site.to)
    before = site.mentions()
    site.update(
        f"DELETE {{ GRAPH <{LINKS}> {{ ?s {lost} ?o }} }} WHERE {{ GRAPH <{LINKS}> {{ ?s {lost} ?o }} }}"
    )

    enrich(linker, site.to)

    assert site.mentions() == before != set()


def test_a_copy_replaces_the_links_of_the_original_only_when_told(site, linker, tmp_path):
    store(linker, a=FRANCE)
    copy = Linker.open(shutil.copytree(linker.directory, tmp_path / "copy"))
    store(linker, b=TEXAS)
    enrich(linker, site.to)

    with pytest.raises(InputError, match="another linker"):
        enrich(copy, site.to)

    assert enrich(copy, site.to, take_over=True).retracted == 1


def test_a_dry_run_changes_nothing(site, linker):
    site.server.load(ARTICLES, MAIN)

    assert enrich(linker, site.to, text=BODY, dry_run=True).added == 12
    assert site.triples() == set() and not (linker.directory / "results").exists()


def test_a_run_whose_requests_fail_midway_resumes(site, linker, monkeypatch):
    store(linker, a=FRANCE, b=TEXAS)
    whole = enrich(linker, site.to, dry_run=True).triples_sent
    monkeypatch.setattr("linker.enrichment.sending.MOST_TRIPLES", 7)
    send, turns = requests.Session.request, iter(range(5, -1, -1))

    def failing(session, method, url, data, **options):
        response = send(session, method, url, data=data, **options)
        if data.startswith(b"update=") and not next(turns):
            response.close()
            raise requests.ConnectionError
        return response

    with monkeypatch.context() as patch, pytest.raises(DoserError):
        patch.setattr(requests.Session, "request", failing)
        enrich(linker, site.to)
    assert 1 < len(site.triples()) < whole

    enrich(linker, site.to)

    assert len(site.triples()) == whole + 1


@pytest.mark.parametrize("name", ["links.ttl", "links.nq"])
def test_a_file_is_written_but_no_other_is_replaced(linker, tmp_path, name):
    store(linker, a=FRANCE)
    file = tmp_path / name
    for _ in range(2):
        enrich(linker, file)
    assert f"<{KB}Louvre>" in {str(quad.object) for quad in parse(path=file)}
    file.write_text("# mine")

    with pytest.raises(InputError, match="did not write"):
        enrich(linker, file)
