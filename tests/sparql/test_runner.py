import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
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
        "ASK FROM :a FROM :b { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT (1<'>'AS?a) ('FROM' AS ?b) FROM :a FROM :b { SERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_no_query_reaches_the_network(store, listener, query):
    with pytest.raises(QueryError, match=r"refused|not valid"):
        ask(store, query.replace("URL", listener), seconds=5)


def test_from_fetches_nothing(store, listener):
    assert ask(store, f"ASK FROM <{listener}> {{ ?s ?p ?o }}", seconds=5).boolean() is False


def test_no_query_reads_a_file(store, tmp_path):
    (file := tmp_path / "own.nt").write_text("<a:s> <a:p> <a:o> .")

    for query in ["ASK FROM <F> {?s ?p ?o}", "ASK FROM NAMED <F> { GRAPH ?g {?s ?p ?o} }"]:
        assert ask(store, query.replace("<F>", f"<{file.as_uri()}>")).boolean() is False
    assert not ask(store, f"DESCRIBE <{file.as_uri()}>").graph()
    for query in ["ASK { SERVICE <F> {?s ?p ?o} }", "LOAD <F>"]:
        with pytest.raises(QueryError, match="refused"):
            ask(store, query.replace("<F>", f"<{file.as_uri()}>"))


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
        (f"SELECT * {{ {ENDLESS_ROWS} }}", {"rows": 1000}, "1,000.*--query-rows"),
        (f"CONSTRUCT {{ [] :p ?o1 }} {{ {ENDLESS_ROWS} }}", {"rows": 1000}, "--query-rows"),
        ("ASK {} #" + "é" * (5 << 20), {}, "8 MB.*--query-length"),
        ("ASK " + "{" * 10_000 + "}" * 10_000, {}, "200.*--query-nesting"),
        ("ASK { FILTER " + "(" * 10_000 + "1" + ")" * 10_000 + "}", {}, "--query-nesting"),
        ("ASK { ?s ?p " + "<<( ?s ?p " * 10_000 + "1" + " )>>" * 10_000 + "}", {}, "--query-nesting"),
        ("ASK " + "{" * 50_000 + "}" * 50_000, {"nesting": 50_000}, "crashed"),
        ("ASK { FILTER (" + "1+" * 100_000 + "1) }", {}, "crashed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_query_beyond_a_limit_fails_and_says_which(store, query, limits, message):
    with pytest.raises(QueryLimitError, match=message):
        ask(store, query, **limits)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * {\n ?s ?p }", "not valid SPARQL: line 2, column 9, .* '\\?s \\?p }'.$"),
        ("PREFIX a: <a:> ASK { a:s :p 'b:c' . ?s obo:x ?o }", "^The prefix obo: is not declared"),
        ("SELECT * { ?s ?p ?o } GROUP BY ?s", r"\. SELECT \* is not authorized with GROUP BY.$"),
        ("SELECT * FROM :a FROM :b { ?s }", "not valid SPARQL"),
        ("SELECT * FROM :a FROM:b {}", "cannot be told apart"),
        ("SELECT ?service {", "^The query is not valid SPARQL"),
        ("INSERT DATA { :a :b :c }", "Updates are refused"),
        ("SELECT (:unknown(1) AS ?x) {}", "cannot be evaluated"),
        ("ASK { ?s ?p '\udc80' }", "not valid"),
    ],
)
def test_a_bad_query_is_explained(store, query, message):
    with pytest.raises(QueryError, match=message):
        ask(store, query)


@pytest.mark.parametrize("format", ["json", "xml", "csv", "tsv"])
def test_only_rows_count_as_rows_whatever_they_hold(store, format):
    query = r"""SELECT ?a { VALUES ?a { UNDEF UNDEF '\n\"},{\r\n<result>\\' '},{' } }"""

    assert ask(store, query, format, rows=4).form == "select"
    with pytest.raises(QueryLimitError, match="--query-rows"):
        ask(store, query, format, rows=3)


def test_brackets_in_a_text_or_side_by_side_are_no_nesting(store):
    query = f"""\ufeffASK {{ {"{} " * 9} FILTER ('(((' != \"\"\"[[["[\"\"\" && 1 < 2) }} # ((("""

    assert ask(store, query, nesting=2).boolean()
    with pytest.raises(QueryLimitError, match="--query-nesting"):
        ask(store, query, nesting=1)


def test_a_killed_query_gives_no_answer_and_may_be_sent_again(store):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(ask, store, f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS_ROWS} }}")
        query_process_of(psutil.Process()).kill()

        with pytest.raises(BusyError, match="killed"):
            running.result()


def test_a_slow_query_yields_to_other_work(store, monkeypatch):
    monkeypatch.setattr("sparql.runner.QUICK_SECONDS", 0.1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(ask, store, f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS_ROWS} }}")
        child = query_process_of(psutil.Process())
        while child.nice() < 10:  # which raises once the time limit has ended it
            time.sleep(0.05)
        child.kill()


def test_a_query_ends_with_its_caller(store):
    script = (
        "import sys; from pathlib import Path; from sparql.runner import Query, run_query\n"
        "run_query(Path(sys.argv[1]), Query(sys.argv[2]))"
    )
    query = f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS_ROWS} }}"
    with psutil.Popen([sys.executable, "-c", script, store, query]) as caller:
        child = query_process_of(caller)
        caller.kill()

    with suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 20
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def query_process_of(parent):
    """Wait until it is at work."""
    while True:
        for child in parent.children():
            with suppress(psutil.Error):
                if "sparql.child" in child.cmdline() and child.num_threads() > 1:
                    return child
        time.sleep(0.02)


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
