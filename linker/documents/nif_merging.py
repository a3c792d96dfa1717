"""Many answers as one RDF graph."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import NamedTuple, Self

from pyoxigraph import BlankNode, NamedNode, Triple

from linker.documents import spelling as s
from linker.documents import vocabulary as v
from linker.documents.descriptions import Descriptions, described, from_triples, statements_of, to_triples
from linker.documents.model import LinkedDocument
from linker.documents.naming import digest, entity_node, inside
from linker.documents.nif_answer import DescribedAnswer, described_answer
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes, subject_of


class Identity(NamedTuple):
    """What an answer is called, and a digest of what it says."""

    key: str
    context: str
    fingerprint: str

    @classmethod
    def of(cls, answer: DescribedAnswer) -> Self:
        lines = sorted(map(" ".join, statements_of(answer.own)))
        return cls(answer.key, s.value_of(answer.context), digest("\n".join(lines).encode()))


class Claims:
    """The IRIs and triples that one output has used. They grow with it, and so are kept in a database."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("CREATE TABLE IF NOT EXISTS claims (name TEXT PRIMARY KEY, holder TEXT) WITHOUT ROWID")

    def claim(self, identity: Identity) -> tuple[bool, bool]:
        """Return whether the answer is new, and whether another has its IRI."""
        key, context, fingerprint = identity
        earlier = {name: self._take(name, fingerprint) for name in {key, context, inside(context)}}
        clashes = not set(earlier.values()) <= {None, fingerprint}
        is_new = earlier[context] is None or (earlier[context] != fingerprint and self.is_first(fingerprint))
        return is_new, clashes

    def is_first(self, name: str) -> bool:
        return self._take(f" {name}", "") is None  # no IRI starts with a space

    def unwritten(self, graph: Descriptions) -> Descriptions:
        return described(
            each for each in statements_of(graph) if self.is_first(digest(" ".join(each).encode()))
        )

    def _take(self, name: str, holder: str) -> str | None:
        """Return the earlier holder, if there is one."""
        if self._db.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (name, holder)).rowcount:
            return None
        return str(self._db.execute("SELECT holder FROM claims WHERE name = ?", (name,)).fetchone()[0])


def temporary_database() -> sqlite3.Connection:
    """SQLite keeps one without a name in memory while it is small, and then in a file that it removes."""
    return sqlite3.connect("", check_same_thread=False)


def merged_descriptions(results: Iterable[LinkedDocument]) -> Iterator[Descriptions]:
    """Each triple once. A document whose IRI an earlier, different one has used is renamed."""
    answers = map(described_answer, results)
    # Most outputs hold one document, which needs no claims.
    if (first := next(answers, None)) is None:
        return
    yield first.own
    yield first.other
    if (second := next(answers, None)) is None:
        return
    with closing(temporary_database()) as db:
        claims = Claims(db)
        claims.claim(Identity.of(first))
        claims.unwritten(first.other)
        for answer in chain([second], answers):
            identity = Identity.of(answer)
            is_new, clashes = claims.claim(identity)
            own, other = answer.own, answer.other
            if clashes:
                own, other = set_apart(identity, to_triples(own), other)
            if is_new:
                yield own
            yield claims.unwritten(other)


def set_apart(
    identity: Identity, own: list[Triple], other: Descriptions
) -> tuple[Descriptions, Descriptions]:
    """Return an answer's own and other triples, with IRIs that no other answer has."""
    subjects = {subject_of(triple) for triple in own}

    def variant(node: Node) -> NamedNode:
        return entity_node(f"urn:doser:variant:{identity.fingerprint}:{node.value}")

    def rename(node: Node) -> Node:
        if node not in subjects:
            return node
        if isinstance(node, BlankNode):
            return BlankNode(f"{node.value}v{identity.fingerprint}")
        return variant(node)

    context = NamedNode(identity.context)
    sent_as = Triple(variant(context), v.SENT_AS, context)
    return (
        from_triples([sent_as, *rename_nodes(own, rename)]),
        from_triples(rename_nodes(to_triples(other), rename)),
    )
