"""Changing one named graph of a remote store, by SPARQL Update or by the Graph Store Protocol."""

import re
from collections.abc import Iterable
from urllib.parse import urlencode, urlsplit

from pyoxigraph import NamedNode, Triple

from sparql.connection import Connection

_BACKSLASH_AND_U = re.compile(r"\\\\([uU])?")


def triple_text(triple: Triple) -> str:
    r"""Return a line that means `triple` in N-Triples, in Turtle and in SPARQL.

    SPARQL 1.1 (section 19.2) lets a store replace \u escapes before it parses, and so even after an
    escaped backslash. A `u` in that place is therefore written as an escape itself.
    """
    return _BACKSLASH_AND_U.sub(_with_escaped_u, f"{triple} .\n")


def _with_escaped_u(found: re.Match[str]) -> str:
    return f"\\\\\\U{ord(found[1]):08X}" if found[1] else found[0]


class _Writer(Connection):
    def _request(self, method: str, body: str, media_type: str) -> None:
        with self._answer_to(method, body.encode(), {"Content-Type": media_type}) as response:
            response.raw.drain_conn()  # so that the connection serves the next request too


class Updater(_Writer):
    address_mend = (
        "Give the address that takes SPARQL updates; it often ends in /update, /sparql-auth or /statements."
    )

    def update(self, operations: Iterable[str]) -> None:
        """Run the operations in order. Not every store makes them one transaction."""
        self._request("POST", " ;\n".join(operations), "application/sparql-update")


class GraphStore(_Writer):
    """One graph of a graph store. Lines are those of `triple_text`."""

    address_mend = (
        "Give the graph store's address; it often ends in /store, /data or /sparql-graph-crud-auth."
    )

    def __init__(self, url: str, graph: NamedNode) -> None:
        parts = urlsplit(url)
        query = "&".join(filter(None, [parts.query, urlencode({"graph": graph.value})]))
        super().__init__(parts._replace(query=query).geturl())

    def add(self, lines: Iterable[str]) -> None:
        self._request("POST", "".join(lines), "text/turtle")

    def replace(self, lines: Iterable[str]) -> None:
        self._request("PUT", "".join(lines), "text/turtle")

    def delete(self) -> None:
        self._request("DELETE", "", "text/turtle")
