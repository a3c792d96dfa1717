"""How the KB files begin that share their ending with other formats."""

import re

YAGO = "http://yago-knowledge.org/resource/"
GEONAMES_ADDRESS = re.compile(rb"https?://[^\s<]+\s*")

_XML_START = re.compile(rb"\s*<([?!]|[\w:.-]+\s)")
_YAGO_BASE = re.compile(rb"^@base\s+<%b>" % re.escape(YAGO.encode()), re.MULTILINE)
_YAGO_FACT = re.compile(rb"[ \t]*(?:(?:<[^\t]+>|\w+:\w+) *\t+){2}(?:[<\"\d]|\w+:)")
_GEONAMES_PAIR = re.compile(rb"^%b\n(?:<\?xml[^>]*>)?\s*<rdf:RDF" % GEONAMES_ADDRESS.pattern, re.MULTILINE)
_OWL_BUT_NO_RDF = re.compile(rb"^(?:<Ontology\s+xmlns=|Ontology\(|Ontology:\s+<)", re.MULTILINE)


def is_owl_but_no_rdf(head: bytes) -> bool:
    """OWL/XML, and the functional and the Manchester syntax."""
    return bool(_OWL_BUT_NO_RDF.search(head)) and b"<rdf:RDF" not in head


def is_xml(head: bytes) -> bool:
    return bool(_XML_START.match(head))


def is_yago_turtle(head: bytes) -> bool:
    return bool(_YAGO_BASE.search(head))


def is_yago_tsv(head: bytes) -> bool:
    lines = [line for line in head.splitlines() if line.strip() and not line.startswith(b"#")]
    return 0 < len(lines) <= 2 * sum(1 for line in lines if _YAGO_FACT.match(line))


def is_geonames_dump(head: bytes) -> bool:
    return bool(_GEONAMES_PAIR.search(head))
