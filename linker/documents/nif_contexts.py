"""The contexts of a NIF file: their texts and identities, and each one's share of the triples."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from pyoxigraph import NamedNode

from linker.documents import spelling as s
from linker.documents.descriptions import (
    Description,
    Descriptions,
    Statement,
    from_triples,
    statements_of,
    to_triples,
)
from linker.documents.naming import DOCUMENT_NAMESPACE, digest, inside, without_offsets
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes
from sparql.errors import InputError


def contexts_in(graph: Descriptions) -> list[str]:
    """A sentence that merely repeats its words in nif:isString is not one."""
    return [
        node
        for node, description in graph.items()
        if description.get(s.IS_STRING)
        and (
            s.CONTEXT in description.get(s.TYPE, ())
            or all(target == node for target in description.get(s.REFERENCE_CONTEXT, ()))
        )
    ]


def text_of(context: str, description: Description) -> str:
    strings = description[s.IS_STRING]
    if not all(map(s.is_literal, strings)):
        raise InputError(f"the nif:isString of {context} is not a literal. Give the text in quotes.")
    text, *others = set(map(s.value_of, strings))
    if others:
        raise InputError(f"the context {context} has more than one text. Give each text its own IRI.")
    return text


def with_named_contexts(graph: Descriptions) -> Descriptions:
    """GERBIL and the journal both know a document by its IRI, so a blank context gets one."""
    names: dict[Node, Node] = {}
    repeats: Counter[str] = Counter()
    for node in filter(s.is_blank, contexts_in(graph)):
        text = s.value_of(graph[node][s.IS_STRING][0])
        repeats[text] += 1
        name = digest(text.encode()) + (f":{repeats[text]}" if repeats[text] > 1 else "")
        names[s.node_of(node)] = NamedNode(f"{DOCUMENT_NAMESPACE}{name}#char=0,{len(text)}")
    return (
        from_triples(rename_nodes(to_triples(graph), lambda node: names.get(node, node))) if names else graph
    )


def keys_of(texts: Mapping[str, str], begins: Mapping[str, int]) -> dict[str, str]:
    """Where contexts differ only in their ends, as a text and its first sentence do, the longest wins."""
    keys = {context: s.value_of(context) for context in texts}
    taken = {*keys.values(), *map(inside, keys.values())}
    for context in sorted(texts, key=lambda node: (-len(texts[node]), keys[node])):
        stem = without_offsets(keys[context])
        if begins.get(context) == 0 and stem not in taken:
            keys[context] = stem
            taken.add(stem)
    return keys


def shared_triples(
    graph: Descriptions, owners: Mapping[str, str], takers: Sequence[str]
) -> tuple[Mapping[str, Descriptions], Mapping[str, list[Statement]]]:
    """Return each context's own triples, and its others. `owners` has the context of each part of a document.

    Triples about something else go to the first of the `takers` that leads to it, or to the first of all.
    """
    own: dict[str, dict[str, Description]] = defaultdict(dict)
    other: dict[str, list[Statement]] = defaultdict(list)
    unclaimed: dict[str, list[Statement]] = {}
    for subject, description in graph.items():
        if subject in owners:
            own[owners[subject]][subject] = description
            continue
        for statement in statements_of({subject: description}):
            if statement[1] == s.HAS_CONTEXT and statement[2] in owners:
                other[owners[statement[2]]].append(statement)
            else:
                unclaimed.setdefault(subject, []).append(statement)
    for context in takers:
        pending = list(statements_of(own[context])) if unclaimed else []
        while pending and unclaimed:
            reached = unclaimed.pop(pending.pop()[2], ())
            other[context] += reached
            pending += reached
    for first in takers[:1]:
        other[first] += (statement for statements in unclaimed.values() for statement in statements)
    return own, other
