"""Run an untrusted query on a store that nobody writes to, in a process of its own."""

import json
import os
import secrets
import shutil
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from sparql import errors
from sparql.answer import Answer
from sparql.children import start_child
from sparql.errors import BusyError, DoserError, QueryLimitError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.query import Query

# The child ends itself on time. The parent waits longer, so that the interpreter's start is not counted.
GRACE_SECONDS = 10
QUICK_SECONDS = 5
SLOW_NICENESS = 10
"""Slow queries must leave linking its share of the cores. Quick ones would only hold their turns longer."""
SCRATCH_PREFIX = "scratch-"
"""Of the folders that a query may make inside the store's. Only a killed caller leaves one."""


def run_query(
    store: Path,
    query: Query,
    *,
    limits: QueryLimits = DEFAULT_LIMITS,
    prefixes: Mapping[str, str] | None = None,
) -> Answer:
    """Return the whole answer or raise. Unless the query names a dataset, its default graph is the union."""
    limits.check_length(len(query.text.encode(errors="surrogatepass")))
    scratch = store / f"{SCRATCH_PREFIX}{secrets.token_hex(8)}"
    job = {
        "store": str(store),
        "scratch": str(scratch),
        "query": asdict(query) | {"text": query.text.removeprefix("\N{BYTE ORDER MARK}")},
        "limits": asdict(limits),
        "prefixes": dict(prefixes or {}),
    }
    try:
        status, output, last_words = _run_child(json.dumps(job).encode(), limits.seconds + GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        raise _cause_of_death(-signal.SIGALRM, b"", limits) from None
    except OSError as error:
        raise BusyError(f"The query's process cannot be started: {error}. Try again.") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    line, is_whole, body = output.partition(b"\n")
    # The status alone is no proof: it is always 0 in a program that ignores SIGCHLD.
    if status != 0 or not is_whole or (report := json.loads(line))["size"] != len(body):
        raise _cause_of_death(status, last_words, limits)
    if "error" in report:
        raise getattr(errors, report["error"])(report["message"])
    return Answer(body, report["format"], report["form"])


def _run_child(job: bytes, seconds: float) -> tuple[int, bytes, bytes]:
    with start_child("sparql.child", stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as child:
        # `communicate` would close the pipe, which the child takes for our death.
        pipe, child.stdin = child.stdin, None
        assert pipe
        with pipe:
            try:
                with suppress(BrokenPipeError), open(pipe.fileno(), "wb", closefd=False) as writing:
                    writing.write(job + b"\n")
                try:
                    output, last_words = child.communicate(timeout=QUICK_SECONDS)
                except subprocess.TimeoutExpired:
                    with suppress(OSError):  # it has just ended, or its priority is lower already
                        os.setpriority(os.PRIO_PROCESS, child.pid, SLOW_NICENESS)
                    output, last_words = child.communicate(timeout=seconds)
            finally:
                child.kill()
    return child.returncode, output, last_words


def _cause_of_death(status: int, last_words: bytes, limits: QueryLimits) -> DoserError:
    match -status:
        case signal.SIGALRM:
            return QueryLimitError(
                f"The query passed the time limit of {limits.seconds:g} s. "
                "Narrow it, or raise --query-timeout."
            )
        case signal.SIGABRT:
            return QueryLimitError(
                f"The query passed the memory limit of {limits.memory_mb} MB. "
                "Sort or group fewer rows, or raise --query-memory."
            )
        case signal.SIGSEGV | signal.SIGBUS:
            return QueryLimitError(
                "The query crashed the engine. Nest less deeply, or put VALUES for a long chain of operators."
            )
        case signal.SIGKILL | signal.SIGTERM:
            return BusyError("The query's process was killed, perhaps for lack of memory. Try again.")
    last_line = last_words.decode(errors="replace").strip().rpartition("\n")[2]
    return QueryLimitError(
        f"The query's process ended without an answer (status {status}). {last_line}".strip()
    )
