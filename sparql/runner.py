"""Run an untrusted query on a store that nobody writes to, in a process of its own."""

import json
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from sparql import errors
from sparql.answer import Answer
from sparql.errors import QueryLimitError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.query import Query

# The child ends itself on time. The parent waits longer, so that the interpreter's start is not counted.
GRACE_SECONDS = 10


def run_query(
    store: Path,
    query: Query,
    *,
    limits: QueryLimits = DEFAULT_LIMITS,
    prefixes: Mapping[str, str] | None = None,
) -> Answer:
    """Return the whole answer or raise. Unless the query names a dataset, its default graph is the union."""
    job = {
        "store": str(store),
        "query": asdict(query),
        "limits": asdict(limits),
        "prefixes": dict(prefixes or {}),
    }
    try:
        child = subprocess.run(
            # -P keeps the current directory off the module path.
            [sys.executable, "-P", "-m", "sparql.child"],
            input=json.dumps(job).encode(),
            capture_output=True,
            timeout=limits.seconds + GRACE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _cause_of_death(-signal.SIGALRM, b"", limits) from None
    if child.returncode != 0:
        raise _cause_of_death(child.returncode, child.stderr, limits)
    line, _, body = child.stdout.partition(b"\n")
    report = json.loads(line)
    if "error" in report:
        raise getattr(errors, report["error"])(report["message"])
    return Answer(body, report["format"], report["form"])


def _cause_of_death(status: int, last_words: bytes, limits: QueryLimits) -> QueryLimitError:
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
                "The query crashed the engine. Nest less deeply, or chain fewer operators."
            )
    last_line = last_words.decode(errors="replace").strip().rpartition("\n")[2]
    return QueryLimitError(
        f"The query's process ended without an answer (status {status}). {last_line}".strip()
    )
