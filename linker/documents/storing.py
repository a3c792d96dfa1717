"""A linked document or table as the results journal keeps it."""

from dataclasses import dataclass

from pyoxigraph import BlankNode, NamedNode, Triple

from kb_store.progress import Progress, silent
from linker.documents import vocabulary as v
from linker.documents.model import LinkedDocument
from linker.documents.naming import offsets_in
from linker.documents.nif_answer import nif_answer
from linker.documents.rdf_parsing import subject_of
from linker.documents.tables.model import LinkedTable
from linker.documents.tables.rdf_writing import table_node, table_triples

_ANNOTATION_NAMESPACES = (v.NIF, v.ITSRDF, v.DOSER)


@dataclass(frozen=True, slots=True)
class StoredForm:
    key: str
    """The document's identity: another text under the same key supersedes this one."""
    context: str
    text: str
    triples: list[Triple]
    """The whole NIF answer, in an order that is the same on every run."""
    own_triples: list[Triple]
    """The part that queries see, which is about the document's own context and strings."""


def stored_form(result: LinkedDocument | LinkedTable, progress: Progress = silent) -> StoredForm:
    if isinstance(result, LinkedTable):
        # Its IRI holds a digest of its cells, so it stands for the text; and every subject is minted by us.
        iri, triples = table_node(result.table).value, list(table_triples(result, progress))
        return StoredForm(key=iri, context=iri, text=iri, triples=triples, own_triples=triples)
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
