"""Triples looked up by subject and predicate. Each term is a string, as `spelling` has it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pyoxigraph import RdfFormat, Triple, parse, serialize

from linker.documents import spelling as s

Description = Mapping[str, Sequence[str]]
Descriptions = Mapping[str, Description]
"""What some distinct triples say about each of their subjects, in the order given."""
Statement = Sequence[str]
"""Subject, predicate and object."""
_LINE = re.compile(r"([^ ]+) ([^ ]+) (.*) \.\n")
_FEW = 8
"""Values beyond these are gathered first, as adding each to a tuple would take quadratic time."""
_SHARED = {
    predicate: predicate
    for predicate in (s.TYPE, s.ANCHOR_OF, s.BEGIN_INDEX, s.END_INDEX, s.REFERENCE_CONTEXT, s.TA_IDENT_REF)
}
"""One string for all uses of a common predicate takes less memory, and is looked up by its identity."""


def described(statements: Iterable[Statement]) -> Descriptions:
    """A statement that is repeated counts once. Values are tuples, which the garbage collector can ignore."""
    graph: dict[str, dict[str, tuple[str, ...]]] = {}
    further: dict[tuple[str, str], list[str]] = defaultdict(list)
    last, about = "", {}
    for subject, predicate, value in statements:
        if subject != last:
            last, about = subject, graph.setdefault(subject, {})
        if (known := about.get(predicate)) is None:
            about[_SHARED.get(predicate, predicate)] = (value,)
        elif len(known) >= _FEW:
            further[last, predicate].append(value)
        elif value not in known:
            about[predicate] = (*known, value)
    for (subject, predicate), values in further.items():
        graph[subject][predicate] = tuple(dict.fromkeys((*graph[subject][predicate], *values)))
    return graph


def statements_of(graph: Descriptions) -> Iterator[Statement]:
    return (
        (node, p, value) for node, about in graph.items() for p, values in about.items() for value in values
    )


def from_ntriples(data: bytes) -> Descriptions:
    """Only for what Oxigraph or `to_ntriples` wrote: a triple to a line, and a space between terms."""
    return described(_LINE.findall(data.decode()))


def to_ntriples(graph: Descriptions) -> bytes:
    lines = [
        f"{subject} {predicate} {value} .\n"
        for subject, about in graph.items()
        for predicate, values in about.items()
        for value in values
    ]
    return "".join(lines).encode()


def from_triples(triples: Iterable[Triple]) -> Descriptions:
    return from_ntriples(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")


def to_triples(graph: Descriptions) -> list[Triple]:
    return triples_of(to_ntriples(graph)) if graph else []


def triples_of(data: bytes) -> list[Triple]:
    """Only for N-Triples of our own, whose IRIs were checked as they came in."""
    return [quad.triple for quad in parse(data, RdfFormat.N_TRIPLES, lenient=True)]
