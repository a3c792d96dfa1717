"""The disposable process that answers one query.

It reads a line of JSON from standard input, and writes a line of JSON and then the answer. Oxigraph has no
timeout and can be crashed by a query, which is why this is a process. It starts for every query, so it
imports little.
"""

import json
import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyoxigraph import Store

from sparql.answer import Answer
from sparql.children import end_with_parent
from sparql.dataset import dataset_for
from sparql.errors import DamagedStoreError, DoserError, QueryError, StorageError, is_damage
from sparql.keywords import refuse_service
from sparql.limits import MEGABYTE, QueryLimits
from sparql.query import Query
from sparql.serialising import serialised
from sparql.syntax_errors import explained
from sparql.tokens import depths


def confine(seconds: float, memory_mb: int) -> None:
    # The signal's default action ends the process even inside Oxigraph.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "darwin":  # macOS does not enforce RLIMIT_DATA on mapped memory
        threading.Thread(target=abort_above, args=(memory_mb * MEGABYTE,), daemon=True).start()
    else:
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * MEGABYTE,) * 2)


def abort_above(peak_bytes: int) -> None:
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss <= peak_bytes:
        time.sleep(0.02)
    os.abort()


def answer(job: dict[str, Any], limits: QueryLimits) -> Answer:
    query, prefixes, folder = Query(**job["query"]), job["prefixes"], Path(job["store"])
    if sum(map(query.text.count, "{([<")) > limits.nesting:
        for depth in depths(query.text):
            limits.check_nesting(depth)
    try:
        refuse_service(query.text, prefixes, query.base_iri)
        store, dataset = dataset_for(
            query, prefixes, Store.read_only(str(folder)), folder, Path(job["scratch"])
        )
        result = store.query(query.text, prefixes=prefixes, base_iri=query.base_iri, **dataset)
        return serialised(result, query, limits)
    except (SyntaxError, UnicodeError) as error:
        raise explained(error, query.text, prefixes) from None
    except (OSError, RuntimeError) as error:
        if is_damage(error):
            raise DamagedStoreError(f"The store cannot be read: {error}") from None
        if str(error).startswith("IO error") or getattr(error, "errno", None):
            raise StorageError(f"The query cannot use {folder}: {error}") from None
        raise QueryError(f"The query cannot be evaluated: {error}") from None


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    limits = QueryLimits(**job["limits"])
    end_with_parent()  # which holds the turn and the snapshot
    confine(limits.seconds, limits.memory_mb)
    report: dict[str, str | int]
    try:
        found = answer(job, limits)
        report, body = {"form": found.form, "format": found.format}, found.body
    except DoserError as error:
        report, body = {"error": type(error).__name__, "message": str(error)}, b""
    except MemoryError:
        os.abort()  # as Oxigraph does when it is refused memory
    sys.stdout.buffer.writelines([json.dumps(report | {"size": len(body)}).encode(), b"\n", body])


if __name__ == "__main__":
    main()
