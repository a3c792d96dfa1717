"""A plain text, or the text of a page, as one document."""

from typing import BinaryIO

from linker.documents.decoding import decode
from linker.documents.foreign import refuse_as_text
from linker.documents.limits import MAX_TEXT_LENGTH, TooLargeError
from linker.documents.model import Document
from linker.documents.naming import file_prefix
from linker.documents.unread import Unread, read_up_to

MAX_TEXT_BYTES = 4 * (MAX_TEXT_LENGTH + 1)
"""The longest text that is linked, in UTF-8's longest characters, after a byte order mark."""


def unread_text(file: BinaryIO, input_format: str | None, place: str, file_name: str | None = None) -> Unread:
    try:
        data = read_up_to(file, MAX_TEXT_BYTES, place, "Split the text or, if it is none, name its format")
    except TooLargeError as error:
        return Unread.ready(place, 0, error)
    return Unread(place, len(data), _document, (data, input_format, place, file_name))


def _document(data: bytes, input_format: str | None, place: str, file_name: str | None) -> Document:
    if input_format is None:
        refuse_as_text(data, place)
    if input_format == "page":
        from linker.documents.page_text import page_text  # lxml is slow to import

        text = page_text(data, place)
    else:
        text = decode(data, place)
    return Document(text, id=place, iri_prefix=file_prefix(file_name, text)) if file_name else Document(text)
