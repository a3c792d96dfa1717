"""YAGO3, as Turtle and as TSV. Its names stand in relative IRIs, whatever characters they have."""

import re

from pyoxigraph import RdfFormat

from kb_store.readers.dumps import Dump
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Chunks, Rdf, Reading, Tally
from kb_store.readers.signatures import YAGO
from kb_store.readers.triples import OWL, RDF, RDFS, SKOS, XSD, iri

_PREFIXES = {
    "dbp": "http://dbpedia.org/ontology/",
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
}
# On one line with the first fact, so that the lines keep their numbers.
_DIRECTIVES = (
    f"@base <{YAGO}> . " + "".join(f"@prefix {name}: <{full}> . " for name, full in _PREFIXES.items())
).encode()
_DECLARATION = re.compile(rb"^@(?:base|prefix)\s[^<\n]*<[^<>\s]*>\s*\.", re.MULTILINE)
# Literals and escapes are matched only so that what they hold is left alone.
_LITERAL_OR_AWKWARD_IRI = re.compile(
    rb'"(?:[^"\\\n]++|\\.)*+"?|\\.'
    rb'|<(?=[./]|[^<>\s\\%\[\]#:"{}|^`]*+[\\%\[\]#:"{}|^`])((?:[^<>\\\s]++|\\.)*+)>'
)
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|([^uU]))")
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*://|urn:|mailto:")
_NUMBER = re.compile(rb"-?[\d.]+(?:E-?\d+)?")
_QUALIFIERS = (b"<occursSince>", b"<occursUntil>")


def read_turtle(file: SourceFile, reading: Reading) -> Rdf:
    def mend(block: bytes) -> bytes:
        for declaration in _DECLARATION.findall(block):
            if declaration not in dump.directives:
                dump.directives += declaration + b" "
        return _with_valid_iris(block)

    dump = Dump(Tally(file, "Turtle", reading), RdfFormat.TURTLE, may_be_turtle=True, mend=mend)
    return Rdf(dump.good_lines(), RdfFormat.TURTLE, checked=False)


def read_tsv(file: SourceFile, reading: Reading) -> Rdf:
    def mend(block: bytes) -> bytes:
        return _with_valid_iris(b"\n".join(map(_statement, block.split(b"\n"))))

    def chunks() -> Chunks:
        yield _DIRECTIVES
        tally = Tally(file, "YAGO TSV", reading)
        yield from Dump(tally, RdfFormat.TURTLE, directives=_DIRECTIVES, mend=mend).good_lines()

    return Rdf(chunks(), RdfFormat.TURTLE, checked=False)


def _statement(row: bytes) -> bytes:
    """Leave out the fact's id before it, and its numeric value or its time after it."""
    cells = [cell for cell in row.strip().split(b"\t") if cell]
    if not cells or row.startswith(b"#"):
        return b""
    if row.startswith(b"<id_"):
        del cells[0]
    elif len(cells) > 3 and cells[3] in _QUALIFIERS:
        del cells[3:]
    if len(cells) > 3 and _NUMBER.fullmatch(cells[-1]):
        del cells[-1]
    return b" ".join(cells[1:] if len(cells) == 4 else cells) + b" ."


def _with_valid_iris(block: bytes) -> bytes:
    return _LITERAL_OR_AWKWARD_IRI.sub(_absolute, block)


def _absolute(found: re.Match[bytes]) -> bytes:
    """A parser would take `<Halo:_Reach>` for an absolute IRI, and refuse `<100%>`."""
    if found[1] is None:
        return found[0]
    try:
        name = found[1].decode()
        if not _ABSOLUTE.match(name):
            name = YAGO + name.replace("\\u0025", "%25")
        name = _ESCAPE.sub(lambda escape: escape[3] or chr(int(escape[1] or escape[2], 16)), name)
        # Java escapes a character beyond U+FFFF as a pair of surrogates.
        return iri(name.encode("utf-16", "surrogatepass").decode("utf-16")).encode()
    except ValueError, OverflowError:
        return found[0]  # the parser will name the fault
