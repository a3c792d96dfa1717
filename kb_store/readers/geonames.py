"""The GeoNames dump, whose lines alternate between a place's IRI and a whole RDF/XML document."""

import io

from pyoxigraph import RdfFormat, parse, serialize

from kb_store.rdf_xml import check_xml
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Chunks, Rdf, Reading, Tally
from kb_store.readers.signatures import GEONAMES_ADDRESS
from sparql.errors import InputError

_TAGS_LEFT_UNCHECKED = 1000
"""So few cannot nest deep enough to harm the parser."""


def read(file: SourceFile, reading: Reading) -> Rdf:
    def chunks() -> Chunks:
        yield from Tally(file, "GeoNames RDF", reading).rows(_triples)

    return Rdf(chunks())


def _triples(line: bytes) -> bytes | None:
    if GEONAMES_ADDRESS.fullmatch(line):
        return None
    if not line.rstrip().endswith(b"</rdf:RDF>"):  # the parser does not notice a document that is cut short
        raise ValueError("the line is neither an IRI nor a whole RDF/XML document")
    if b"<!" in line or line.count(b"<") > _TAGS_LEFT_UNCHECKED:
        try:
            check_xml(io.BytesIO(line), "")
        except InputError:
            raise ValueError("its XML is malformed, nested too deep, or has a DOCTYPE") from None
    return serialize(parse(line, RdfFormat.RDF_XML, rename_blank_nodes=True), format=RdfFormat.N_TRIPLES)
