"""RDF that is one document, in which any fault stops the build."""

from collections import deque

from pyoxigraph import RdfFormat, parse

from kb_store.json_ld import needs_remote_context, with_contexts_inlined
from kb_store.rdf_xml import check_well_formed
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Chunks, Rdf, Reading


def read_trig(file: SourceFile, reading: Reading) -> Rdf:
    return Rdf(file.chunks(reading.progress), RdfFormat.TRIG, checked=False)


def read_xml(file: SourceFile, reading: Reading) -> Rdf:
    with file.open(reading.progress, "Checking") as content:
        check_well_formed(content, file.place)
    return Rdf(file.chunks(reading.progress), RdfFormat.RDF_XML, checked=False)


def read_json_ld(file: SourceFile, reading: Reading) -> Rdf:
    def inlined() -> Chunks:
        yield with_contexts_inlined(b"".join(file.chunks(reading.progress)), file.place)

    chunks = inlined() if _has_remote_context(file, reading) else file.chunks(reading.progress)
    return Rdf(chunks, RdfFormat.JSON_LD, checked=False)


def _has_remote_context(file: SourceFile, reading: Reading) -> bool:
    with file.open(reading.progress, "Checking") as content:
        try:
            deque(parse(content, RdfFormat.JSON_LD, base_iri=file.base_iri), maxlen=0)
        except SyntaxError as error:
            return needs_remote_context(error)
    return False
