"""Reading one source: into its own named graph, or to count the triples that it repeats."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse

from kb_store.progress import Progress
from kb_store.rdf_xml import failing_line
from kb_store.readers.archives import is_archive, visit_members
from kb_store.readers.counting import PairCounter
from kb_store.readers.files import SourceFile, streamed
from kb_store.readers.formats import reader_of
from kb_store.readers.reading import Rdf, Reading, cause_of, invalid
from kb_store.sources import Filters, source_file
from sparql.errors import InputError

_EVERYTHING = Filters()


@dataclass(frozen=True, slots=True)
class SkippedLines:
    count: int = 0
    examples: tuple[str, ...] = ()
    """The first few, each with its place and cause."""


def load_source(
    store: Store,
    path: Path,
    graph: NamedNode,
    *,
    strict: bool,
    scratch: Path,
    progress: Progress,
    filters: Filters = _EVERYTHING,
) -> SkippedLines:
    """Make `graph` hold the source's triples. Unless `strict`, a line-based file may have bad lines."""

    def load(text: BinaryIO, rdf: Rdf, base: str) -> None:
        if rdf.syntax.supports_datasets:
            quads = parse(text, rdf.syntax, base_iri=base, rename_blank_nodes=True, lenient=rdf.checked)
            store.bulk_extend(Quad(quad.subject, quad.predicate, quad.object, graph) for quad in quads)  # noqa: F821
        else:
            store.bulk_load(text, rdf.syntax, base_iri=base, to_graph=graph, lenient=rdf.checked)  # noqa: F821

    store.remove_graph(graph)
    reading = Reading(strict, progress, filters)
    try:
        _read(path, reading, scratch, load)
    finally:
        del store  # else an error's traceback would keep it open, through the closure of `load`
    return SkippedLines(reading.skipped, tuple(reading.examples))


def repeats(
    path: Path, predicate: str, *, scratch: Path, progress: Progress
) -> Iterator[tuple[str, str, int]]:
    """Yield each (subject IRI, literal's text) of the predicate once, with how often the source states it."""
    wanted = NamedNode(predicate)

    def count(text: BinaryIO, rdf: Rdf, base: str) -> None:
        counter.add(
            (subject.value, value.value)
            for quad in parse(text, rdf.syntax, base_iri=base, lenient=rdf.checked)
            if quad.predicate == wanted
            and isinstance(subject := quad.subject, NamedNode)
            and isinstance(value := quad.object, Literal)
        )

    def counting(step: str, done: int = 0, total: int | None = None, /) -> None:
        progress(step.replace("Loading", "Counting the repeats in", 1), done, total)

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        counter = PairCounter(Path(folder))
        _read(path, Reading(strict=False, progress=counting), scratch, count)
        yield from counter.totals(progress)


def _read(path: Path, reading: Reading, scratch: Path, consume: Callable[[BinaryIO, Rdf, str], None]) -> None:
    def visit(file: SourceFile) -> None:
        rdf = reader_of(file)(file, reading)
        try:
            with streamed(rdf.chunks) as text:
                consume(text, rdf, file.base_iri)
        except SyntaxError as error:
            raise invalid(file, _line_of(error, rdf, file), rdf.syntax.name, cause_of(error)) from error
        except MemoryError as error:
            if "buffer maximal size" not in str(error):
                raise
            raise InputError(
                f"{file.place}: a string is over the limit of 16 MB. Close its quote, or shorten it."
            ) from error

    if is_archive(path):
        visit_members(path, visit, scratch, reading.progress)
    else:
        visit(source_file(path))


def _line_of(error: SyntaxError, rdf: Rdf, file: SourceFile) -> int | None:
    if rdf.syntax != RdfFormat.RDF_XML:
        return error.lineno
    with file.open() as content:
        return failing_line(content, file.base_iri)
