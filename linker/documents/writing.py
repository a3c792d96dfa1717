"""Linked documents and tables to a stream, or to an rdflib graph."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from pyoxigraph import BlankNode, NamedNode, Triple

from kb_store.progress import Progress, silent
from linker.documents.descriptions import Descriptions, to_triples
from linker.documents.formats import NIF_SYNTAXES, OUTPUT_FORMATS, TABLE_FORMATS
from linker.documents.json_writing import json_object, write_objects
from linker.documents.model import LinkedDocument
from linker.documents.nif_merging import merged_descriptions
from linker.documents.nif_origin import Term
from linker.documents.rdf_serialising import write_descriptions
from linker.documents.tables.json_writing import cell_objects
from linker.documents.tables.model import LinkedTable
from linker.documents.tables.rdf_writing import table_descriptions, table_node
from linker.documents.tables.writing import check_capacity, write_back
from linker.documents.vocabulary import PREFIXES, XSD
from sparql.errors import InputError

if TYPE_CHECKING:
    import rdflib

Result = LinkedDocument | LinkedTable
Results = Result | Iterable[Result]


def write_tables(
    results: LinkedTable | Iterable[LinkedTable],
    output_format: str,
    out: BinaryIO,
    progress: Progress = silent,
) -> None:
    """Write the tables back with their links added, or write their cells as JSON Lines or RDF."""
    if output_format in TABLE_FORMATS:
        several = [results] if isinstance(results, LinkedTable) else list(results)
        check_capacity([result.table for result in several], output_format)
        progress("Writing the table")
        write_back(several, output_format, out)
    elif output_format in OUTPUT_FORMATS:
        write_documents(results, output_format, out, progress)
    else:
        raise unknown_format((*TABLE_FORMATS, *OUTPUT_FORMATS), output_format)


def write_documents(results: Results, output_format: str, out: BinaryIO, progress: Progress = silent) -> None:
    """Write the results as they come, without holding them all. Tables may be among them."""
    if output_format == "jsonl":
        for result in each_result(results):
            write_objects(
                cell_objects(result) if isinstance(result, LinkedTable) else [json_object(result)], out
            )
    elif output_format in NIF_SYNTAXES:
        write_descriptions(_graphs(results, progress), NIF_SYNTAXES[output_format], out)
    else:
        raise unknown_format(OUTPUT_FORMATS, output_format)


def unknown_format(known: Iterable[str], output_format: str) -> InputError:
    return InputError(f"The output format {output_format!r} is unknown. Use one of: {', '.join(known)}.")


def _graphs(results: Results, progress: Progress = silent) -> Iterator[Descriptions]:
    """Those of the documents, and then those of each distinct table."""
    tables: dict[NamedNode, LinkedTable] = {}

    def documents() -> Iterator[LinkedDocument]:
        for result in each_result(results):
            if isinstance(result, LinkedTable):
                tables[table_node(result.table)] = result
            else:
                yield result

    yield from merged_descriptions(documents())
    for table in tables.values():
        yield from table_descriptions(table, progress)


def to_graph(results: Results) -> "rdflib.Graph":  # noqa: UP037 - unquoted, it would fail inspect.signature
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
    for triple in chain.from_iterable(map(to_triples, _graphs(results))):
        graph.add((converted(triple.subject), converted(triple.predicate), converted(triple.object)))
    return graph


def each_result(results: Results) -> Iterable[Result]:
    """One result is iterable too, but over its links."""
    return [results] if isinstance(results, Result) else results
