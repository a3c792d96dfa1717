import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
import rdflib
from flask import Flask
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from sparql.answer import Answer
from sparql.endpoint import sparql_blueprint
from sparql.limits import QueryLimits
from sparql.parameters import decode_parameters
from sparql.runner import run_query

EX = "http://example.org/"
NAMES = f"SELECT ?name {{ ?s <{EX}name> ?name }} ORDER BY STR(?name)"
DESCRIBE = f"DESCRIBE <{EX}ulm>"


def app_for(run, max_pending=4):
    app = Flask(__name__)
    app.register_blueprint(sparql_blueprint(run, max_pending=max_pending))
    return app


@pytest.fixture
def client(store):
    return app_for(lambda query: run_query(store, query, limits=QueryLimits(output_mb=0.1))).test_client()


def names(response):
    return [row["name"]["value"] for row in response.json["results"]["bindings"]]


def test_all_three_request_forms_take_a_dataset(client):
    dataset = {"default-graph-uri": EX + "people"}

    assert names(client.get("/sparql", query_string={"query": NAMES})) == ["Mara", "Ulm"]
    assert names(client.get("/sparql", query_string={"query": NAMES, **dataset})) == ["Mara"]
    assert names(client.post("/sparql", data={"query": NAMES, **dataset})) == ["Mara"]
    direct = client.post("/sparql", data=NAMES, content_type="application/sparql-query", query_string=dataset)
    assert names(direct) == ["Mara"]


def test_dataset_parameters_override_from(client):
    query = f"SELECT ?name FROM NAMED <{EX}people> {{ GRAPH ?g {{ ?s <{EX}name> ?name }} }}"

    assert names(client.post("/sparql", data={"query": query, "named-graph-uri": EX + "places"})) == ["Ulm"]


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "start"),
    [
        (NAMES, "*/*", "application/sparql-results+json", b'{"head"'),
        (NAMES, "application/json", "application/json", b'{"head"'),
        (NAMES, "text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml", b"<?xml"),
        (NAMES, "text/turtle, text/csv; charset=utf-8; q=0.1", "text/csv", b"name\r\n"),
        (NAMES, "text/*, text/csv;q=0", "text/tab-separated-values", b"?name\n"),
        (DESCRIBE, "*/*", "text/turtle", b"<http"),
        (DESCRIBE, "application/sparql-results+json, application/rdf+xml", "application/rdf+xml", b"<?xml"),
        (DESCRIBE, "application/ld+json", "application/ld+json", b"[{"),
    ],
)
def test_accept_chooses_among_the_formats_that_suit_the_query(client, query, accept, media_type, start):
    response = client.get("/sparql", query_string={"query": query}, headers={"Accept": accept})

    assert (response.status_code, response.mimetype) == (200, media_type)
    assert response.data.startswith(start)


def test_the_service_describes_itself(client):
    graph = rdflib.Graph().parse(data=client.get("/sparql").data, format="turtle")

    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(graph.objects(predicate=endpoint)) == [rdflib.URIRef("http://localhost/sparql")]


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"data": {"query": "SELECT"}}, 400, "not valid SPARQL"),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ({"data": {"other": "ASK {}"}}, 400, "exactly one"),
        ({"data": {"query": "ASK {}", "default-graph-uri": "relative"}}, 400, "absolute IRIs"),
        ({"data": "query=%FF", "content_type": "application/x-www-form-urlencoded"}, 400, "UTF-8"),
        ({"data": b"\xff", "content_type": "application/sparql-query"}, 400, "UTF-8"),
        ({"data": {"update": "DROP ALL"}}, 403, "read-only"),
        ({"data": "DROP ALL", "content_type": "application/sparql-update"}, 403, "read-only"),
        ({"data": {"query": NAMES}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ({"data": "ASK {}", "content_type": "text/plain"}, 415, "application/sparql-query"),
        ({"data": {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"}}, 422, "output limit"),
    ],
)
def test_a_refusal_has_a_status_and_a_plain_reason(client, request_, status, message):
    response = client.post("/sparql", **request_)

    assert (response.status_code, response.mimetype) == (status, "text/plain")
    assert message in response.text


@pytest.mark.parametrize(
    "query",
    ["ASK " + "{" * 10_000, "ASK { FILTER " + "(" * 10_000, "ASK { FILTER (" + "1+" * 100_000 + "1) }"],
    ids=["braces", "parentheses", "operators"],
)
def test_a_query_that_crashes_oxigraph_fails_alone(client, query):
    assert client.post("/sparql", data=query, content_type="application/sparql-query").status_code == 422
    assert names(client.get("/sparql", query_string={"query": NAMES})) == ["Mara", "Ulm"]


@given(st.lists(st.tuples(st.text(), st.text())), st.integers(65_520, 65_540))
def test_parameters_are_decoded_exactly_wherever_a_long_one_is_split(pairs, padding):
    pairs = [(name, "x" * padding + "я +" * 4 + value) for name, value in pairs[:1]] + pairs[1:]

    assert decode_parameters(urlencode(pairs).encode()) == MultiDict(pairs)


def test_queries_beyond_the_pending_limit_are_turned_away():
    started, release = threading.Event(), threading.Event()

    def run(query):
        started.set()
        release.wait(60)
        return Answer(b"true", "csv", "ask")

    app = app_for(run, max_pending=1)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(app.test_client().get, "/sparql?query=ASK{}")
        started.wait(60)
        second = app.test_client().get("/sparql?query=ASK{}")
        release.set()

    assert (first.result().status_code, second.status_code) == (200, 503)
    assert "Retry-After" in second.headers
    assert app.test_client().get("/sparql?query=ASK{}").status_code == 200
