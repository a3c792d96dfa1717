"""Which reader a file needs, told by its name and, where that is not enough, by how it begins."""

import re
from collections.abc import Callable
from pathlib import PurePath

from kb_store.compression import plain_suffix
from kb_store.readers import documents, dumps, geonames, obo, umls, vocabulary, yago
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Rdf, Reading
from sparql.errors import InputError

Reader = Callable[[SourceFile, Reading], Rdf]

_READERS: dict[str, Reader] = {
    ".nt": dumps.read,
    ".nq": dumps.read,
    ".ttl": dumps.read_turtle,
    ".n3": dumps.read_turtle,
    ".trig": documents.read_trig,
    ".rdf": documents.read_xml,
    ".rdfs": documents.read_xml,
    ".xml": documents.read_xml,
    ".owl": dumps.read_turtle,
    ".jsonld": documents.read_json_ld,
    ".json": documents.read_json_ld,
    ".obo": obo.read,
    ".csv": vocabulary.read,
    ".tsv": vocabulary.read,
    ".txt": vocabulary.read,
    ".xlsx": vocabulary.read,
}
_XML_START = re.compile(rb"\s*<([?!]|[\w:.-]+\s)")
_BY_CONTENT: list[tuple[tuple[str, ...], Callable[[bytes], object], Reader]] = [
    ((".owl",), _XML_START.match, documents.read_xml),  # Protégé gives this ending to every syntax
    ((".ttl", ".n3"), yago.is_turtle, yago.read_turtle),
    ((".tsv", ".txt"), yago.is_tsv, yago.read_tsv),
    ((".txt", ".rdf", ".xml"), geonames.is_dump, geonames.read),
]
_CORPUS_ENDINGS = (".jsonl", ".pubtator", ".bioc")
_CORPUS_START = re.compile(
    rb"\s*(?:(?:<[?!][^>]*>\s*)*<(?:mediawiki|collection|MedlineCitation(?:Set)?|PubmedArticleSet)[\s>]"
    rb'|\w+\|t\||[\[{](?!.*"@(?:context|id)").*"passages"\s*:)',
    re.DOTALL,
)
ENDINGS = f"{', '.join(_READERS)} (each also with .gz, .bz2 or .xz), .zip or .7z"


def may_be_readable(name: PurePath) -> bool:
    return plain_suffix(name) in _READERS or umls.table_and_part(name) is not None


def is_corpus(file: SourceFile) -> bool:
    ending = plain_suffix(file.name)
    return ending in _CORPUS_ENDINGS or (
        ending in (".xml", ".json", ".txt") and bool(_CORPUS_START.match(file.head))
    )


def is_table(file: SourceFile) -> bool:
    return reader_of(file) is vocabulary.read


def reader_of(file: SourceFile) -> Reader:
    if umls.table_and_part(file.name):
        return umls.read
    if is_corpus(file):
        raise InputError(f"{file.place}: this is a corpus, not a knowledge base. Give it with --corpus.")
    ending = plain_suffix(file.name)
    if ending not in _READERS:
        raise InputError(
            f"{file.place}: its name does not tell an RDF format, or another that is read. End it with one "
            f"of {ENDINGS}. Of UMLS, give MRCONSO.RRF, MRDEF.RRF, MRSTY.RRF, MRREL.RRF or MRCUI.RRF."
        )
    for endings, recognises, reader in _BY_CONTENT:
        if ending in endings and recognises(file.head):
            return reader
    return _READERS[ending]
