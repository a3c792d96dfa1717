"""RDF terms as N-Triples spells them, in Oxigraph's one spelling, so that equal terms are equal strings.

Documents are read and answered in these strings: making or comparing a pyoxigraph object costs several times
as much.
"""

import json

from pyoxigraph import BlankNode, Literal, NamedNode

from linker.documents import vocabulary as v

TYPE, SAME_AS = str(v.TYPE), str(v.SAME_AS)
DECIMAL, DOUBLE, INTEGER = str(v.DECIMAL), str(v.DOUBLE), f"<{v.XSD}integer>"
NON_NEGATIVE_INTEGER = str(v.NON_NEGATIVE_INTEGER)

CONTEXT, PHRASE, STRING = str(v.CONTEXT), str(v.PHRASE), str(v.STRING)
ANCHOR_OF, IS_STRING = str(v.ANCHOR_OF), str(v.IS_STRING)
BEGIN_INDEX, END_INDEX = str(v.BEGIN_INDEX), str(v.END_INDEX)
HAS_CONTEXT, REFERENCE_CONTEXT = str(v.HAS_CONTEXT), str(v.REFERENCE_CONTEXT)
ANNOTATION_UNIT, ANNOTATION_UNIT_CLASS = str(v.ANNOTATION_UNIT), str(v.ANNOTATION_UNIT_CLASS)
CONFIDENCE, RANK, ID = str(v.CONFIDENCE), str(v.RANK), str(v.ID)

TA_IDENT_REF, TA_CLASS_REF, TA_SOURCE = str(v.TA_IDENT_REF), str(v.TA_CLASS_REF), str(v.TA_SOURCE)
TA_CONFIDENCE, TA_IDENT_CONF = str(v.TA_CONFIDENCE), str(v.TA_IDENT_CONF)
TA_ANNOTATORS_REF, REJECTED_CONFIDENCE = str(v.TA_ANNOTATORS_REF), str(v.REJECTED_CONFIDENCE)

TABLE, ROW, COLUMN, IN_COLUMN = str(v.TABLE), str(v.ROW), str(v.COLUMN), str(v.IN_COLUMN)


def literal(text: str) -> str:
    return str(Literal(text))


def is_literal(term: str) -> bool:
    return term[0] == '"'


def is_blank(term: str) -> bool:
    return term[0] == "_"


def is_iri(term: str) -> bool:
    return term[0] == "<" and term[1] != "<"


def is_node(term: str) -> bool:
    return is_iri(term) or is_blank(term)


def value_of(term: str) -> str:
    """A literal's text, an IRI, or a blank node's label."""
    if term[0] != '"':
        return term[2:] if term[0] == "_" else term[1:-1]
    end = term.rindex('"')
    # Every escape that Oxigraph writes is JSON's too.
    return json.loads(term[: end + 1]) if "\\" in term else term[1:end]


def node_of(term: str) -> NamedNode | BlankNode:
    return BlankNode(term[2:]) if term[0] == "_" else NamedNode(term[1:-1])
