"""The documents and tables that a linker has stored: adding, querying and exporting them."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import RdfFormat, Triple, parse, serialize

from kb_store.journal import Receipt, Version
from kb_store.progress import Progress, silent
from kb_store.results import ResultStore
from linker.documents import vocabulary
from linker.documents.formats import NIF_SYNTAXES
from linker.documents.model import LinkedDocument
from linker.documents.naming import digest, entity_node
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes
from linker.documents.rdf_serialising import write_triples
from linker.documents.storing import StoredForm, stored_form, stored_parts
from linker.documents.tables.model import LinkedTable
from linker.documents.writing import Results, each_result
from sparql.answer import Answer
from sparql.errors import InputError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.query import Query

QUERY_PREFIXES = vocabulary.PREFIXES | {
    "csvw": vocabulary.CSVW,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


class StoredResults:
    """Safe to use from many threads and processes at once. Nothing on disk is touched until it is used."""

    def __init__(self, folder: Path, kb_store: Path) -> None:
        self._store = ResultStore(folder, kb_store)

    def add(self, results: Results, progress: Progress = silent) -> list[Receipt]:
        """Store all of the documents and tables, or none. They are on the disk when this returns."""
        versions = [_versions_of(result, progress) for result in each_result(results)]
        receipts = iter(self._store.journal.append(chain.from_iterable(versions)))
        return [_as_one(list(islice(receipts, len(parts)))) for parts in versions]

    def query(self, text: str, *, format: str | None = None, limits: QueryLimits = DEFAULT_LIMITS) -> Answer:
        """Run SPARQL over the KB and the stored documents together."""
        return self.run(Query.in_format(text, format), limits=limits)

    def run(self, query: Query, *, limits: QueryLimits = DEFAULT_LIMITS) -> Answer:
        """As `query`, with control over the dataset and the base IRI."""
        return self._store.query(query, limits=limits, prefixes=QUERY_PREFIXES)

    def export(self, out: BinaryIO, *, all_versions: bool = False, output_format: str = "nif") -> None:
        """Write the stored documents as NIF, in the order in which they last changed."""
        if output_format not in NIF_SYNTAXES:
            raise InputError(
                f"There is no export format {output_format!r}. Use one of: {', '.join(NIF_SYNTAXES)}."
            )
        write_triples(self._exported_triples(all_versions), NIF_SYNTAXES[output_format], out)

    def _exported_triples(self, all_versions: bool) -> Iterator[Triple]:
        for version, is_current in self._store.journal.versions(superseded_too=all_versions):
            triples = [quad.triple for quad in parse(version.triples, RdfFormat.N_TRIPLES)]
            yield from triples if is_current else _set_apart(version, triples)


def _versions_of(result: LinkedDocument | LinkedTable, progress: Progress) -> list[Version]:
    forms = stored_parts(result, progress) if isinstance(result, LinkedTable) else [stored_form(result)]
    return list(map(_version_of, forms))


def _as_one(parts: list[Receipt]) -> Receipt:
    first = parts[0]
    return first if all(part.outcome == first.outcome for part in parts) else Receipt(first.key, "updated")


def _version_of(form: StoredForm) -> Version:
    triples = serialize(form.triples, format=RdfFormat.N_TRIPLES) or b""
    is_all_own = form.own_triples is form.triples
    return Version(
        key=form.key,
        text_digest=digest(form.text.encode()),
        context=form.context,
        own_triples=triples if is_all_own else serialize(form.own_triples, format=RdfFormat.N_TRIPLES) or b"",
        triples=triples,
    )


def _set_apart(version: Version, triples: list[Triple]) -> list[Triple]:
    """Give the nodes of a superseded version IRIs of their own, so that they cannot mix with the current."""
    own = {quad.subject for quad in parse(version.own_triples, RdfFormat.N_TRIPLES)}

    def rename(node: Node) -> Node:
        return (
            entity_node(f"urn:doser:superseded:{version.text_digest}:{node.value}") if node in own else node
        )

    context = entity_node(version.context)
    return [Triple(rename(context), vocabulary.SENT_AS, context), *rename_nodes(triples, rename)]
