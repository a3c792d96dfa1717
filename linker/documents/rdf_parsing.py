"""RDF text to triples, the same on every run. Nothing is ever fetched."""

import io
from collections.abc import Callable, Iterable

from pyoxigraph import BlankNode, RdfFormat, Triple

from kb_store.json_ld import needs_remote_context
from kb_store.nesting import check_turtle
from kb_store.rdf_xml import check_xml, failing_line
from linker.documents import guards
from linker.documents.descriptions import Descriptions, from_ntriples, from_triples, triples_of
from linker.documents.naming import DOCUMENT_NAMESPACE, digest
from linker.documents.nif_origin import Node, Term
from linker.documents.rdf_expanding import TooCostlyError, expanded
from sparql.errors import InputError, TooLargeError


def parse_triples(text: str, syntax: RdfFormat, name: str) -> Descriptions:
    """The distinct triples, in order. Relative IRIs and blank nodes get names particular to this input."""
    contexts = 0
    if syntax == RdfFormat.JSON_LD:
        contexts = guards.check_json_ld(text, name)
    elif syntax == RdfFormat.RDF_XML:
        check_xml(io.BytesIO(text.encode()), name)
        # XML 1.0, section 2.11, leaves this to the parser, and Oxigraph's does not do it.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    else:
        check_turtle(text.encode(), name)
    data = text.encode()
    fingerprint = digest(data)
    base = f"{DOCUMENT_NAMESPACE}{fingerprint}/"
    try:
        lines = expanded(data, syntax, base, contexts=contexts)
    except TooCostlyError as error:
        raise TooLargeError(f"{name}: {error}. Use shorter IRIs and fewer contexts, or split it.") from None
    except SyntaxError as error:
        raise _broken(error, data, syntax, base, name) from None
    if lines.rfind(b"_:") < 0:  # twice as quick as `in`
        return from_ntriples(lines)

    labels: dict[Node, BlankNode] = {}

    def relabel(node: Node) -> Node:
        if isinstance(node, BlankNode):
            return labels.setdefault(node, BlankNode(f"b{fingerprint}n{len(labels)}"))
        return node

    return from_triples(rename_nodes(triples_of(lines), relabel))


def rename_nodes(triples: Iterable[Triple], rename: Callable[[Node], Node]) -> list[Triple]:
    """The triples with `rename` applied to every subject and object that is a node."""

    def renamed_term(term: Term) -> Term:
        if isinstance(term, Node):
            return rename(term)
        return renamed_triple(term) if isinstance(term, Triple) else term

    def renamed_triple(triple: Triple) -> Triple:
        subject, value = subject_of(triple), triple.object
        new_subject, new_value = rename(subject), renamed_term(value)
        if new_subject is subject and new_value is value:
            return triple
        return Triple(new_subject, triple.predicate, new_value)

    return [renamed_triple(triple) for triple in triples]


def subject_of(triple: Triple) -> Node:
    # pyoxigraph's stubs still allow a triple as a subject, which RDF 1.2 dropped.
    return triple.subject  # type: ignore[return-value]


def _broken(error: SyntaxError, data: bytes, syntax: RdfFormat, base: str, name: str) -> InputError:
    if needs_remote_context(error):
        return InputError(f"{name}: a remote @context is never fetched. Write the context into the document.")
    line = failing_line(io.BytesIO(data), base) if syntax == RdfFormat.RDF_XML else error.lineno
    place = f"{name}, line {line}" if line else name
    return InputError(
        f"{place}: this is not valid {syntax.name} ({error.msg}). Mend it, or name the input's real format."
    )
