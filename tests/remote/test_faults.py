import json
import re
import threading
import traceback
from base64 import b64encode
from itertools import count

import pytest

from kb_store.remote.downloading import Endpoint
from sparql.errors import BusyError, DoserError, InputError, QueryLimitError

KB = "".join(f':e{n} rdfs:label "E{n}" ; ex:part [ ex:number {n} ] .\n' for n in range(25))
JSON = {"Content-Type": "application/sparql-results+json"}
TEXT = {"Content-Type": "text/plain"}


def with_rows(reply, change):
    status, headers, body = reply
    results = json.loads(body)
    results["results"]["bindings"] = change(results["results"]["bindings"])
    return status, headers, json.dumps(results).encode()


def rows_of(reply):
    return json.loads(reply[2])["results"]["bindings"]


def relabelled(rows):
    """As Fuseki does: b0, b1 and so on in every answer."""
    labels = {}
    for term in (term for row in rows for term in row.values() if term["type"] == "bnode"):
        term["value"] = labels.setdefault(term["value"], f"b{len(labels)}")
    return rows


def flagged(status=200, **headers):
    def fault(reply):
        return status, JSON | headers, with_rows(reply, lambda rows: rows[1:])[2]

    return fault


FAULTS = {
    "anytime state": flagged(**{"X-SQL-State": "S1TAT"}),
    "anytime header": flagged(**{"X-SPARQL-Anytime": "timeout=1"}),
    "206": flagged(206),
    "Fuseki": lambda reply: (
        200,
        JSON,
        reply[2][:-9] + b"\n## Query cancelled due to timeout during execution",
    ),
    "QLever trailer": lambda reply: (200, JSON, reply[2] + b"\n!!!!>># An error has occurred"),
    "QLever timeout": lambda reply: (429, TEXT, b"Operation timed out"),
    "truncated": lambda reply: (200, JSON | {"Content-Length": len(reply[2])}, reply[2][:50]),
    "500": lambda reply: (500, TEXT, b"Transaction timed out"),
    "504": lambda reply: (504, {}, b""),
}


def test_a_silent_row_cap_and_labels_that_recur_lose_and_mix_nothing(mock, answering, read, graph_of):
    kb = KB + "".join(f":hub ex:near :e{n} ; ex:part [ a ex:Part ; ex:of :e{n} ] .\n" for n in range(25))
    truth = answering(kb)
    server = mock(lambda call: with_rows(truth(call), lambda rows: relabelled(rows[:10])))

    capped = read(server.url)

    assert graph_of(capped) == graph_of(kb)
    assert capped == read(mock(truth).url)


def test_blank_nodes_that_fit_in_no_answer_stop_the_run(mock, answering, read):
    truth = answering(f":menu ex:items ( {' '.join(map(str, range(20)))} ) .")
    server = mock(lambda call: with_rows(truth(call), lambda rows: rows[:10]))

    with pytest.raises(QueryLimitError, match="10 rows of an answer that has 41"):
        read(server.url)


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_failed_answer_leads_to_smaller_pages(mock, answering, read, graph_of, fault):
    truth = answering(KB)
    server = mock(lambda call: fault(reply) if len(rows_of(reply := truth(call))) > 12 else reply)

    assert graph_of(read(server.url)) == graph_of(KB)


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_server_that_always_fails_stops_the_run_soon(mock, answering, read, fault, tmp_path):
    truth = answering(KB)
    server = mock(lambda call: fault(truth(call)) if "VALUES" in call.query else truth(call))

    with pytest.raises(QueryLimitError, match="download is incomplete"):
        read(server.url, tmp_path)

    assert len(server.calls) < 20
    assert not list(tmp_path.glob("*.gz"))


def test_a_server_that_stalls_gets_smaller_pages(mock, answering, read, graph_of, monkeypatch):
    truth, released = answering(KB), threading.Event()
    monkeypatch.setattr("sparql.connection.ANSWER_SECONDS", 1)
    server = mock(lambda call: ("LIMIT 200000" in call.query and released.wait(60), truth(call))[1])
    server.handle_error = lambda *_: None

    try:
        assert graph_of(read(server.url)) == graph_of(KB)
    finally:
        released.set()


def test_subjects_left_out_of_a_page_are_missed_and_listed_anew(mock, answering, read, graph_of, tmp_path):
    truth = answering(KB)
    server = mock(lambda call: with_rows(truth(call), lambda rows: rows[1:] if len(rows) > 1 else rows))
    with pytest.raises(DoserError, match="only 24 of its 25 subjects"):
        read(server.url, tmp_path)
    server.answer = truth

    assert graph_of(read(server.url, tmp_path)) == graph_of(KB)


@pytest.mark.parametrize("last_call", [6, 9, 20, 35])
def test_a_broken_run_resumes_to_the_same_bytes(mock, answering, read, tmp_path, last_call):
    truth = answering(KB)

    def capped(call):
        return with_rows(truth(call), lambda rows: rows[:8])

    server = mock(lambda call: capped(call) if len(server.calls) <= last_call else (404, {}, b""))
    with pytest.raises(InputError, match="404"):
        read(server.url, tmp_path / "kept")
    server.answer = capped
    server.calls.clear()

    assert read(server.url, tmp_path / "kept") == read(mock(truth).url)
    assert not any('?key > ""' in call.query for call in server.calls)


def test_what_was_read_before_an_interruption_is_not_asked_for_again(mock, answering, read, tmp_path):
    server = mock(answering("".join(f":e{n:03} ex:number {n} .\n" for n in range(600))))

    def interrupt(step, done=0, total=None):
        if step.startswith("Reading") and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read(server.url, tmp_path, interrupt)
    server.calls.clear()

    assert read(server.url, tmp_path).count("\n") == 600
    assert not any("/e000>" in call.query for call in server.calls)


def test_a_store_that_refuses_graph_patterns_is_read(mock, answering, read, graph_of):
    truth = answering(KB)
    server = mock(lambda call: (400, TEXT, b"triples mode") if "GRAPH" in call.query else truth(call))

    assert graph_of(read(server.url)) == graph_of(KB)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"Content-Type": "text/html"}, b"<html>Welcome"), "an HTML page"),
        ((200, {"Content-Type": "text/turtle"}, b"<a> <b> <c> ."), "If this is a dump"),
        ((405, {}, b""), "If this is a dump"),
        ((200, JSON, b'{"status": "ok"}'), "not SPARQL results"),
        ((200, JSON, b'{"results": {"bindings": []}}'), "no rows"),
        (
            (200, JSON, b'{"results": {"bindings": [{"n": {"type": "literal", "value": "7"}}]}}'),
            "does not fit",
        ),
        ((302, {"Location": "/"}, b""), "keeps redirecting"),
        ((429, {"Retry-After": "86400"}, b""), "long pause .Retry-After: 86400"),
        ((429, {}, b"Slow down"), "too many"),
        ((503, {}, b""), "answered 503"),
    ],
)
def test_what_is_no_working_endpoint_gets_a_clear_error(mock, read, reply, message):
    server = mock(lambda call: reply)

    with pytest.raises(DoserError, match=f"{re.escape(server.url)}.*{message}"):
        read(server.url)

    assert len(server.calls) <= 8


def test_a_server_that_is_down(mock, read):
    server = mock(None)
    server.shutdown()
    server.server_close()

    with pytest.raises(DoserError, match=r"cannot reach the server .*refused"):
        read(server.url)


def test_retry_after_is_honoured_and_the_program_names_itself(mock, answering, read, graph_of, monkeypatch):
    truth, pauses = answering(KB), []
    refusals = {2: (429, {"Retry-After": "7"}, b""), 4: (503, {}, b""), 6: (429, {}, b"")}
    numbers = count()
    server = mock(lambda call: refusals.get(next(numbers)) or truth(call))
    monkeypatch.setattr("time.sleep", pauses.append)

    assert graph_of(read(server.url)) == graph_of(KB)
    assert 7 in pauses
    assert all(call.headers["User-Agent"].startswith("DoSeR/") for call in server.calls)
    server.answer = lambda call: (429, {"Retry-After": "7"}, b"")
    with pytest.raises(BusyError):
        read(server.url)


@pytest.fixture
def login(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"DOSER_LOGIN_{name}", value)

    return set_variables


def proofs(server):
    return {call.headers["Authorization"] for call in server.calls}


def test_each_endpoint_gets_its_own_login_and_no_other(mock, answering, read, login):
    truth = answering(KB)
    challenge = (401, {"WWW-Authenticate": 'Basic realm="kb"'}, b"")
    guarded = mock(lambda call: truth(call) if "Authorization" in call.headers else challenge)
    by_token, public = mock(truth), mock(truth)
    login(URL=guarded.url, USER="mara", PASSWORD="gehëim", B_URL=f"{by_token.url}/kb", B_TOKEN="s3cret")

    for url in (guarded.url, f"{by_token.url}/kb/sparql", public.url):
        read(url)

    assert proofs(guarded) == {None, "Basic " + b64encode("mara:gehëim".encode()).decode()}
    assert proofs(by_token) == {"Bearer s3cret"}
    assert proofs(public) == {None}
    by_token.calls.clear()
    read(f"{by_token.url}/kb2")
    assert proofs(by_token) == {None}


def test_basic_is_sent_unasked_where_the_user_says_so(mock, answering, read, login):
    server = mock(answering(KB))
    login(URL=server.url, USER="a", PASSWORD="b", SCHEME="basic")

    read(server.url)

    assert proofs(server) == {"Basic YTpi"}


def test_a_redirect_keeps_the_query_and_loses_the_login(mock, answering, read, graph_of, login):
    new = mock(answering(KB))
    old = mock(lambda call: (301, {"Location": f"{new.url}/sparql"}, b""))
    login(URL=old.url, TOKEN="s3cret")

    assert graph_of(read(old.url)) == graph_of(KB)
    assert (proofs(old), proofs(new)) == ({"Bearer s3cret"}, {None})


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"TOKEN": "s3cret"}, r"Bearer \*\*\*"),
        ({"TOKEN": "s3cret\n"}, "line break"),
        ({"TOKEN": "s3cret", "URL": ""}, "DOSER_LOGIN_URL is not"),
        ({"PASSWORD": "s3cret"}, "Set either"),
    ],
)
def test_no_error_shows_a_secret(mock, read, login, variables, message):
    server = mock(lambda call: (400, TEXT, f"Bad request with {call.headers['Authorization']}".encode()))
    login(**{"URL": server.url} | variables)

    with pytest.raises(InputError, match=message) as raised:
        read(server.url)

    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["https://mara:s3cret@kb.example/sparql"], "DOSER_LOGIN_PASSWORD"),
        (["https://kb.example/sparql?access-token=s3cret"], "DOSER_LOGIN_TOKEN"),
        (["https://kb.example/sparql?a=1&apikey=s3cret"], "DOSER_LOGIN_TOKEN"),
        (["https://mara:s3cret/@kb.example/sparql"], "not valid"),
        (["https://kb.example/labels.ttl.bz2"], "names a file"),
        (["https://kb.example/sparql", ("http://a/> } #",)], "not an IRI"),
        (["https://kb.example/sparql", (), ("Place",)], "not an IRI"),
    ],
)
def test_an_unfit_endpoint_is_refused_before_any_request(arguments, message):
    with pytest.raises(InputError, match=message) as raised:
        Endpoint(*arguments)

    assert "s3cret" not in str(raised.value)


def test_an_endpoint_has_a_short_name():
    assert Endpoint("https://dbpedia.org/sparql/?timeout=0").name == "dbpedia.org-sparql"
