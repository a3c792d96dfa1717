import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import pytest

from linker import Linker
from linker.web.app import create_app


@dataclass
class Served:
    process: subprocess.Popen
    port: int
    log: list = field(default_factory=list)
    """The lines of standard error after the greeting, as they come."""
    reader: threading.Thread | None = None

    def read_log(self):
        self.reader = threading.Thread(target=self.log.extend, args=[self.process.stderr], daemon=True)
        self.reader.start()

    def stop(self, signal_number=signal.SIGTERM):
        """Return the exit status, once the log is complete."""
        self.process.send_signal(signal_number)
        return self.wait()

    def wait(self):
        status = self.process.wait(60)
        if self.reader:
            self.reader.join(60)
        return status

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def call(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def post_text(self, text, prefix):
        path = "/nif?" + urlencode({"prefix": prefix, "min-confidence": 0})
        return self.call("POST", path, text.encode(), {"Content-Type": "text/plain"})

    def query(self, text):
        return self.call("GET", "/sparql?" + urlencode({"query": text}))

    def ask(self, pattern):
        return json.loads(self.query(f"ASK {{ {pattern} }}").text)["boolean"]

    def kill(self):
        """The server has a process group of its own, which holds its workers and their queries too."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.wait()


@contextmanager
def serving(*arguments, read_log=True, **environment):
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            [Path(sys.executable).with_name("doser"), "serve", "--port", "0", *map(str, arguments)],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            env=os.environ | {"DOSER_TOKEN": "", "TMPDIR": scratch} | environment,
        ) as process,
    ):
        served = Served(process, 0)
        try:
            greeting = process.stderr.readline()
            address = re.search(r" at http://127\.0\.0\.1:(\d+)/", greeting)
            assert address, greeting
            served.port = int(address[1])
            if read_log:
                served.read_log()
            yield served
        finally:
            served.kill()


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *arguments, **environment: servers.enter_context(serving(*arguments, **environment))


@pytest.fixture(scope="module")
def served_dir(sample_dir, tmp_path_factory):
    return shutil.copytree(sample_dir, tmp_path_factory.mktemp("served") / "linker")


@pytest.fixture(scope="module")
def server(served_dir):
    with serving(served_dir, "--workers", "3", "--max-body", "1") as served:
        yield served


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))


@pytest.fixture
def client(linker):
    return create_app(linker).test_client()
