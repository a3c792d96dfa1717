"""Linked documents to a stream, or to an rdflib graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

from pyoxigraph import BlankNode, NamedNode, Triple

from linker.documents.formats import NIF_SYNTAXES, OUTPUT_FORMATS
from linker.documents.json_writing import write_json_lines
from linker.documents.model import LinkedDocument
from linker.documents.nif_merging import merged_triples
from linker.documents.nif_origin import Term
from linker.documents.rdf_serialising import write_triples
from linker.documents.vocabulary import PREFIXES, XSD
from sparql.errors import InputError

if TYPE_CHECKING:
    import rdflib


def write_documents(
    results: LinkedDocument | Iterable[LinkedDocument], output_format: str, out: BinaryIO
) -> None:
    """Write the results as they come, without holding them all."""
    if output_format == "jsonl":
        write_json_lines(_each(results), out)
    elif output_format in NIF_SYNTAXES:
        write_triples(merged_triples(_each(results)), NIF_SYNTAXES[output_format], out)
    else:
        known = ", ".join(OUTPUT_FORMATS)
        raise InputError(f"The output format {output_format!r} is unknown. Use one of: {known}.")


def to_graph(results: LinkedDocument | Iterable[LinkedDocument]) -> "rdflib.Graph":
    """The results as NIF, with every literal's datatype and spelling intact."""
    import rdflib  # Takes longer to import than most commands take to run.

    def converted(term: Term) -> rdflib.term.Identifier:
        if isinstance(term, NamedNode):
            return rdflib.URIRef(term.value)
        if isinstance(term, BlankNode):
            return rdflib.BNode(term.value)
        if isinstance(term, Triple):
            raise InputError(f"An rdflib graph cannot hold <<( {term} )>> as a value. Write Turtle instead.")
        is_plain = term.language or term.datatype.value == XSD + "string"
        return rdflib.Literal(term.value, term.language, None if is_plain else term.datatype.value, False)

    graph = rdflib.Graph()
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for triple in merged_triples(_each(results)):
        graph.add((converted(triple.subject), converted(triple.predicate), converted(triple.object)))
    return graph


def _each(results: LinkedDocument | Iterable[LinkedDocument]) -> Iterable[LinkedDocument]:
    """One result is iterable too, but over its links."""
    return [results] if isinstance(results, LinkedDocument) else results
