"""Triples to bytes, in any of the four syntaxes."""

import io
import re
from collections.abc import Iterable
from typing import BinaryIO, cast

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from linker.documents.vocabulary import PREFIXES, TYPE
from sparql.errors import InputError

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REVERSED_XML_NAME = re.compile(r"[\d.-]*+[^\W\d]")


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
