"""Documents from files, request bodies and standard input."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import open_binary, plain_suffix
from kb_store.progress import Progress, silent
from linker.documents.corpora.detection import corpus_format
from linker.documents.corpora.readers import read_records, split_records
from linker.documents.corpora.record import Record
from linker.documents.decoding import decode
from linker.documents.foreign import ForeignFileError, refuse_foreign_name
from linker.documents.formats import (
    CORPUS_FORMATS,
    FORMAT_OF_SUFFIX,
    INPUT_FORMATS,
    NIF_SYNTAXES,
    TABLE_FORMAT_OF_SUFFIX,
)
from linker.documents.json_reading import split_json
from linker.documents.model import Document
from linker.documents.naming import text_document
from linker.documents.nif_reading import nif_outcomes
from linker.documents.rdf_parsing import parse_triples
from linker.documents.text_reading import unread_text
from linker.documents.unread import Unread, WrongFileError, read_up_to, without_faults
from sparql.errors import InputError, TooLargeError

__all__ = [
    "HOW_TO_ANNOTATE",
    "documents_in",
    "format_of",
    "outcomes_of",
    "parse_documents",
    "read_corpus",
    "read_documents",
    "split_documents",
    "split_file",
    "text_document",
]

MAX_NIF_BYTES = 1 << 30
_MARKDOWN = (".md", ".markdown")
"""It may well start with HTML."""
HOW_TO_ANNOTATE = (
    'Give the mentions ids: as "entities" in JSON Lines, as itsrdf:taIdentRef in NIF, in PubTator or BioC, '
    'in <e id="..."> tags, or as the links of a MediaWiki dump.'
)


def read_documents(
    path: str | os.PathLike[str],
    input_format: str | None = None,
    *,
    text_columns: int | str | Iterable[int | str] | None = None,
    id_column: int | str | None = None,
) -> Iterator[Document]:
    """The documents of a file, which may be compressed. Without a format, `format_of` decides.

    With `text_columns` the file is a table, and each row is a document.
    """
    path = Path(path)
    if text_columns is not None:
        from linker.documents.tables.reading import read_tables
        from linker.documents.tables.texts import text_rows

        yield from chain.from_iterable(
            text_rows(read_tables(path, input_format), text_columns, id_column, path)
        )
        return
    if id_column is not None:
        raise InputError("id_column is for a table of texts. Give text_columns too.")
    with open_binary(path) as file:
        for unread in split_file(file, input_format, path):
            yield from without_faults(outcomes_of(unread))


def read_corpus(path: Path, progress: Progress = silent) -> Iterator[Record]:
    """The records of a file that should be annotated, so that even a .txt is looked into."""
    input_format = format_of(path)
    if input_format in ("text", "page") and path.is_file():
        input_format = corpus_format(path) or input_format
    with open_binary(path) as file:
        if input_format in CORPUS_FORMATS:
            records = read_records(file, input_format, str(path))
        else:
            records = map(
                Record, documents_in(file, None if input_format == "text" else input_format, str(path))
            )
        size = path.stat().st_size
        for record in records:
            yield record
            with suppress(OSError):  # a pipe has no position
                progress(f"Reading {path.name}", os.lseek(file.fileno(), 0, os.SEEK_CUR), size)


def parse_documents(data: bytes, input_format: str, *, name: str) -> list[Document]:
    """The documents in `data`. Messages call it `name`."""
    return list(documents_in(io.BytesIO(data), input_format, name))


def documents_in(file: BinaryIO, input_format: str | None, name: str) -> Iterator[Document]:
    """Each is parsed when it is taken, and the first fault is raised."""
    for unread in split_documents(file, input_format, name):
        yield from without_faults(outcomes_of(unread))


def split_file(file: BinaryIO, input_format: str | None, path: Path) -> Iterable[Unread]:
    """As `split_documents`, but the file's name tells the format, and a text is named after it."""
    try:
        found = input_format or format_of(path)
    except ForeignFileError as error:
        return [Unread.ready(str(path), 0, error)]
    if found in ("text", "page"):
        is_unsure = not input_format and found == "text" and plain_suffix(path) not in _MARKDOWN
        return [unread_text(file, None if is_unsure else found, str(path), path)]
    return split_documents(file, found, str(path))


def split_documents(file: BinaryIO, input_format: str | None, name: str) -> Iterable[Unread]:
    """Cut a file into shares for `outcomes_of`. RDF has no order, so a NIF file is one share.

    Without a format it is plain text, unless it looks like something else.
    """
    if input_format == "jsonl":
        return split_json(file, name)
    if input_format in CORPUS_FORMATS:
        return split_records(file, input_format, name)
    if input_format in (None, "text", "page"):
        return [unread_text(file, input_format, name)]
    if input_format not in NIF_SYNTAXES:
        known = ", ".join(INPUT_FORMATS)
        raise InputError(f"The input format {input_format!r} is unknown. Use one of: {known}.")
    data = read_up_to(file, MAX_NIF_BYTES, name, "Split it into files of whole documents")
    return [Unread(name, len(data), _nif, (data, input_format, name))]


def outcomes_of(unread: Unread) -> Sequence[Document | InputError]:
    """Return each document of a share, or its fault."""
    found: Document | Record | list[Document | InputError] = unread.read()
    if isinstance(found, Record):
        # These formats cannot ask for mentions to be found, other than by marking none.
        return [replace(found.document, mentions=found.document.mentions or None)] if found.document else []
    return found if isinstance(found, list) else [found]


def _nif(data: bytes, input_format: str, name: str) -> list[Document | InputError]:
    try:
        graph = parse_triples(decode(data, name), NIF_SYNTAXES[input_format], name)
    except TooLargeError:
        raise
    except InputError as error:
        raise WrongFileError(str(error)) from None
    return nif_outcomes(graph, name)


def format_of(path: Path) -> str:
    """The suffix tells the format, and the content where several formats share a suffix."""
    refuse_foreign_name(path)
    suffix = plain_suffix(path)
    if table_format := TABLE_FORMAT_OF_SUFFIX.get(suffix):
        if table_format == "html":
            return "page"
        raise ForeignFileError(
            f"{path}: this is a table, and documents are needed here. Give JSON Lines, NIF or plain text. "
            "To link a table, give its own name, not its folder's, to `doser link` or `link_table`."
        )
    by_suffix = FORMAT_OF_SUFFIX.get(suffix, "text")
    if (suffix == ".xml" or by_suffix == "jsonl") and path.is_file():
        return corpus_format(path) or by_suffix
    return by_suffix
