"""Which reader a file needs, told by its name and, where that is not enough, by how it begins."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from kb_store.compression import plain_suffix
from kb_store.readers import signatures
from kb_store.readers.corpus_signatures import RDF_NAMESPACE, XML_ROOT, corpus_format_of
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Rdf, Reading
from kb_store.readers.tables import check_kind_of_workbook
from kb_store.readers.umls_files import table_and_part
from sparql.errors import InputError

Reader = Callable[[SourceFile, Reading], Rdf]

# A reader is a module of this package and its function, imported on demand.
_TABLE = "vocabulary.read"
_READERS = {
    **dict.fromkeys((".nt", ".nq"), "dumps.read"),
    **dict.fromkeys((".ttl", ".n3", ".owl"), "dumps.read_turtle"),
    ".trig": "documents.read_trig",
    **dict.fromkeys((".rdf", ".rdfs", ".xml"), "documents.read_xml"),
    **dict.fromkeys((".jsonld", ".json"), "documents.read_json_ld"),
    ".obo": "obo.read",
    **dict.fromkeys((".csv", ".tsv", ".txt", ".xlsx"), _TABLE),
}
_BY_CONTENT = [
    ((".owl",), signatures.is_xml, "documents.read_xml"),  # Protégé gives this ending to every syntax
    ((".ttl", ".n3"), signatures.is_yago_turtle, "yago.read_turtle"),
    ((".txt", ".rdf", ".xml"), signatures.is_geonames_dump, "geonames.read"),
    ((".tsv", ".txt"), signatures.is_yago_tsv, "yago.read_tsv"),
]
_CORPUS_ENDINGS = (".jsonl", ".pubtator", ".bioc")
ENDINGS = f"{', '.join(_READERS)} (each also with .gz, .bz2 or .xz), .zip or .7z"


def may_be_readable(name: PurePath) -> bool:
    return plain_suffix(name) in _READERS or table_and_part(name) is not None


def is_corpus(file: SourceFile) -> bool:
    return file.ending in _CORPUS_ENDINGS or (
        file.ending in (".xml", ".json", ".txt") and corpus_format_of(file.head, file.ending) is not None
    )


def is_other_data(file: SourceFile) -> bool:
    """JSON or XML that is no RDF, such as a package.json, or the catalogue that Protégé leaves."""
    if file.ending == ".json" and file.head.lstrip().startswith((b"{", b"[")) and b"\0" not in file.head:
        return b'"' in file.head and not any(b'"@' in chunk for chunk in file.chunks())
    head = file.head.lstrip()
    root = XML_ROOT.match(head) if file.ending == ".xml" else None
    return root is not None and b">" in head[root.end() :] and RDF_NAMESPACE not in head


def is_table(file: SourceFile) -> bool:
    return _reader_name(file) == _TABLE


def reader_of(file: SourceFile) -> Reader:
    module, function = _reader_name(file).split(".")
    reader: Reader = getattr(import_module(f"{__package__}.{module}"), function)
    return reader


def _reader_name(file: SourceFile) -> str:
    if table_and_part(file.name):
        return "umls.read"
    check_kind_of_workbook(file)
    if fault := _why_unreadable(file):
        raise InputError(f"{file.place}: {fault}")
    for endings, recognises, reader in _BY_CONTENT:
        if file.ending in endings and recognises(file.head):
            return reader
    return _READERS[file.ending]


def _why_unreadable(file: SourceFile) -> str:
    if is_corpus(file):
        return "this is a corpus, not a knowledge base. Give it with --corpus."
    if is_other_data(file):
        return "this is neither JSON-LD nor RDF/XML. Export it as RDF, or as a table with a column of names."
    if file.ending not in _READERS:
        return (
            f"its name does not tell an RDF format, or another that is read. End it with one of {ENDINGS}. "
            "Of UMLS, give MRCONSO.RRF, MRDEF.RRF, MRSTY.RRF, MRREL.RRF or MRCUI.RRF."
        )
    if file.ending == ".owl" and signatures.is_owl_but_no_rdf(file.head):
        return "this syntax of OWL is not RDF. Save it as RDF/XML or Turtle, as Protégé's Save as does."
    return ""
