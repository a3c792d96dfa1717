"""A linked document as the results journal keeps it."""

from dataclasses import dataclass

from pyoxigraph import BlankNode, NamedNode, Triple

from linker.documents import vocabulary as v
from linker.documents.model import LinkedDocument
from linker.documents.naming import offsets_in
from linker.documents.nif_answer import nif_answer
from linker.documents.rdf_parsing import subject_of

_ANNOTATION_NAMESPACES = (v.NIF, v.ITSRDF, v.DOSER)


@dataclass(frozen=True, slots=True)
class StoredForm:
    key: str
    """The document's identity: another text under the same key supersedes this one."""
    context: str
    text: str
    triples: list[Triple]
    """The whole NIF answer, sorted."""
    own_triples: list[Triple]
    """The part that queries see, which is about the document's own context and strings."""


def stored_form(result: LinkedDocument) -> StoredForm:
    answer = nif_answer(result)
    own = sorted(answer.own_triples, key=str)
    return StoredForm(
        key=answer.key,
        context=answer.context.value,
        text=result.document.text,
        triples=own + sorted(answer.other_triples, key=str),
        own_triples=list(filter(_says_nothing_of_entities, own)),
    )


def _says_nothing_of_entities(triple: Triple) -> bool:
    """A caller can give a span an entity's IRI, so only a node that is plainly a string may say anything."""
    term = triple.object if triple.predicate == v.TYPE else triple.predicate
    if isinstance(term, NamedNode) and term.value.startswith(_ANNOTATION_NAMESPACES):
        return True
    subject = subject_of(triple)
    is_string = isinstance(subject, BlankNode) or offsets_in(subject.value) is not None
    return is_string and triple.predicate != v.SAME_AS
