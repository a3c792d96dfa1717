"""The terms that enrichment adds to those of documents."""

from pyoxigraph import NamedNode

from linker.documents import vocabulary as v
from sparql.errors import InputError
from sparql.terms import is_valid_iri

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PROV = "http://www.w3.org/ns/prov#"
PREFIXES = v.PREFIXES | {"rdf": RDF, "prov": PROV, "schema": "http://schema.org/"}
OWN_NAMESPACES = (v.NIF, v.ITSRDF, v.DOSER, v.CSVW, RDF, PROV)
"""Only these properties are written about our nodes, and so only these are ever deleted from them."""

STATEMENT = NamedNode(RDF + "Statement")
SUBJECT = NamedNode(RDF + "subject")
PREDICATE = NamedNode(RDF + "predicate")
OBJECT = NamedNode(RDF + "object")

ACTIVITY = NamedNode(PROV + "Activity")
ENDED_AT = NamedNode(PROV + "endedAtTime")
USED = NamedNode(PROV + "used")
WAS_ATTRIBUTED_TO = NamedNode(PROV + "wasAttributedTo")
WAS_GENERATED_BY = NamedNode(PROV + "wasGeneratedBy")

SOURCE_URL = NamedNode(v.NIF + "sourceUrl")

DESCRIBES = NamedNode(v.DOSER + "describes")
LAST_RUN = NamedNode(v.DOSER + "lastRun")
SEAL = NamedNode(v.DOSER + "seal")


def checked_node(role: str, iri: str) -> NamedNode:
    if not is_valid_iri(f"<{iri}>"):
        raise InputError(f"The {role} {iri!r} is not an IRI. Write it in full, without angle brackets.")
    return NamedNode(iri)
