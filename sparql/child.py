"""The disposable process that answers one query.

It reads a JSON job from standard input, and writes a line of JSON and then the answer. Oxigraph has no
timeout and can be crashed by a query, which is why this is a process. It starts for every query, so it
imports little.
"""

import json
import os
import re
import resource
import signal
import sys
import threading
import time
from io import BytesIO
from typing import Any

import pyoxigraph as ox

from sparql.errors import DamagedStoreError, DoserError, QueryError, QueryFormatError, QueryLimitError
from sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from sparql.keywords import names_its_dataset, refuse_service

MEGABYTE = 1 << 20
UPDATE_KEYWORD = re.compile(r"(?im)(^|>)\s*(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b")
NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")

Result = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples


class CappedBuffer(BytesIO):
    def __init__(self, megabytes: float) -> None:
        super().__init__()
        self._megabytes = megabytes

    def write(self, chunk: Any) -> int:
        if self.tell() + len(chunk) > self._megabytes * MEGABYTE:
            raise QueryLimitError(
                f"The answer is larger than the output limit of {self._megabytes:g} MB. "
                "Add a LIMIT, or raise --query-output."
            )
        return super().write(chunk)


def confine(seconds: float, memory_mb: int) -> None:
    # The signal's default action ends the process even inside Oxigraph, and even if the parent is gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "darwin":  # macOS does not enforce RLIMIT_DATA on mapped memory
        threading.Thread(target=abort_above, args=(memory_mb * MEGABYTE,), daemon=True).start()
    else:
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb * MEGABYTE,) * 2)


def abort_above(peak_bytes: int) -> None:
    while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss <= peak_bytes:
        time.sleep(0.02)
    os.abort()


def evaluate(store: ox.Store, query: dict[str, Any], prefixes: dict[str, str]) -> Result:
    text, base_iri = query["text"], query["base_iri"]
    refuse_service(text, prefixes, base_iri)
    dataset: dict[str, Any]
    if query["default_graphs"] or query["named_graphs"]:
        dataset = {
            "default_graph": graph_names(query["default_graphs"]),
            "named_graphs": graph_names(query["named_graphs"]),
        }
    else:
        # Oxigraph lets this flag override FROM.
        dataset = {"use_default_graph_as_union": not names_its_dataset(text, prefixes, base_iri)}
    return store.query(text, prefixes=prefixes, base_iri=base_iri, **dataset)


def graph_names(iris: list[str]) -> list[ox.NamedNode]:
    try:
        return [ox.NamedNode(iri) for iri in dict.fromkeys(iris)]
    except ValueError as error:
        raise QueryError(f"The dataset's graphs {iris} must all be absolute IRIs: {error}") from None


def serialise(result: Result, query: dict[str, Any], output_mb: float) -> tuple[dict[str, str], bytes]:
    out = CappedBuffer(output_mb)
    if isinstance(result, ox.QueryTriples):
        form, name = "graph", require_format(query["graph_format"], "CONSTRUCT and DESCRIBE", GRAPH_FORMATS)
        result.serialize(out, ox.RdfFormat.from_media_type(GRAPH_FORMATS[name]))
    else:
        form = "ask" if isinstance(result, ox.QueryBoolean) else "select"
        name = require_format(query["table_format"], "SELECT and ASK", TABLE_FORMATS)
        result.serialize(out, ox.QueryResultsFormat.from_media_type(TABLE_FORMATS[name]))
    body = out.getvalue()
    if name in ("xml", "rdfxml"):
        if NOT_IN_XML.search(body):
            raise QueryFormatError(
                "The answer holds a control character that XML cannot carry. Ask for JSON."
            )
        # An XML parser turns a bare CR LF into LF, which would shift every offset into a text.
        body = body.replace(b"\r", b"&#13;")
    return {"form": form, "format": name}, body


def require_format(name: str | None, forms: str, offered: dict[str, str]) -> str:
    if name is None:
        choices = ", ".join(f"{known} ({media_type})" for known, media_type in offered.items())
        raise QueryFormatError(f"{forms} cannot be answered in the format asked for. Use one of: {choices}.")
    return name


def answer(job: dict[str, Any]) -> tuple[dict[str, str], bytes]:
    query = job["query"]
    try:
        store = ox.Store.read_only(job["store"])
    except (OSError, RuntimeError) as error:
        raise DamagedStoreError(f"The store cannot be opened: {error}") from None
    try:
        return serialise(evaluate(store, query, job["prefixes"]), query, job["limits"]["output_mb"])
    except (SyntaxError, UnicodeError) as error:
        if UPDATE_KEYWORD.search(query["text"]):
            raise QueryError(f"Updates are refused, and this is not a valid query: {error}") from None
        raise QueryError(f"The query is not valid SPARQL: {error}") from None
    except (OSError, RuntimeError) as error:
        if "corruption" in str(error).lower():
            raise DamagedStoreError(f"The store cannot be read: {error}") from None
        raise QueryError(f"The query cannot be evaluated: {error}") from None


def main() -> None:
    job = json.load(sys.stdin)
    confine(job["limits"]["seconds"], job["limits"]["memory_mb"])
    try:
        report, body = answer(job)
    except DoserError as error:
        report, body = {"error": type(error).__name__, "message": str(error)}, b""
    except MemoryError:
        os.abort()  # as Oxigraph does when it is refused memory
    sys.stdout.buffer.writelines([json.dumps(report).encode(), b"\n", body])


if __name__ == "__main__":
    main()
