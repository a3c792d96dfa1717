"""Loading one RDF file into its own named graph."""

import codecs
import io
import os
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import NamedNode, Quad, RdfFormat, Store, parse

from kb_store.compression import open_binary
from kb_store.json_ld import needs_remote_context, with_contexts_inlined
from kb_store.progress import Progress
from kb_store.rdf_xml import check_well_formed, failing_line
from kb_store.sources import Filters, rdf_format
from sparql.errors import InputError

_LINE_BASED = (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS)
_BLOCK_BYTES = 1 << 18
_EXAMPLES_KEPT = 5


@dataclass(frozen=True, slots=True)
class SkippedLines:
    count: int = 0
    examples: tuple[str, ...] = ()
    """The first few, each with its place and cause."""


@dataclass(slots=True)
class _Watched:
    """A file that tells how far into its bytes on disk, compressed or not, the reader has got."""

    file: BinaryIO
    step: str
    progress: Progress
    reads: int = 0

    def read(self, size: int = -1) -> bytes:
        if self.reads % 256 == 0:
            descriptor = self.file.fileno()
            self.progress(self.step, os.lseek(descriptor, 0, os.SEEK_CUR), os.fstat(descriptor).st_size)
        self.reads += 1
        return self.file.read(size)


def load_source(
    store: Store,
    path: Path,
    graph: NamedNode,
    *,
    strict: bool,
    scratch: Path,
    progress: Progress,
    filters: Filters = Filters(),  # noqa: B008
) -> SkippedLines:
    """Make `graph` hold the file's triples. Unless `strict`, a line-based file may have bad lines."""
    syntax = rdf_format(path)
    if syntax == RdfFormat.RDF_XML:
        with open_binary(path) as file:
            check_well_formed(cast(BinaryIO, _Watched(file, f"Checking {path.name}", progress)), str(path))
    try:
        _load_whole(store, graph, syntax, path, progress)
        return SkippedLines()
    except SyntaxError as error:
        line = _line_of(error, syntax, path)
        place = f"{path}, line {line}" if line else str(path)
        fault = InputError(
            f"{place}: this is not valid {syntax.name} ({_cause(error)}). "
            "Mend it there, or give the file the ending of the format that it is in."
        )
        if strict or syntax not in _LINE_BASED:
            raise fault from error
    progress(f"Loading the good lines of {path.name}")
    # The loader renames blank nodes on each call, so the good lines must reach it as one file.
    with open_binary(path) as file, tempfile.TemporaryFile(dir=scratch) as good:
        kept, skipped = _copy_good_lines(_past_byte_order_mark(file), good, syntax, path)
        if kept <= skipped.count:  # not a dump with a few flaws, but some other format
            raise fault
        good.seek(0)
        _replace_graph(store, graph, good, syntax, path)
    return skipped


def _load_whole(store: Store, graph: NamedNode, syntax: RdfFormat, path: Path, progress: Progress) -> None:
    with open_binary(path) as file:
        watched = _Watched(_past_byte_order_mark(file), f"Loading {path.name}", progress)
        try:
            _replace_graph(store, graph, cast(BinaryIO, watched), syntax, path)
        except SyntaxError as error:
            if not needs_remote_context(error):
                raise
            file.seek(0)
            inlined = with_contexts_inlined(_past_byte_order_mark(file).read(), str(path))
            _replace_graph(store, graph, io.BytesIO(inlined), syntax, path)


def _line_of(error: SyntaxError, syntax: RdfFormat, path: Path) -> int | None:
    if syntax != RdfFormat.RDF_XML:
        return error.lineno
    with open_binary(path) as file:
        return failing_line(_past_byte_order_mark(file), path.resolve().as_uri())


def _past_byte_order_mark(file: BinaryIO) -> BinaryIO:
    if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        file.seek(0)
    return file


def _replace_graph(store: Store, graph: NamedNode, file: BinaryIO, syntax: RdfFormat, path: Path) -> None:
    store.remove_graph(graph)
    base = path.resolve().as_uri()
    if syntax.supports_datasets:
        quads = parse(file, syntax, base_iri=base, rename_blank_nodes=True)
        store.bulk_extend(Quad(quad.subject, quad.predicate, quad.object, graph) for quad in quads)
    else:
        store.bulk_load(file, syntax, base_iri=base, to_graph=graph)


def _copy_good_lines(
    file: BinaryIO, good: BinaryIO, syntax: RdfFormat, path: Path
) -> tuple[int, SkippedLines]:
    """After a fault the parser can swallow good lines, so a failing block is redone line by line."""
    read = skipped = kept = 0
    examples: list[str] = []
    while lines := file.readlines(_BLOCK_BYTES):
        flawed = _fault(b"".join(lines), syntax)
        for number, line in enumerate(lines, read + 1):
            if flawed and (cause := _fault(line, syntax)):
                skipped += 1
                if len(examples) < _EXAMPLES_KEPT:
                    examples.append(f"{path.name}, line {number}: {cause}")
            elif line.strip() and not line.startswith(b"#"):
                kept += 1
                good.write(line)
        read += len(lines)
    return kept, SkippedLines(skipped, tuple(examples))


def _fault(data: bytes, syntax: RdfFormat) -> str | None:
    try:
        deque(parse(data, syntax), maxlen=0)
    except SyntaxError as error:
        return _cause(error)
    return None


def _cause(error: SyntaxError) -> str:
    message = error.msg
    return message.partition(": ")[2] if message.startswith("Parser error") else message
