"""BioC, in XML and in JSON."""

import codecs
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from typing import Any, BinaryIO, NamedTuple
from xml.etree import ElementTree

from bioc import BioCAnnotation, BioCDocument
from bioc.biocjson.decoder import parse_doc
from bioc.biocxml import BioCXMLDocumentReader

from linker.documents.corpora.ids import ids_in
from linker.documents.corpora.record import Ids, Record, mentions_of, reads_as, wrong_offsets
from linker.documents.corpora.safe_xml import outermost
from linker.documents.decoding import decode
from linker.documents.guards import check_json
from linker.documents.model import Document
from linker.documents.unread import Unread
from sparql.errors import InputError

# BioC leaves the key of an annotation's id to each corpus. The first pattern that fits a key counts.
_ID_KEYS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"identifiers?|concept[ _-]?ids?|(db|entity|normalized|norm)[ _-]?ids?|cui|iri|uri",
        r"(?P<scheme>.+?)[ _-]?identifiers?",
        r"(?P<scheme>mesh|omim|umls|ncbi[ _-]?(gene|taxon(omy)?)|entrez([ _-]?gene)?|gene|species|taxon(omy)?"
        r"|uniprot|chebi|go|hpo?|doid|mondo|wikidata)([ _-]?ids?)?",
        r"id",
    )
]
_WIDEST_GAP = 1000
_FAULTS_OF_SHAPE = (AttributeError, KeyError, TypeError, ValueError, RecursionError, SyntaxError)


class _Piece(NamedTuple):
    """A passage or a sentence, with its offset in the file's count and its start in our text."""

    offset: int
    start: int
    text: str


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
        return _record(next(BioCXMLDocumentReader(io.BytesIO(data))), place)


def _from_json(document: dict[str, Any], place: str) -> Record:
    with _in_shape(place):
        return _record(parse_doc(document), place)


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


def _record(document: BioCDocument, place: str) -> Record:
    text = ""
    pieces: list[_Piece] = []
    annotations: list[tuple[BioCAnnotation, list[_Piece]]] = []
    for passage in document.passages:
        first = len(pieces)
        for part in [passage] if passage.text else passage.sentences:
            if (offset := int(part.offset)) < 0:
                raise ValueError("an offset is negative")
            # The text keeps the file's offsets wherever they leave room for it.
            gap = offset - len(text)
            text += " " * gap if 0 <= gap <= _WIDEST_GAP else "\n"
            pieces.append(_Piece(offset, len(text), part.text or ""))
            text += pieces[-1].text
        own = chain(passage.annotations, *(sentence.annotations for sentence in passage.sentences))
        annotations += [(annotation, pieces[first:]) for annotation in own]
    annotations += [(annotation, pieces) for annotation in document.annotations]

    spans: list[tuple[int, int, Ids]] = []
    names: list[tuple[str, str]] = []
    for annotation, near in annotations:
        if not annotation.locations:
            continue  # it is of the whole document, as an index term is
        infons = {key: str(value) for key, value in dict(annotation.infons).items() if value is not None}
        parts, ids = _located(annotation, near, text, place), _ids(infons)
        is_sub_mention = infons.get("CompositeRole") == "IndividualMention"
        if not is_sub_mention:
            spans.append((parts[0][0], parts[-1][1], ids))
        if is_sub_mention or len(parts) > 1:
            names += [(" ".join(text[start:end].strip() for start, end in parts), each) for each in ids or ()]
    try:
        return Record(Document(text, mentions_of(spans), str(document.id or "") or None), tuple(names))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _located(
    annotation: BioCAnnotation, pieces: Sequence[_Piece], text: str, place: str
) -> list[tuple[int, int]]:
    """Return the annotation's parts. Corpora count characters or UTF-8 bytes, and do not say which."""
    locations = sorted((int(each.offset), int(each.length)) for each in annotation.locations)
    stated, readings = annotation.text or "", []
    for in_bytes in (False, True):
        parts = [_span(offset, length, pieces, in_bytes) for offset, length in locations]
        found = [text[start:end] for start, end in parts]
        readings.append(" ".join(found))
        if all(0 <= start < end <= len(text) for start, end in parts) and (
            not stated
            or reads_as(readings[-1], stated)
            or (len(parts) > 1 and all(f in stated for f in found))
        ):
            return parts
    span = ", ".join(f"{offset}..{offset + length}" for offset, length in locations)
    raise wrong_offsets(place, stated, readings[0], span)


def _span(offset: int, length: int, pieces: Sequence[_Piece], in_bytes: bool) -> tuple[int, int]:
    piece = next((piece for piece in reversed(pieces) if piece.offset <= offset), None)
    if piece is None:
        return 0, 0
    start, end = offset - piece.offset, offset - piece.offset + length
    if in_bytes:
        data = piece.text.encode()
        start, end = (len(data[:cut].decode(errors="ignore")) for cut in (start, end))
    return piece.start + start, piece.start + end


def _ids(infons: dict[str, str]) -> Ids:
    for pattern in _ID_KEYS:
        for key, value in infons.items():
            if (found := pattern.fullmatch(key)) and value.strip():
                return ids_in(value, found.groupdict().get("scheme") or key, infons.get("type", ""))
    return None
