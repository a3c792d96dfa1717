import subprocess
import sys

import pytest
from rdflib import Literal, URIRef

from sparql.errors import (
    BusyError,
    DamagedStoreError,
    InputError,
    QueryError,
    QueryFormatError,
    QueryLimitError,
)
from sparql.limits import QueryLimits
from sparql.locks import turn_to_query
from sparql.query import Query
from sparql.runner import run_query

EX = "http://example.org/"
ENDLESS_ROWS = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(14))


def ask(store, text, format=None, **limits):
    return run_query(store, Query.in_format(text, format), limits=QueryLimits(**limits), prefixes={"": EX})


def test_the_default_graph_joins_all_graphs(store):
    answer = ask(store, "SELECT ?who ?size ?none { ?who :bornIn/:population ?size }")

    assert answer.rows() == [{"who": EX + "mara", "size": 129000, "none": None}]


@pytest.mark.parametrize("format", ["json", "xml", "csv", "tsv"])
def test_tables_are_read_back_from_every_format(store, format):
    assert ask(store, "SELECT ?name { :ulm :name ?name }", format).rows() == [{"name": "Ulm"}]
    assert ask(store, "ASK { :ulm :name 'Bonn' }", format).boolean() is False


def test_a_graph_is_read_with_graph_and_not_with_rows(store):
    answer = ask(store, "DESCRIBE :ulm")

    assert (URIRef(EX + "ulm"), URIRef(EX + "name"), Literal("Ulm")) in answer.graph()
    with pytest.raises(InputError, match=r"graph\(\)"):
        answer.rows()


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("SELECT ?name FROM :places { ?s :name ?name }", ["Ulm"]),
        ("SELECT ?name fRoM<http://example.org/places>{ ?s :name ?name }", ["Ulm"]),
        ("SELECT ?name FROM NAMED :places { ?s :name ?name }", []),
        ("SELECT ?name FROM NAMED :people { GRAPH ?g { ?s :name ?name } }", ["Mara"]),
        ("SELECT ?name { ?from :name ?name } # FROM :places", ["Mara", "Ulm"]),
    ],
)
def test_from_narrows_the_dataset(store, query, names):
    assert sorted(row["name"] for row in ask(store, query).rows()) == names


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "ASK {sErViCeSILENT<URL>{?s ?p ?o}}",
        "ASK { \\u0053ERVICE <URL> { ?s ?p ?o } }",
        "SELECT * FROM :places { ?s ?p ?o FILTER EXISTS { service <URL> { ?a ?b ?c } } }",
        "PREFIX : <URL> PREFIX truesezvice: <a:> ASK { ?s ?p trueservice:x { ?a ?b ?c } }",
        "LOAD <URL>",
    ],
)
def test_no_query_reaches_the_network(store, listener, query):
    with pytest.raises(QueryError, match=r"refused|not valid"):
        ask(store, query.replace("URL", listener), seconds=5)


def test_from_fetches_nothing(store, listener):
    assert ask(store, f"ASK FROM <{listener}> {{ ?s ?p ?o }}", seconds=5).boolean() is False


def test_the_word_service_may_be_part_of_a_name_or_a_text(store):
    query = """PREFIX service: <urn:service:> PREFIX Service: <urn:other:>
        SELECT ?service { VALUES ?service { service:a Service:b "SERVICE <x> {}" } } # SERVICE"""

    assert [row["service"] for row in ask(store, query).rows()] == [
        "urn:service:a",
        "urn:other:b",
        "SERVICE <x> {}",
    ]


@pytest.mark.parametrize(
    ("query", "limits", "message"),
    [
        (f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS_ROWS} }}", {"seconds": 0.3}, "time limit of 0.3 s"),
        (f"SELECT * {{ {ENDLESS_ROWS} }} ORDER BY ?o1", {"memory_mb": 300}, "memory limit of 300 MB"),
        (f"SELECT * {{ {ENDLESS_ROWS} }}", {"output_mb": 0.1}, "output limit of 0.1 MB"),
        (f"CONSTRUCT {{ [] :p ?o1 }} {{ {ENDLESS_ROWS} }}", {"output_mb": 0.1}, "output limit"),
        ("ASK " + "{" * 50_000 + "}" * 50_000, {}, "crashed"),
    ],
    ids=["time", "memory", "rows", "triples", "nesting"],
)
def test_a_query_beyond_a_limit_fails_and_says_which(store, query, limits, message):
    with pytest.raises(QueryLimitError, match=message):
        ask(store, query, **limits)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * {\n ?s ?p }", "not valid SPARQL: error at 2:"),
        ("SELECT ?service {", "^The query is not valid SPARQL"),
        ("INSERT DATA { :a :b :c }", "Updates are refused"),
        ("SELECT (:unknown(1) AS ?x) {}", "cannot be evaluated"),
        ("ASK { ?s ?p '\udc80' }", "not valid"),
    ],
)
def test_a_bad_query_is_explained(store, query, message):
    with pytest.raises(QueryError, match=message):
        ask(store, query)


def test_a_format_must_suit_the_form_of_the_query(store):
    with pytest.raises(QueryFormatError, match="turtle"):
        ask(store, "DESCRIBE :ulm", "csv")


def test_xml_carries_a_text_exactly_or_not_at_all(store):
    assert ask(store, "SELECT ?note { :ulm :note ?note }", "xml").rows() == [{"note": "line\r\nbreak"}]
    with pytest.raises(QueryFormatError, match="control character"):
        ask(store, "SELECT ?note { :mara :note ?note }", "xml")


def test_a_folder_without_a_store_is_reported_as_damaged(tmp_path):
    with pytest.raises(DamagedStoreError):
        ask(tmp_path, "ASK {}")


def test_modules_in_the_current_directory_are_not_imported(store, tmp_path, monkeypatch):
    (tmp_path / "pyoxigraph.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)

    assert ask(store, "ASK {}").boolean()


def test_running_a_query_imports_nothing_heavy():
    script = "import sys, sparql.child, sparql.runner; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert not {"flask", "numpy", "rdflib"} & set(loaded.split())


def test_only_so_many_queries_have_a_turn_at_once(tmp_path):
    limits = QueryLimits(seconds=0.05, concurrency=2)
    with turn_to_query(tmp_path, limits):
        with turn_to_query(tmp_path, limits), pytest.raises(BusyError), turn_to_query(tmp_path, limits):
            pass
        with turn_to_query(tmp_path, limits):
            pass


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_limit_cannot_be_switched_off_by_accident(seconds):
    with pytest.raises(InputError, match="seconds"):
        QueryLimits(seconds=seconds)
