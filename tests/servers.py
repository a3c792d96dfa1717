"""Real triple stores, and a mock of any other server, each on a free port of loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

import pytest
import requests

VIRTUOSO_SETTINGS = """[Database]
DatabaseFile=v.db
[Parameters]
ServerPort=127.0.0.1:{sql}
DisableUnixSocket=1
DirsAllowed=.
[HTTPServer]
ServerPort=127.0.0.1:{http}
ServerThreads=4
[SPARQL]
ResultSetMaxRows=10
"""


def free_ports(number):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def running(command, folder, ports, environment=None):
    log = folder / "output"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=output, env=environment, process_group=0
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            for port in ports:
                while True:
                    with socket.socket() as probe:
                        if probe.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@dataclass
class Oxigraph:
    root: str
    prefixes: str

    @property
    def url(self):
        return f"{self.root}/query"

    def load(self, turtle, graph=None):
        """Without `graph`, into the default graph."""
        where = {"graph": graph} if graph else {"default": ""}
        body, headers = (self.prefixes + turtle).encode(), {"Content-Type": "text/turtle"}
        requests.post(
            f"{self.root}/store", body, params=where | {"lenient": ""}, headers=headers
        ).raise_for_status()

    def clear(self):
        requests.post(f"{self.root}/update", {"update": "DROP ALL"}).raise_for_status()


@dataclass
class Virtuoso:
    """It cuts every answer at 10 rows. At `login_url` it wants dba and dba, by Digest."""

    root: str
    prefixes: str
    folder: Path
    sql_port: int
    graphs: set = field(default_factory=set)

    @property
    def url(self):
        return f"{self.root}/sparql"

    @property
    def login_url(self):
        return f"{self.root}/sparql-auth"

    def load(self, turtle, graph=None):
        graph = graph or "http://shop.example/graph/main"
        (self.folder / "load.ttl").write_text(self.prefixes + turtle, encoding="utf-8")
        self.graphs.add(graph)
        self._run(f"DB.DBA.TTLP(file_to_string_output('load.ttl'), '', '{graph}', 255);")

    def clear(self):
        while self.graphs:
            self._run(f"SPARQL CLEAR GRAPH <{self.graphs.pop()}>;")

    def _run(self, statement):
        command = ["isql-vt", f"127.0.0.1:{self.sql_port}", "dba", "dba", f"exec={statement}"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr


@pytest.fixture(scope="session")
def running_oxigraph(tmp_path_factory, prefixes):
    (port,) = free_ports(1)
    command = [Path(sys.executable).with_name("oxigraph"), "serve", "--bind", f"127.0.0.1:{port}"]
    with running(command, tmp_path_factory.mktemp("oxigraph"), [port]):
        yield Oxigraph(f"http://127.0.0.1:{port}", prefixes)


@pytest.fixture(scope="session")
def running_virtuoso(tmp_path_factory, prefixes):
    if not shutil.which("virtuoso-t"):
        (pytest.fail if os.getenv("CI") else pytest.skip)("Virtuoso is not installed: see .ci/run")
    folder = tmp_path_factory.mktemp("virtuoso")
    sql, http = free_ports(2)
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(sql=sql, http=http))
    with running(["virtuoso-t", "-f", "-c", "virtuoso.ini"], folder, [sql, http]):
        yield Virtuoso(f"http://127.0.0.1:{http}", prefixes, folder, sql)


@pytest.fixture
def oxigraph(running_oxigraph):
    running_oxigraph.clear()
    return running_oxigraph


@pytest.fixture
def virtuoso(running_virtuoso):
    running_virtuoso.clear()
    return running_virtuoso


@pytest.fixture(params=["oxigraph", "virtuoso"])
def triple_store(request):
    """Each real server in turn, empty. It has `url`, and `load(turtle, graph=None)`."""
    return request.getfixturevalue(request.param)


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    query: str


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        call = Call(self.command, self.path, self.headers, form.get("query", [""])[0])
        self.server.calls.append(call)
        status, headers, body = self.server.answer(call)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = respond  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    """Start a server from a function of a Call to (status, headers, body). It has `url` and `calls`."""
    with ExitStack() as servers:

        def start(answer):
            server = servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.answer, server.calls = answer, []
            server.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
            servers.callback(server.shutdown)
            return server

        yield start
