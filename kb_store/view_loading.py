"""Stored documents into an Oxigraph store, each as a named graph."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode, Quad, RdfFormat, Store

BYTES_PER_WRITE = 64 << 20
BULK_FROM_BYTES = 1 << 20
COMMON_KEY = NamedNode("urn:doser:view")
_BLANK_NODE = re.compile(rb"^_:\S+|(?<= )_:[^\s\"]+(?= \.$)", re.MULTILINE)


def document_graph(key: str) -> NamedNode:
    return NamedNode(f"urn:doser:document:{quote(key, safe=':/')}")


def replace_documents(folder: Path, documents: Iterable[tuple[str, bytes]]) -> None:
    """Each is a key with its N-Triples. The store closes as this returns: pyoxigraph has no other way."""
    store, waiting = Store(folder), bytearray()
    for key, triples in documents:
        graph = document_graph(key)
        if store.contains_named_graph(graph):
            store.clear_graph(graph)
        waiting += _as_quads(triples, graph)
        if len(waiting) >= BYTES_PER_WRITE:
            _load(store, waiting)
    _load(store, waiting)
    # RocksDB merges only table files whose keys overlap, and those of two graphs never do. Without a key
    # in common, each snapshot would have three files more than the last.
    store.add(Quad(COMMON_KEY, COMMON_KEY, COMMON_KEY, COMMON_KEY))
    store.remove_graph(COMMON_KEY)
    store.flush()


def _as_quads(triples: bytes, graph: NamedNode) -> bytes:
    name = str(graph).encode()
    if b"_:" in triples:  # two documents may have come with the same label for a blank node
        triples = _BLANK_NODE.sub(rb"\g<0>g" + hashlib.sha256(name).hexdigest().encode(), triples)
    return triples.replace(b" .\n", b" " + name + b" .\n")


def _load(store: Store, quads: bytearray) -> None:
    load = store.bulk_load if len(quads) >= BULK_FROM_BYTES else store.load
    load(bytes(quads), RdfFormat.N_QUADS, lenient=True)
    quads.clear()
