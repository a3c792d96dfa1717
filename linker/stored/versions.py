"""From results to the journal's versions, and from those to an export."""

from collections.abc import Iterator

from pyoxigraph import RdfFormat, Triple, serialize

from kb_store.progress import Progress
from kb_store.versions import Recorded, Version
from linker.documents import vocabulary
from linker.documents.descriptions import triples_of
from linker.documents.naming import digest, entity_node
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes
from linker.documents.storing import StoredForm, stored_form, stored_parts
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import Result
from linker.stored.overlay import corrected_triples


def versions_of(result: Result, progress: Progress) -> Iterator[Version]:
    forms = stored_parts(result, progress) if isinstance(result, LinkedTable) else [stored_form(result)]
    return map(version_of, forms)


def version_of(form: StoredForm) -> Version:
    return Version(
        key=form.key,
        whole=form.whole,
        text_digest=digest(form.text.encode()),
        context=form.context,
        own_triples=form.own_triples,
        triples=form.triples,
        least_confidence=min((link.confidence for link in form.links if link.entity), default=None),
    )


def exported_lines(recorded: Recorded) -> bytes:
    """Return all that was stored, with the corrections in place, as N-Triples."""
    version = recorded.version
    data = own = corrected_triples(recorded)
    if version.triples != version.own_triples:
        seen = set(version.own_triples.splitlines(keepends=True))
        data += b"".join(line for line in version.triples.splitlines(keepends=True) if line not in seen)
    if recorded.is_current:
        return data
    return serialize(_set_apart(version, own, triples_of(data)), format=RdfFormat.N_TRIPLES) or b""


def _set_apart(version: Version, own_lines: bytes, triples: list[Triple]) -> list[Triple]:
    """Give the nodes of a superseded version IRIs of their own, so that they cannot mix with the current."""
    own = {triple.subject for triple in triples_of(own_lines)}

    def rename(node: Node) -> Node:
        return (
            entity_node(f"urn:doser:superseded:{version.text_digest}:{node.value}") if node in own else node
        )

    context = entity_node(version.context)
    return [Triple(rename(context), vocabulary.SENT_AS, context), *rename_nodes(triples, rename)]
