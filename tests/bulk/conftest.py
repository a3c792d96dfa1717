import io
import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from linker.bulk import link_corpus

TEXTS = ["We drove to Paris, Texas.", "Einstein left Ulm.", "Curie came to Paris.", "Mercury rose over Waco."]


def line(number):
    """About 25 make a batch. Ids recur, with another text or the same, as NIF has to cope with."""
    document = {"id": number % 70, "text": TEXTS[number % 4], "number": number, "padding": "x" * 10_000}
    return json.dumps(document).encode() + b"\n"


@pytest.fixture(scope="session")
def lines():
    return lambda count, start=0: b"".join(map(line, range(start, start + count)))


@pytest.fixture(scope="session")
def alone(sample):
    """Return what one process, undisturbed, makes of JSON Lines."""

    def link(data, output_format="jsonl"):
        out = io.BytesIO()
        link_corpus(
            sample, io.BytesIO(data), out, input_format="jsonl", output_format=output_format, workers=1
        )
        return out.getvalue()

    return link


class FedRun:
    """`doser link`, which stays amid its run for as long as we feed it."""

    def __init__(self, process, lines):
        self.process, self.lines, self.sent = process, lines, b""

    def feed(self, count=30):
        data = self.lines(count, self.sent.count(b"\n"))
        self.sent += data
        with suppress(BrokenPipeError):
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def feed_until(self, condition):
        deadline = time.monotonic() + 90
        while not (found := condition()):
            assert time.monotonic() < deadline
            assert self.process.poll() is None, self.process.stderr.read()
            self.feed()
            time.sleep(0.1)
        return found

    def kill_amid_a_batch(self, worker):
        """A stopped worker is still given batches. The run then waits for it, and so does our feeding."""
        worker.suspend()
        killer = threading.Timer(1, worker.kill)
        killer.start()
        self.feed(200)
        killer.join()

    def finish(self):
        messages = self.process.communicate(timeout=90)[1].decode()
        return self.process.returncode, messages


@pytest.fixture
def fed(lines):
    with ExitStack() as stack:

        def start(directory, *arguments):
            program = Path(sys.executable).with_name("doser")
            command = [program, "link", directory, "-", "--input-format", "jsonl", *arguments]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
            stack.enter_context(suppress(BrokenPipeError))
            stack.enter_context(process)
            stack.callback(process.kill)
            watchdog = threading.Timer(120, process.kill)
            watchdog.start()
            stack.callback(watchdog.cancel)
            return FedRun(process, lines)

        yield start


@pytest.fixture(scope="session")
def written():
    """Return how many bytes an unfinished output has."""

    def size(output):
        draft = output.with_name(f".{output.name}.unfinished") / "output"
        return draft.stat().st_size if draft.exists() else 0

    return size
