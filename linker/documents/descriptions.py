"""Triples looked up by subject and predicate."""

from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import NamedNode, Triple

from linker.documents.nif_origin import Node, Term
from linker.documents.rdf_parsing import subject_of

Description = Mapping[NamedNode, Sequence[Term]]


class Descriptions:
    """What some distinct triples say about each of their subjects, in the order given."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.properties: dict[Node, dict[NamedNode, list[Term]]] = {}
        self.triples: dict[Node, list[Triple]] = {}
        for triple in triples:
            subject = subject_of(triple)
            self.properties.setdefault(subject, {}).setdefault(triple.predicate, []).append(triple.object)
            self.triples.setdefault(subject, []).append(triple)

    def values(self, subject: Node, predicate: NamedNode) -> Sequence[Term]:
        return self.properties.get(subject, {}).get(predicate, ())

    def add(self, subject: Node, predicate: NamedNode, value: Term) -> None:
        values = self.properties.setdefault(subject, {}).setdefault(predicate, [])
        if value not in values:
            values.append(value)
            self.triples.setdefault(subject, []).append(Triple(subject, predicate, value))

    def add_if_missing(self, subject: Node, predicate: NamedNode, value: Term) -> None:
        if not self.values(subject, predicate):
            self.add(subject, predicate, value)
