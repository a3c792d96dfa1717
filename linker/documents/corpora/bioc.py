"""Cutting BioC, in XML and in JSON, into its documents."""

import codecs
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, BinaryIO
from xml.etree import ElementTree

from bioc.biocjson.decoder import parse_doc
from bioc.biocxml import BioCXMLDocumentReader

from kb_store.nesting import check_json
from linker.documents.corpora.bioc_records import record_of
from linker.documents.corpora.record import Record
from linker.documents.corpora.safe_xml import outermost
from linker.documents.decoding import decode
from linker.documents.unread import Unread
from sparql.errors import InputError

_FAULTS_OF_SHAPE = (
    AttributeError,
    KeyError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
    SyntaxError,
)


def split_xml(file: BinaryIO, name: str) -> Iterator[Unread]:
    # One document at a time, since bioc's reader keeps all that it has read.
    for number, element in enumerate(outermost(file, name, {"document"}), start=1):
        place = f"{name}, document {element.findtext('id') or number}"
        if element.tag == "collection":  # one without documents
            return
        try:
            if element.tag != "document" or element.find("id") is element.find("passage") is None:
                raise InputError(
                    f"{place}: this is not a BioC <document> with passages. Name the real format."
                )
            with _in_shape(place):
                data = b"<collection>%b</collection>" % ElementTree.tostring(element, encoding="utf-8")
            yield Unread(place, len(data), _from_xml, (data, place))
        except InputError as error:
            yield Unread.ready(place, 0, error)


def split_json(file: BinaryIO, name: str) -> Iterator[Unread]:
    """There is a value a line or, if the first line is not one, the whole file is."""
    lines = (pair for pair in enumerate(file, start=1) if pair[1].removeprefix(codecs.BOM_UTF8).strip())
    numbers = count(1)
    for position, (line, data) in enumerate(lines):
        try:
            documents = list(_documents_in(_parsed(data, name, line), f"{name}, line {line}"))
        except InputError as error:
            if position:
                yield Unread.ready(f"{name}, line {line}", 0, error)
                continue
            data += file.read()
            documents = list(_documents_in(_parsed(data, name, line), name))
        for document in documents:
            number = next(numbers)
            place = f"{name}, document {document.get('id') or number}"
            yield Unread(place, len(data) // len(documents), _from_json, (document, place))


def _from_xml(data: bytes, place: str) -> Record:
    with _in_shape(place):
        return record_of(next(BioCXMLDocumentReader(io.BytesIO(data))), place)


def _from_json(document: dict[str, Any], place: str) -> Record:
    with _in_shape(place):
        return record_of(parse_doc(document), place)


@contextmanager
def _in_shape(place: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS_OF_SHAPE as error:
        raise InputError(
            f"{place}: this is not valid BioC ({error}). Give each passage and sentence an offset, "
            "and each annotation a location with an offset and a length, all as whole numbers."
        ) from None


def _parsed(data: bytes, name: str, first_line: int) -> Any:
    text = decode(data, name, first_line=first_line).rstrip()
    check_json(text, f"{name}, line {first_line}")
    try:  # bioc asks for every list, and publishers leave out the empty ones
        return json.loads(text, object_hook=lambda pairs: defaultdict(list, pairs))
    except ValueError as error:
        raise InputError(
            f"{name}, line {first_line + getattr(error, 'lineno', 1) - 1}: this is not valid JSON "
            f"({getattr(error, 'msg', error)}). Mend it, or download it again."
        ) from None


def _documents_in(value: Any, name: str) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _documents_in(item, name)
    elif isinstance(value, dict) and "passages" in value:
        yield value
    elif isinstance(value, dict) and (
        key := next((k for k in ("documents", "PubTator3") if k in value), None)
    ):
        yield from _documents_in(value[key], name)
    else:
        raise InputError(
            f'{name}: {json.dumps(value)[:60]} is not BioC. Give a collection with "documents", '
            'or documents with "passages".'
        )
