"""Triples to bytes, in any of the four syntaxes."""

import io
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import BinaryIO, cast

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from linker.documents import spelling as s
from linker.documents.descriptions import Descriptions, to_ntriples, to_triples
from linker.documents.vocabulary import PREFIXES, TYPE
from sparql.errors import InputError

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REVERSED_XML_NAME = re.compile(r"[\d.-]*+[^\W\d]")
_PREFIX_LINES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()).encode()
_PREFIX_OF = {iri: prefix for prefix, iri in PREFIXES.items()}
_OPENING_OF_NUMBER = re.compile(r'"[0-9]+')
_PLAIN_NAME = re.compile(r"<([^<> ]*#)([A-Za-z][A-Za-z0-9]*)>")


def write_descriptions(graphs: Iterable[Descriptions], syntax: RdfFormat, out: BinaryIO) -> None:
    """As `write_triples`. Terms are spelled for N-Triples and Turtle already, so those two are quick."""
    if syntax == RdfFormat.N_TRIPLES:
        for graph in graphs:
            out.write(to_ntriples(graph))
    elif syntax == RdfFormat.TURTLE:
        for number, graph in enumerate(graphs):
            out.write(_turtle(graph) if number else _PREFIX_LINES + _turtle(graph))
    else:
        write_triples(chain.from_iterable(map(to_triples, graphs)), syntax, out)


def write_ntriples(pieces: Iterable[bytes], syntax: RdfFormat, out: BinaryIO) -> None:
    """As `write_triples`, for N-Triples of our own."""
    if syntax == RdfFormat.N_TRIPLES:
        for piece in pieces:
            out.write(piece)
    else:
        quads = (parse(piece, RdfFormat.N_TRIPLES, lenient=True) for piece in pieces)
        write_triples((quad.triple for quad in chain.from_iterable(quads)), syntax, out)


def _turtle(graph: Descriptions) -> bytes:
    blocks: list[str] = []
    for subject, about in graph.items():
        lines = []
        for predicate, values in about.items():
            if predicate == s.TYPE:
                lines.append(f"a {' , '.join(map(_prefixed, values))}")
                continue
            terms = " , ".join(values)
            if terms[0] == '"' and terms[-1] == ">":
                before, mark, datatype = terms.rpartition('"^^')
                is_bare = datatype == s.INTEGER and _OPENING_OF_NUMBER.fullmatch(before)
                terms = before[1:] if is_bare else f"{before}{mark}{_prefixed(datatype)}"
            lines.append(f"{_prefixed(predicate)} {terms}")
        blocks += subject, " ", " ;\n\t".join(lines), " .\n"
    return "".join(blocks).encode()


@lru_cache(maxsize=512)
def _prefixed(term: str) -> str:
    found = _PLAIN_NAME.fullmatch(term)
    return f"{_PREFIX_OF[found[1]]}:{found[2]}" if found and found[1] in _PREFIX_OF else term


def write_triples(triples: Iterable[Triple], syntax: RdfFormat, out: BinaryIO) -> None:
    """Serialise, or raise InputError at the first triple that the syntax cannot carry."""
    if syntax == RdfFormat.RDF_XML:
        triples, out = map(_fit_for_xml, triples), cast(BinaryIO, _CarriageReturnEscaper(out))
    # Expanded JSON-LD can be read without a JSON-LD processor.
    prefixes = None if syntax == RdfFormat.JSON_LD else PREFIXES
    try:
        serialize(triples, out, syntax, prefixes=prefixes)
    except OSError as error:
        # The serialiser's own refusals are bare OSErrors, without the number that the system gives.
        if type(error) is not OSError or error.errno is not None:
            raise
        raise InputError(f"{syntax.name} cannot carry these triples ({error}). Ask for Turtle.") from None


class _CarriageReturnEscaper(io.RawIOBase):
    """XML parsers turn a bare CR LF into LF, which would shift every later offset."""

    def __init__(self, out: BinaryIO) -> None:
        self._out = out

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._out.write(data.replace(b"\r", b"&#13;"))
        return len(data)


def _fit_for_xml(triple: Triple) -> Triple:
    value = triple.object
    if isinstance(value, Triple):
        _fit_for_xml(value)
    elif isinstance(value, Literal) and (found := _NOT_IN_XML.search(value.value)):
        raise _unfit(triple, f"the character U+{ord(found[0]):04X} at offset {found.start()}")
    # Properties and classes are written as elements.
    element = value if triple.predicate == TYPE and isinstance(value, NamedNode) else triple.predicate
    if not _REVERSED_XML_NAME.match(element.value[::-1]):
        raise _unfit(triple, f"the property or class {element}, whose IRI does not end in an XML name")
    return triple


def _unfit(triple: Triple, what: str) -> InputError:
    return InputError(f"{triple.subject} has {what}. RDF/XML cannot carry that: ask for Turtle.")
