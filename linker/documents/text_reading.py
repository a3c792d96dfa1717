"""A plain text, or the text of a page, as one document."""

from pathlib import Path
from typing import BinaryIO

from linker.documents.decoding import decode
from linker.documents.foreign import refuse_as_text, refuse_nuls
from linker.documents.limits import MAX_TEXT_LENGTH
from linker.documents.model import Document
from linker.documents.naming import file_key, file_prefix
from linker.documents.unread import Unread, read_up_to
from sparql.errors import TooLargeError

MAX_TEXT_BYTES = 4 * (MAX_TEXT_LENGTH + 1)
"""The longest text that is linked, in UTF-8's longest characters, after a byte order mark."""


def unread_text(file: BinaryIO, input_format: str | None, place: str, path: Path | None = None) -> Unread:
    try:
        data = read_up_to(file, MAX_TEXT_BYTES, place, "Split the text or, if it is none, name its format")
    except TooLargeError as error:
        return Unread.ready(place, 0, error)
    name, key = (path.name, file_key(path.name, path)) if path else (None, None)
    return Unread(place, len(data), _document, (data, input_format, place, name, key))


def _document(
    data: bytes, input_format: str | None, place: str, name: str | None, key: str | None
) -> Document:
    if input_format is None:
        refuse_as_text(data, place)
    if input_format == "page":
        from linker.documents.page_text import page_text  # lxml is slow to import

        text = page_text(data, place)
    else:
        text = decode(data, place)
    refuse_nuls(data, place)
    return (
        Document(text, id=place, iri_prefix=file_prefix(name, text), file_key=key) if name else Document(text)
    )
