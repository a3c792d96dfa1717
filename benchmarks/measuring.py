"""What the benchmarks of NIF, storing and the service share: CPU time, and a linker that is really served."""

import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path

import psutil

from kb_store.cloning import link_or_copy
from linker import Document, Link, LinkedDocument, write_documents

DOSER = Path(sys.executable).with_name("doser")


def cpu_seconds(call, *arguments, **options) -> float:
    """Of this process, and of those that the call starts and waits for."""

    def so_far() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = so_far()
    call(*arguments, **options)
    return so_far() - before


def doser(*arguments) -> None:
    done = subprocess.run([DOSER, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stderr


def with_gold_links(document: Document) -> LinkedDocument:
    mentions = tuple(replace(mention, settled=True) for mention in document.mentions)
    links = (
        Link(m.start, m.end, document.text[m.start : m.end], next(iter(m.entities), None), 1)
        for m in mentions
    )
    return LinkedDocument(replace(document, mentions=mentions), tuple(links), "gold")


def written(results, syntax: str = "nif") -> bytes:
    write_documents(results, syntax, out := BytesIO())
    return out.getvalue()


@contextmanager
def copy_without_results(linker: Path, scratch: Path | None) -> Iterator[Path]:
    """`scratch` should be on the linker's disk: there the copy is of hard links, and a sync is a real one."""
    with tempfile.TemporaryDirectory(dir=scratch or linker.absolute().parent) as folder:
        yield shutil.copytree(
            linker,
            Path(folder, "linker"),
            copy_function=lambda old, new: link_or_copy(Path(old), Path(new)),
            ignore=shutil.ignore_patterns("results"),
        )


@dataclass(frozen=True)
class Served:
    port: int
    process: psutil.Process

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port)

    def cpu_seconds(self) -> float:
        """Of all its processes, with the queries' that have ended."""
        return sum(sum(each.cpu_times()[:4]) for each in (self.process, *self.process.children()))


def ask(
    connection: HTTPConnection, route: str, body: bytes | None = None, media_type="text/turtle", method="POST"
):
    connection.request(method if body else "GET", route, body, {"Content-Type": media_type} if body else {})
    reply = connection.getresponse()
    content = reply.read()
    assert reply.status == 200, content
    return reply


@contextmanager
def served(linker: Path, *options: str) -> Iterator[Served]:
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen([DOSER, "serve", linker, "--port", "0", *options], stderr=log)
        try:
            while not (found := re.search(r"127\.0\.0\.1:(\d+)/", Path(log.name).read_text())):
                assert server.poll() is None, Path(log.name).read_text()
                time.sleep(0.1)
            yield Served(int(found[1]), psutil.Process(server.pid))
        finally:
            server.terminate()
            server.wait()
