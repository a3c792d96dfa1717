"""Stored documents into an Oxigraph store, each as a named graph."""

import hashlib
import re
import zlib
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode, Quad, RdfFormat, Store

from kb_store.cloning import NOTE_SUFFIX
from kb_store.journal_file import packed
from kb_store.readers.files import streamed
from kb_store.view_merging import Overlap
from sparql.dataset import Merger

BULK_FROM_BYTES = 1 << 20
LONG_FROM_BYTES = 4 << 20
MAX_CHANGED_SUBJECTS = 2000
COMMON_KEY = NamedNode("urn:doser:view")
_BLANK_NODE = re.compile(rb"^_:\S+|(?<= )_:[^\s\"]+(?= \.$)", re.MULTILINE)


def document_graph(key: str) -> NamedNode:
    return NamedNode(f"urn:doser:document:{quote(key, safe=':/')}")


def holds_any(folder: Path, keys: Iterable[str]) -> bool:
    """Whether the store has ever held one of these documents: a graph is emptied, but never removed."""
    store = Store.read_only(str(folder))
    return any(store.contains_named_graph(document_graph(key)) for key in keys)


def replace_documents(folder: Path, documents: Iterable[tuple[str, bytes]]) -> None:
    """Each is a key with its N-Triples. The store closes as this returns: pyoxigraph has no other way."""
    store, merger = Store(folder), Merger.of(folder)
    overlap = Overlap(store, merger)
    _load(store, _quads(store, folder, documents, overlap, is_merged=merger is not None))
    overlap.settle()
    # RocksDB merges only table files whose keys overlap, and those of two graphs never do. Without a key
    # in common, each snapshot would have three files more than the last.
    store.add(Quad(COMMON_KEY, COMMON_KEY, COMMON_KEY, COMMON_KEY))
    store.remove_graph(COMMON_KEY)
    store.flush()


def _quads(
    store: Store, folder: Path, documents: Iterable[tuple[str, bytes]], overlap: Overlap, *, is_merged: bool
) -> Generator[bytes]:
    """No closure, because a fault's traceback would keep that, and so keep the store open."""
    for key, triples in documents:
        graph = document_graph(key)
        lines = _with_own_blank_nodes(_make_room(store, folder, graph, triples, overlap), graph)
        overlap.arriving(lines)
        yield lines.replace(b" .\n", f" {graph} .\n".encode())
        if is_merged:
            yield lines


def _make_room(store: Store, folder: Path, graph: NamedNode, triples: bytes, overlap: Overlap) -> bytes:
    """Remove what is outdated, and return what is to be loaded.

    What a long graph holds is noted beside the store, so that correcting one cell replaces only that cell.
    """
    # Loading renames blank nodes, so a graph that has some can only be replaced whole.
    is_long = len(triples) >= LONG_FROM_BYTES and not (b"_:" in triples and _BLANK_NODE.search(triples))
    is_there, earlier = store.contains_named_graph(graph), b""
    if is_there or is_long:
        note = folder / f"{_digest(graph)}{NOTE_SUFFIX}"
        with suppress(FileNotFoundError, zlib.error):
            earlier = zlib.decompress(note.read_bytes()) if is_there and is_long else b""
        note.unlink(missing_ok=True)  # earlier snapshots share the file
        if is_long:
            note.write_bytes(packed(triples))
    if earlier:
        lines = triples.splitlines(keepends=True)
        changed = set(map(_subject, set(lines).symmetric_difference(earlier.splitlines(keepends=True))))
        if len(changed) <= MAX_CHANGED_SUBJECTS:
            for subject in changed:
                quads = list(store.quads_for_pattern(NamedNode(subject[1:-1].decode()), None, None, graph))
                overlap.leaving(quads)
                for quad in quads:
                    store.remove(quad)
            return b"".join(line for line in lines if _subject(line) in changed)
    if is_there:
        overlap.leaving(store.quads_for_pattern(None, None, None, graph))
        store.clear_graph(graph)
    return triples


def _subject(line: bytes) -> bytes:
    return line[: line.index(b" ")]


def _digest(graph: NamedNode) -> str:
    return hashlib.sha256(graph.value.encode()).hexdigest()


def _with_own_blank_nodes(triples: bytes, graph: NamedNode) -> bytes:
    """Two documents may have come with the same label for one."""
    return _BLANK_NODE.sub(rb"\g<0>g" + _digest(graph).encode(), triples) if b"_:" in triples else triples


def _load(store: Store, quads: Generator[bytes]) -> None:
    """In one call: from a second bulk load on, RocksDB would merge the new files with all of the KB's."""
    start = bytearray()
    for chunk in quads:
        start += chunk
        if len(start) >= BULK_FROM_BYTES:
            with streamed(chunk for chunk in chain([bytes(start)], quads)) as text:
                store.bulk_load(text, RdfFormat.N_QUADS, lenient=True)
            return
    store.load(bytes(start), RdfFormat.N_QUADS, lenient=True)
