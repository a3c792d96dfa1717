"""From results to the journal's versions, and from those to an export."""

from collections.abc import Iterable, Iterator

from pyoxigraph import RdfFormat, Triple, serialize

from kb_store.progress import Progress
from kb_store.versions import Recorded, Version
from linker.documents import vocabulary
from linker.documents.naming import digest, entity_node
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes
from linker.documents.storing import StoredForm, stored_form, stored_parts
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import Result
from linker.stored.overlay import Patch


def versions_of(result: Result, progress: Progress) -> list[Version]:
    forms = stored_parts(result, progress) if isinstance(result, LinkedTable) else [stored_form(result)]
    return list(map(_version_of, forms))


def _version_of(form: StoredForm) -> Version:
    triples = serialize(form.triples, format=RdfFormat.N_TRIPLES) or b""
    is_all_own = len(form.own_triples) == len(form.triples)
    return Version(
        key=form.key,
        whole=form.whole,
        text_digest=digest(form.text.encode()),
        context=form.context,
        own_triples=triples if is_all_own else serialize(form.own_triples, format=RdfFormat.N_TRIPLES) or b"",
        triples=triples,
        least_confidence=min((link.confidence for link in form.links if link.entity), default=None),
    )


def exported_triples(versions: Iterable[Recorded]) -> Iterator[Triple]:
    for recorded in versions:
        patch = Patch.of(recorded)
        triples = patch.applied(recorded.version.triples)
        yield from triples if recorded.is_current else _set_apart(recorded.version, patch, triples)


def _set_apart(version: Version, patch: Patch, triples: list[Triple]) -> list[Triple]:
    """Give the nodes of a superseded version IRIs of their own, so that they cannot mix with the current."""
    own = {triple.subject for triple in patch.applied(version.own_triples)}

    def rename(node: Node) -> Node:
        return (
            entity_node(f"urn:doser:superseded:{version.text_digest}:{node.value}") if node in own else node
        )

    context = entity_node(version.context)
    return [Triple(rename(context), vocabulary.SENT_AS, context), *rename_nodes(triples, rename)]
