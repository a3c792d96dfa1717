"""Documents from files, request bodies and standard input."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import open_binary, plain_suffix
from kb_store.progress import Progress, silent
from linker.documents.corpora.detection import corpus_format
from linker.documents.corpora.readers import read_records
from linker.documents.corpora.record import Record
from linker.documents.decoding import decode
from linker.documents.formats import (
    CORPUS_FORMATS,
    FORMAT_OF_SUFFIX,
    INPUT_FORMATS,
    NIF_SYNTAXES,
    TABLE_FORMAT_OF_SUFFIX,
)
from linker.documents.json_reading import read_json_lines
from linker.documents.model import Document
from linker.documents.naming import file_prefix, text_document
from linker.documents.nif_reading import read_nif
from linker.documents.rdf_parsing import parse_triples
from sparql.errors import InputError

__all__ = [
    "HOW_TO_ANNOTATE",
    "format_of",
    "parse_documents",
    "read_corpus",
    "read_documents",
    "text_document",
]

HOW_TO_ANNOTATE = (
    'Give the mentions ids: as "entities" in JSON Lines, as itsrdf:taIdentRef in NIF, in PubTator or BioC, '
    'in <e id="..."> tags, or as the links of a MediaWiki dump.'
)


def read_documents(path: Path, input_format: str | None = None) -> Iterator[Document]:
    """The documents of a file, which may be compressed. Without a format, `format_of` decides."""
    input_format = input_format or format_of(path)
    with open_binary(path) as file:
        if input_format == "text":
            text = decode(file.read(), str(path))
            yield Document(text, id=str(path), iri_prefix=file_prefix(path.name, text))
        else:
            yield from _documents(file, input_format, str(path))


def read_corpus(path: Path, progress: Progress = silent) -> Iterator[Record]:
    """The records of a file that should be annotated, so that even a .txt is looked into."""
    input_format = format_of(path)
    if input_format == "text" and path.is_file():
        input_format = corpus_format(path) or "text"
    with open_binary(path) as file:
        if input_format in CORPUS_FORMATS:
            records = read_records(file, input_format, str(path))
        else:
            records = map(Record, _documents(file, input_format, str(path)))
        size = path.stat().st_size
        for record in records:
            yield record
            with suppress(OSError):  # a pipe has no position
                progress(f"Reading {path.name}", os.lseek(file.fileno(), 0, os.SEEK_CUR), size)


def parse_documents(data: bytes, input_format: str, *, name: str) -> list[Document]:
    """The documents in `data`. Messages call it `name`."""
    return list(_documents(io.BytesIO(data), input_format, name))


def _documents(file: BinaryIO, input_format: str, name: str) -> Iterable[Document]:
    if input_format == "jsonl":
        return read_json_lines(file, name)
    if input_format == "text":
        return [Document(decode(file.read(), name))]
    if input_format in NIF_SYNTAXES:
        return read_nif(parse_triples(decode(file.read(), name), NIF_SYNTAXES[input_format], name), name)
    if input_format in CORPUS_FORMATS:
        # These formats cannot ask for mentions to be found, other than by marking none.
        documents = (record.document for record in read_records(file, input_format, name))
        return (replace(each, mentions=each.mentions or None) for each in documents if each)
    raise InputError(f"The input format {input_format!r} is unknown. Use one of: {', '.join(INPUT_FORMATS)}.")


def format_of(path: Path) -> str:
    """The suffix tells the format, and the content where several formats share a suffix."""
    suffix = plain_suffix(path)
    if TABLE_FORMAT_OF_SUFFIX.get(suffix) not in (None, "html"):  # a page is a text too
        raise InputError(
            f"{path}: this is a table, and documents are needed here. Give JSON Lines, NIF or plain text, "
            "or link the table with `doser link` or `link_table`."
        )
    by_suffix = FORMAT_OF_SUFFIX.get(suffix, "text")
    if (suffix == ".xml" or by_suffix == "jsonl") and path.is_file():
        return corpus_format(path) or by_suffix
    return by_suffix
