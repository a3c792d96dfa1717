"""Writing N-Triples as text, which the store loads several times faster than objects."""

from collections.abc import Iterable
from itertools import batched

from kb_store.iris import mended_iri
from kb_store.readers.reading import Chunks, Rdf

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
DCT = "http://purl.org/dc/terms/"
TYPE = f"<{RDF}type>"

Triple = tuple[str, str, str]
"""Three terms, each as N-Triples writes it."""

_TRIPLES_IN_A_CHUNK = 2000


def literal(text: str, language: str = "") -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'"{escaped}"@{language}' if language else f'"{escaped}"'


def iri(address: str) -> str:
    """Write an absolute IRI, with the characters that it may not hold percent-encoded."""
    return f"<{mended_iri(address)}>"


def as_rdf(triples: Iterable[Triple]) -> Rdf:
    def chunks() -> Chunks:
        for batch in batched(map(" ".join, triples), _TRIPLES_IN_A_CHUNK):
            yield (" .\n".join(batch) + " .\n").encode()

    return Rdf(chunks())
