"""From stored NIF back to texts and their links."""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from kb_store.versions import Version
from linker.documents import vocabulary as v
from linker.documents.descriptions import Description, Descriptions
from linker.documents.model import Document, Mention
from linker.documents.naming import ANNOTATOR_NAMESPACE, USER, annotator_node
from linker.documents.nif_reading import read_nif
from linker.documents.tables.model import Column
from linker.documents.tables.rdf_writing import TABLE_NAMESPACE
from linker.stored.model import StoredLink, StoredText

_USER = annotator_node(USER).value


def triples_of(data: bytes) -> list[Triple]:
    return [quad.triple for quad in parse(data, RdfFormat.N_TRIPLES, lenient=True)]


def is_table(version: Version) -> bool:
    return version.context == version.whole and version.whole.startswith(TABLE_NAMESPACE)


def title_of(version: Version) -> str:
    """Return a table's name, or the text."""
    wanted = v.TABLE_NAME if is_table(version) else v.IS_STRING
    quads = parse(version.own_triples, RdfFormat.N_TRIPLES, lenient=True)
    found = (
        quad for quad in quads if quad.predicate == wanted and quad.subject == NamedNode(version.context)
    )
    return next((quad.object.value for quad in found if isinstance(quad.object, Literal)), "")


def documents_in(triples: Sequence[Triple]) -> list[Document]:
    """A part of a table may have no cell."""
    has_text = any(triple.predicate == v.IS_STRING for triple in triples)
    return read_nif(triples, "a stored document") if has_text else []


def texts_in(version: Version, triples: Sequence[Triple]) -> Iterator[StoredText]:
    return (text_of(version, document) for document in documents_in(triples))


def text_of(version: Version, document: Document) -> StoredText:
    assert document.nif is not None
    properties = Descriptions(document.nif.own_triples).properties
    links = tuple(
        _link(document.text, mention, properties[mention.nif_node])
        for mention in document.mentions or ()
        if mention.nif_node is not None and mention.entities is not None
    )
    row, column = (_number(properties[document.nif.context], term) for term in (v.ROW, v.COLUMN))
    cell = (int(row), int(column)) if is_table(version) and row is not None and column is not None else None
    return StoredText(document.nif.context.value, document.text, links, cell)


def columns_in(triples: Sequence[Triple]) -> Iterator[Column]:
    nodes = {triple.subject for triple in triples if triple.object == v.COLUMN_CLASS}
    for about in Descriptions(triple for triple in triples if triple.subject in nodes).properties.values():
        heading, kind = (
            next((term.value for term in about.get(predicate, ()) if not isinstance(term, Triple)), None)
            for predicate in (v.TITLE, v.COLUMN_TYPE)
        )
        yield Column(int(_number(about, v.COLUMN) or 0), heading or "", kind, _number(about, v.SHARE) or 0.0)


def _link(text: str, mention: Mention, description: Description) -> StoredLink:
    named = (term.value for term in description.get(v.TA_ANNOTATORS_REF, ()) if isinstance(term, NamedNode))
    annotator = next((iri for iri in named if iri.startswith(ANNOTATOR_NAMESPACE)), None)
    entity = mention.entities[0] if mention.entities else None
    if entity is None:
        confidence = _number(description, v.REJECTED_CONFIDENCE) or 0.0
    else:
        stated = _number(description, v.TA_IDENT_CONF, v.TA_CONFIDENCE) if annotator else None
        confidence = 1.0 if stated is None else stated
    surface = text[mention.start : mention.end]
    return StoredLink(mention.start, mention.end, surface, entity, confidence, annotator, annotator == _USER)


def _number(description: Description, *predicates: NamedNode) -> float | None:
    """Return the first one stated. A caller's NIF may hold anything in its place."""
    for term in (term for predicate in predicates for term in description.get(predicate, ())):
        try:
            if isinstance(term, Literal) and 0 <= (number := float(term.value)) < 1e18:
                return number
        except ValueError:
            continue
    return None
