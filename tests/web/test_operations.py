import json
import logging
import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from linker.web import logs
from linker.web.app import create_app

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def total(report, name, **labels):
    samples = [sample for family in text_string_to_metric_families(report) for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def scraped(server, name, **labels):
    return total(server.call("GET", "/metrics").text, name, **labels)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def children(pid):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True).stdout
    return [int(child) for child, parent in map(str.split, listed.splitlines()) if int(parent) == pid]


def send(server, raw):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(raw)
        with connection.makefile("rb") as reply:
            return int(reply.readline().split()[1])


def begin_request(server):
    """A request that stays in flight until the rest of its body, b"many.", is sent."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", "/nif", b"Ger", {"Content-Type": "text/plain", "Content-Length": "8"})
    wait_until(lambda: scraped(server, "doser_requests_in_progress") == 2)  # the scrape is one
    return closing(connection)


def test_metrics_count_requests_and_answers_under_labels_that_callers_cannot_choose(client, linker, tmp_path):
    spans = {"text": "Germany and Zzyx", "mentions": [{"start": 0, "end": 7}, {"start": 12, "end": 16}]}
    client.post("/nif/d2kb", json=spans)
    client.post("/table", data="City\nBerlin\nDallas\n", content_type="text/csv")
    client.open("/secret", method="SECRET")

    report = client.get("/metrics").text
    assert total(report, "doser_requests_total", method="other", route="none", status="404") == 1
    assert total(report, "doser_request_duration_seconds_count", route="/table") == 1
    assert total(report, "doser_linked_documents_total") == 2
    assert (total(report, "doser_mentions_total"), total(report, "doser_mentions_total", answer="nil")) == (
        4,
        1,
    )
    assert total(report, "doser_stored_documents") == total(report, "doser_linker_up") == 1
    assert total(report, "doser_entities") == linker.summary.entities
    assert "secret" not in report.lower()

    linker.directory.rename(tmp_path / "away")
    assert "doser_linker_up 0.0" in client.get("/metrics").text


def test_metrics_add_up_over_workers_and_outlive_them(serve, linker):
    server = serve(linker.directory, "--workers", "3")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: server.call("GET", "/rest/annotate?text=Germany"), range(60)))
    wait_until(lambda: len(children(server.process.pid)) == 3)

    with begin_request(server):
        for worker in children(server.process.pid):
            os.kill(worker, signal.SIGKILL)
        wait_until(lambda: scraped(server, "doser_worker_exits_total") == 3)
    server.call("GET", "/rest/annotate?text=Germany")

    assert scraped(server, "doser_requests_total", route="/rest/annotate", status="200") == 61
    assert scraped(server, "doser_mentions_total") == 61
    assert scraped(server, "doser_requests_in_progress") == 1


def test_the_log_has_each_request_and_nothing_that_a_caller_wrote(serve, linker):
    server = serve(linker.directory, DOSER_TOKEN="secret-token")
    bearer = {"Authorization": "Bearer secret-token"}
    key_url = json.loads(server.call("GET", "/lookup-urls", headers=bearer).text)["spotlight"]
    server.call("GET", key_url.removeprefix(server.url) + "/annotate?text=secret")
    server.call("POST", "/nif?prefix=http://secret/", b"secret", bearer | {"Content-Type": "text/plain"})
    server.call("GET", "/sparql?query=secret", headers=bearer)
    server.call("GET", "/secret", headers={"Authorization": "Bearer secret-guess"})
    assert send(server, b"GET /nif?input=a secret text HTTP/1.1\r\n\r\n") == 400
    assert send(server, b"GET / HTTP/1.1\r\nAuthorization Bearer secret-token\r\n\r\n") == 400
    server.stop()

    log = "".join(server.log)
    assert "client=127.0.0.1 method=GET route=/rest/annotate status=200 ms=" in log
    assert "fault=QueryError" in log
    assert (len(server.log), log.count("Invalid request from ip=127.0.0.1\n")) == (7, 2)
    assert "secret" not in log
    assert key_url.split("/")[-2] not in log


def test_a_traceback_tells_the_place_and_the_kind_but_not_the_words(sample, caplog):
    app = create_app(sample)

    @app.get("/fail/<word>")
    def fail(word):
        logging.getLogger("library").warning("Cannot read %s", word)
        try:
            return {}[word]
        except KeyError as error:
            raise ValueError(word) from error

    reply = app.test_client().get("/fail/secret")

    log = "\n".join(map(logs.DiscreetFormatter().format, caplog.records))
    assert reply.status_code == 500
    assert all(part in log for part in ("WARNING from library", "in fail", "\nKeyError\n", "\nValueError"))
    assert "secret" not in log + reply.text


def test_a_log_that_nobody_reads_holds_up_neither_requests_nor_the_stop(serve, linker):
    server = serve(linker.directory, read_log=False)
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        for _ in range(1000):  # 100 KB of log, where a pipe holds 64
            connection.request("GET", "/lookup-urls")
            assert connection.getresponse().read()

    assert server.stop() == 0


def test_lines_past_the_limit_are_dropped_and_counted(monkeypatch):
    monkeypatch.setattr(logs, "MAX_WAITING_LINES", 5)
    reading, writing = os.pipe()
    handler = logs.ImpatientHandler(writing)
    with os.fdopen(reading) as pipe, os.fdopen(writing, "w"):
        for _ in range(50):
            handler.handle(logging.makeLogRecord({"msg": "x" * 20_000}))
        dropped = handler._dropped
        for _ in range(50 - dropped):
            pipe.readline()
        handler.handle(logging.makeLogRecord({"msg": "next"}))

        assert dropped > 30
        assert pipe.readline().startswith(f"{dropped} lines were dropped")
        assert pipe.readline() == "next\n"


@pytest.mark.parametrize(("kill", "stop"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)])
def test_a_stop_lets_requests_finish_and_leaves_no_files(serve, linker, tmp_path, kill, stop):
    (scratch := tmp_path / "scratch").mkdir()
    server = serve(linker.directory, "--workers", "1", "--query-timeout", "2", TMPDIR=str(scratch))
    with begin_request(server) as connection, ThreadPoolExecutor(1) as pool:
        (worker,) = children(server.process.pid)
        query = pool.submit(server.query, ENDLESS)
        wait_until(lambda: children(worker))
        kill(server.process.pid, stop)  # a terminal sends Ctrl-C to the whole group

        assert "time limit of 2 s" in query.result().text
        connection.send(b"many.")
        assert b"kb/Germany" in connection.getresponse().read()

    assert server.wait() == 0
    assert linker.results.count() == 1
    assert not list(scratch.iterdir())
    assert all("client=" in line for line in server.log)


def test_a_bare_nginx_is_refused_without_a_token_but_an_old_client_is_not(server):
    assert send(server, b"GET /sparql HTTP/1.0\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n") == 403
    assert send(server, b"GET /sparql HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n") == 200


@pytest.mark.parametrize(("options", "scheme"), [((), "http:"), (("--trust-proxy", "127.0.0.1"), "https:")])
def test_gunicorn_believes_no_forwarded_header_unasked(serve, linker, options, scheme):
    server = serve(linker.directory, *options, DOSER_TOKEN="sesame")
    headers = {"Authorization": "Bearer sesame", "X-Forwarded-Proto": "https"}

    assert json.loads(server.call("GET", "/lookup-urls", headers=headers).text)["spotlight"].startswith(
        scheme
    )
