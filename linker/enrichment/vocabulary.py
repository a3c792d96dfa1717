"""The terms that enrichment adds to those of documents, and the keys of the texts that it reads."""

import re

from pyoxigraph import NamedNode

from kb_store.layers import shipped_profiles
from kb_store.profile import expanded
from kb_store.remote import scope
from linker.documents import vocabulary as v
from linker.documents.naming import inside
from sparql.terms import check_iri

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
PROV = "http://www.w3.org/ns/prov#"
RECORD_NAMESPACE = "urn:doser:record:"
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
LAST_RUN = NamedNode(scope.LAST_RUN)
SEAL = NamedNode(v.DOSER + "seal")

_TEXT_MARK = "doser-text="
_AFTER_RESOURCE = re.compile(rf"(?:[#&]{_TEXT_MARK}[0-9]+&|[#&])\Z")


def text_key(resource: str, number: int) -> str:
    """The key of one of the texts that were read in place about a resource."""
    return f"{inside(resource)}{_TEXT_MARK}{number}&"


def is_text_key(iri: str) -> bool:
    """Also true of the NIF strings under such a key."""
    return _TEXT_MARK in iri


def resource_of(key: str) -> str:
    return _AFTER_RESOURCE.sub("", key)


def checked_node(role: str, iri: str) -> NamedNode:
    check_iri(role, iri)
    return NamedNode(iri)


def predicate_node(name: str) -> NamedNode:
    """A prefix of the generic profile, as in `schema:text`, is spelt out."""
    (iri,) = expanded([name], shipped_profiles()[0].prefixes)
    return checked_node("predicate", iri)
