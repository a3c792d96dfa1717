"""A BioC document's passages as one text, and its annotations as spans of that."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bioc import BioCAnnotation, BioCDocument

from linker.documents.corpora.ids import ids_in
from linker.documents.corpora.record import Ids, Record, mentions_of, reads_as, wrong_offsets
from linker.documents.model import Document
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


class _Piece(NamedTuple):
    """A passage or a sentence, with its offset in the file's count and its start in our text."""

    offset: int
    start: int
    text: str


def record_of(document: BioCDocument, place: str) -> Record:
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
