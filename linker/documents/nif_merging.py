"""Many answers as one RDF graph."""

from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, NamedNode, Triple

from linker.documents import vocabulary as v
from linker.documents.model import LinkedDocument
from linker.documents.naming import digest, entity_node, inside
from linker.documents.nif_answer import NifAnswer, nif_answer
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes, subject_of


def merged_triples(results: Iterable[LinkedDocument]) -> Iterator[Triple]:
    """Each triple once. A document whose IRI an earlier, different one has used is renamed."""
    holders: dict[str, str] = {}
    fingerprints: set[str] = set()
    others: set[Triple] = set()
    for result in results:
        answer = nif_answer(result)
        fingerprint = digest("\n".join(sorted(map(str, answer.own_triples))).encode())
        names = (answer.key, answer.context.value, inside(answer.context.value))
        claims = [holders.setdefault(name, fingerprint) for name in names]
        if any(holder != fingerprint for holder in claims):
            answer = _set_apart(answer, fingerprint)
        if fingerprint not in fingerprints:
            fingerprints.add(fingerprint)
            yield from answer.own_triples
        for triple in answer.other_triples:
            if triple not in others:
                others.add(triple)
                yield triple


def _set_apart(answer: NifAnswer, fingerprint: str) -> NifAnswer:
    def variant(node: Node) -> NamedNode:
        return entity_node(f"urn:doser:variant:{fingerprint}:{node.value}")

    own = {subject_of(triple) for triple in answer.own_triples}

    def rename(node: Node) -> Node:
        if node not in own:
            return node
        return BlankNode(f"{node.value}v{fingerprint}") if isinstance(node, BlankNode) else variant(node)

    context = variant(answer.context)
    return NifAnswer(
        key=answer.key,
        context=context,
        own_triples=[Triple(context, v.SENT_AS, answer.context), *rename_nodes(answer.own_triples, rename)],
        other_triples=tuple(rename_nodes(answer.other_triples, rename)),
    )
