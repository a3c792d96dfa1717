import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from linker.web.app import create_app
from linker.web.turns import LARGE_BYTES, LARGE_TURNS

ROOT = Path(__file__).parents[2]
OPENING = b"POST /nif HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n"


def test_many_clients_lose_nothing_and_get_no_fault(sample_dir, tmp_path):
    (texts := tmp_path / "texts.txt").write_text("We drove from Dallas to Paris.")
    options = ["--seconds", "4", "--query-timeout", "3", "--slow", "2", "--scratch", tmp_path]
    command = [sys.executable, ROOT / "benchmarks/load.py", sample_dir, texts, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "acknowledged, 0 missing, 0 faults" in done.stdout


def test_callers_that_stall_keep_nobody_out(serve, linker):
    server = serve(linker.directory, "--workers", "1")
    stalls = (b"", OPENING, OPENING + b"Content-Length: 999999\r\n\r\nWa", b"GET /health HTTP/1.0\r\n\r\n")
    with ExitStack() as held:
        for opening in stalls * 40:
            held.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(opening)

        with socket.create_connection(("127.0.0.1", server.port), timeout=30) as caller:
            caller.sendall(OPENING + b"Content-Length: 5\r\n\r\nWaco.")
            assert caller.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    "rest", [b"Content-Length: 99\r\n\r\nWaco and", b"Transfer-Encoding: chunked\r\n\r\n8\r\nWaco and\r\n"]
)
def test_a_body_that_is_cut_short_is_not_taken_for_a_whole_one(server, rest):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as caller:
        caller.sendall(OPENING + rest)
        caller.shutdown(socket.SHUT_WR)
        with caller.makefile("rb") as stream:
            reply = stream.read()

    assert reply.startswith(b"HTTP/1.1 400")
    assert b"ended before it was complete" in reply


def test_large_requests_wait_for_one_another_and_small_ones_pass(linker):
    app, inside, go_on = create_app(linker), threading.Semaphore(0), threading.Event()

    @app.post("/held")
    def held():
        inside.release()
        return str(go_on.wait(60))

    with ThreadPoolExecutor(30) as pool:
        large = [pool.submit(app.test_client().post, "/held", data=bytes(LARGE_BYTES + 1)) for _ in range(30)]
        assert all(inside.acquire(timeout=60) for _ in range(LARGE_TURNS))
        small = app.test_client().post("/nif", data="Waco.", content_type="text/plain")
        is_another_inside = inside.acquire(blocking=False)
        go_on.set()

    assert (small.status_code, is_another_inside) == (200, False)
    assert {reply.result().text for reply in large} == {"True"}
