"""XML with <e> tags, such as CALBC's MEDLINE citations."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element

from kb_store.nesting import MAX_NESTING, too_deep
from linker.documents.corpora.safe_xml import local_name, outermost
from linker.documents.corpora.tagged_text import TaggedText
from linker.documents.unread import Unread
from sparql.errors import InputError

_CITATION = "MedlineCitation"
_PROSE = frozenset({"ArticleTitle", "AbstractText"})
_BLOCKS = frozenset({"s", "p", "title", "text", "abstract"})


def split(file: BinaryIO, name: str) -> Iterator[Unread]:
    for number, element in enumerate(outermost(file, name, {_CITATION, "document", "doc"}), start=1):
        document_id = element.findtext("{*}PMID") or element.get("id")
        place, text = f"{name}, document {document_id or number}", TaggedText()
        is_citation = local_name(element) == _CITATION
        parts = [each for each in element.iter() if local_name(each) in _PROSE] if is_citation else [element]
        try:
            for part in parts:
                text.separate("\n")
                _write(part, text, place)
            yield Unread.ready(place, text.length, text.record(document_id))
        except InputError as error:
            yield Unread.ready(place, 0, error)


def _write(element: Element, text: TaggedText, place: str) -> None:
    if len(text.unclosed) > MAX_NESTING:
        raise too_deep(place, "the elements are")
    if local_name(element) in _BLOCKS:
        text.separate(" ")
    text.open(local_name(element), element.attrib)
    text.write(element.text or "")
    for child in element:
        _write(child, text, place)
        text.write(child.tail or "")
    text.close(place)
