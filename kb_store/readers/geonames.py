"""The GeoNames dump, whose lines alternate between a place's IRI and a whole RDF/XML document."""

import re

from pyoxigraph import RdfFormat, parse, serialize

from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Chunks, Rdf, Reading, Tally

_ADDRESS = re.compile(rb"https?://[^\s<]+\s*")
_PAIR = re.compile(rb"^%b\n(?:<\?xml[^>]*>)?\s*<rdf:RDF" % _ADDRESS.pattern, re.MULTILINE)


def is_dump(head: bytes) -> bool:
    return bool(_PAIR.search(head))


def read(file: SourceFile, reading: Reading) -> Rdf:
    def chunks() -> Chunks:
        yield from Tally(file, "GeoNames RDF", reading).rows(_triples)

    return Rdf(chunks())


def _triples(line: bytes) -> bytes | None:
    if _ADDRESS.fullmatch(line):
        return None
    if not line.rstrip().endswith(b"</rdf:RDF>"):  # the parser does not notice a document that is cut short
        raise ValueError("the line is neither an IRI nor a whole RDF/XML document")
    return serialize(parse(line, RdfFormat.RDF_XML, rename_blank_nodes=True), format=RdfFormat.N_TRIPLES)
