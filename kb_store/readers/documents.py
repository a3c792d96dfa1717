"""RDF that is one document, in which any fault stops the build."""

import re

from pyoxigraph import RdfFormat

from kb_store.json_ld import self_contained
from kb_store.nesting import checked_turtle
from kb_store.rdf_xml import check_xml
from kb_store.readers.files import SourceFile, with_line_feeds
from kb_store.readers.reading import Chunks, Rdf, Reading
from sparql.errors import InputError

MAX_XML_NESTING = 2000
"""Some editors write a list as elements within elements, two for each item."""
_OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf-?8))([\w.-]+)""")


def read_trig(file: SourceFile, reading: Reading) -> Rdf:
    chunks = checked_turtle(file.chunks(reading.progress), file.chunks, file.place)
    return Rdf(chunks, RdfFormat.TRIG, checked=False)


def read_xml(file: SourceFile, reading: Reading) -> Rdf:
    if declared := _OTHER_ENCODING.match(file.head):
        encoding = declared[1].decode()
        raise InputError(
            f"{file.place}, line 1: this XML is in {encoding}, and only UTF-8 is read. Convert it, as with "
            f'iconv -f {encoding} -t UTF-8, and write encoding="UTF-8" in its first line.'
        )
    with file.open(reading.progress, "Checking") as content:
        check_xml(content, file.place, deepest=MAX_XML_NESTING, has_doctype=True)
    # XML 1.0, section 2.11, leaves line ends to the parser, and Oxigraph's keeps them.
    return Rdf(with_line_feeds(file.chunks(reading.progress)), RdfFormat.RDF_XML, checked=False)


def read_json_ld(file: SourceFile, reading: Reading) -> Rdf:
    def chunks() -> Chunks:
        with file.text(reading.progress) as content:
            yield self_contained(content.read(), file.place).encode()

    return Rdf(chunks(), RdfFormat.JSON_LD, checked=False)
