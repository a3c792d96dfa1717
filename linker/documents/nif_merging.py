"""Many answers as one RDF graph."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import NamedTuple, Self

from pyoxigraph import BlankNode, NamedNode, RdfFormat, Triple, serialize

from linker.documents import vocabulary as v
from linker.documents.model import LinkedDocument
from linker.documents.naming import digest, entity_node, inside
from linker.documents.nif_answer import NifAnswer, nif_answer
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes, subject_of


class Identity(NamedTuple):
    """What an answer is called, and a digest of what it says."""

    key: str
    context: str
    fingerprint: str

    @classmethod
    def of(cls, answer: NifAnswer) -> Self:
        lines = (serialize(answer.own_triples, format=RdfFormat.N_TRIPLES) or b"").split(b" .\n")[:-1]
        return cls(answer.key, answer.context.value, digest(b"\n".join(sorted(lines))))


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

    def unwritten(self, triples: Iterable[Triple]) -> list[Triple]:
        return [triple for triple in triples if self.is_first(digest(str(triple).encode()))]

    def _take(self, name: str, holder: str) -> str | None:
        """Return the earlier holder, if there is one."""
        if self._db.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (name, holder)).rowcount:
            return None
        return str(self._db.execute("SELECT holder FROM claims WHERE name = ?", (name,)).fetchone()[0])


def temporary_database() -> sqlite3.Connection:
    """SQLite keeps one without a name in memory while it is small, and then in a file that it removes."""
    return sqlite3.connect("", check_same_thread=False)


def merged_triples(results: Iterable[LinkedDocument]) -> Iterator[Triple]:
    """Each triple once. A document whose IRI an earlier, different one has used is renamed."""
    return chain.from_iterable(_merged(map(nif_answer, results)))


def _merged(answers: Iterator[NifAnswer]) -> Iterator[Iterable[Triple]]:
    # Most outputs hold one document, which needs no claims.
    if (first := next(answers, None)) is None:
        return
    yield first.own_triples
    yield dict.fromkeys(first.other_triples)
    if (second := next(answers, None)) is None:
        return
    with closing(temporary_database()) as db:
        claims = Claims(db)
        claims.claim(Identity.of(first))
        claims.unwritten(first.other_triples)
        for answer in chain([second], answers):
            identity = Identity.of(answer)
            is_new, clashes = claims.claim(identity)
            own, other = answer.own_triples, answer.other_triples
            if clashes:
                own, other = set_apart(identity, own, other)
            if is_new:
                yield own
            yield claims.unwritten(other)


def set_apart(
    identity: Identity, own: list[Triple], other: tuple[Triple, ...]
) -> tuple[list[Triple], tuple[Triple, ...]]:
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
    return [sent_as, *rename_nodes(own, rename)], tuple(rename_nodes(other, rename))
