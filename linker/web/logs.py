"""The server's log on standard error. It holds nothing that a caller wrote, and never holds up a request."""

import logging
import os
import queue
import re
import sys
import threading
import time
import traceback
from contextlib import suppress

OUR_LOGGER = "doser"
MAX_WAITING_LINES = 10_000
FLUSH_SECONDS = 1
# What follows these words is a request line, a header or a URL.
_GUNICORN_OPENING = re.compile(
    r"Invalid request from ip=\S*(?=: )|(Error handling|Socket error processing) request"
)


def log_to_standard_error() -> None:
    handler = ImpatientHandler(sys.stderr.fileno())
    handler.setFormatter(DiscreetFormatter("%(asctime)sZ [%(process)d] %(message)s", "%Y-%m-%dT%H:%M:%S"))
    logging.root.handlers = [handler]
    logging.getLogger(OUR_LOGGER).setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.excepthook = lambda *fault: logging.getLogger(OUR_LOGGER).error(
        "A fault ended the process", exc_info=fault
    )


class DiscreetFormatter(logging.Formatter):
    """Exceptions and libraries quote their input, so only their kind and their place in the code are told."""

    converter = staticmethod(time.gmtime)

    def format(self, record: logging.LogRecord) -> str:
        record.asctime, record.message = self.formatTime(record, self.datefmt), _message(record)
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([self.formatMessage(record), *_traceback(error)])


def _message(record: logging.LogRecord) -> str:
    if record.name == OUR_LOGGER or (record.name, record.module) == ("gunicorn.error", "arbiter"):
        return record.getMessage()
    if record.name == "gunicorn.error" and (opening := _GUNICORN_OPENING.match(str(record.msg))):
        return opening[0]
    return f"{record.levelname} from {record.name}, {record.filename}:{record.lineno}; its words are withheld"


def _traceback(error: BaseException | None) -> list[str]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    lines = []
    for link in reversed(chain):
        reason = f": {os.strerror(link.errno)}" if isinstance(link, OSError) and link.errno else ""
        frames = "".join(traceback.format_tb(link.__traceback__))
        lines.append(f"Traceback (most recent call last):\n{frames}{type(link).__qualname__}{reason}")
    return lines


class ImpatientHandler(logging.Handler):
    """A thread does the writing. While nobody reads the log, lines wait, and then are dropped and counted."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._process: int | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if self._process != os.getpid():  # a thread does not survive a fork
            self._process, self._dropped = os.getpid(), 0
            self._waiting: queue.SimpleQueue[str | threading.Event] = queue.SimpleQueue()
            threading.Thread(target=self._write, name="log", daemon=True).start()
        if self._waiting.qsize() >= MAX_WAITING_LINES:
            self._dropped += 1
            return
        if self._dropped:
            self._waiting.put(f"{self._dropped} lines were dropped, because the log was not read.")
            self._dropped = 0
        self._waiting.put(self.format(record))

    def flush(self) -> None:
        if self._process == os.getpid():
            self._waiting.put(written := threading.Event())
            written.wait(FLUSH_SECONDS)

    def _write(self) -> None:
        while True:
            line = self._waiting.get()
            if isinstance(line, threading.Event):
                line.set()
                continue
            # Not through sys.stderr: Python could not exit while this thread waited with that file's lock.
            with suppress(OSError):
                os.write(self._descriptor, f"{line}\n".encode(errors="backslashreplace"))
