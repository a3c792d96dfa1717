"""Documents from files, request bodies and standard input."""

import io
from collections.abc import Iterator
from pathlib import Path

from kb_store.compression import open_binary, plain_suffix
from linker.documents.decoding import decode
from linker.documents.formats import FORMAT_OF_SUFFIX, INPUT_FORMATS, NIF_SYNTAXES, TABLE_SUFFIXES
from linker.documents.json_reading import read_json_lines
from linker.documents.model import Document
from linker.documents.naming import file_prefix, text_document
from linker.documents.nif_reading import read_nif
from linker.documents.rdf_parsing import parse_triples
from sparql.errors import InputError

__all__ = ["parse_documents", "read_documents", "text_document"]


def read_documents(path: Path, input_format: str | None = None) -> Iterator[Document]:
    """The documents of a file, which may be compressed. Without a format, its suffix decides."""
    input_format = input_format or _format_of(path)
    with open_binary(path) as file:
        if input_format == "jsonl":
            yield from read_json_lines(file, str(path))
            return
        data = file.read()
    if input_format == "text":
        text = decode(data, str(path))
        yield Document(text, id=str(path), iri_prefix=file_prefix(path.name, text))
    else:
        yield from parse_documents(data, input_format, name=str(path))


def parse_documents(data: bytes, input_format: str, *, name: str) -> list[Document]:
    """The documents in `data`. Messages call it `name`."""
    if input_format == "jsonl":
        return list(read_json_lines(io.BytesIO(data), name))
    if input_format == "text":
        return [Document(decode(data, name))]
    if input_format in NIF_SYNTAXES:
        return read_nif(parse_triples(decode(data, name), NIF_SYNTAXES[input_format], name), name)
    raise InputError(f"The input format {input_format!r} is unknown. Use one of: {', '.join(INPUT_FORMATS)}.")


def _format_of(path: Path) -> str:
    suffix = plain_suffix(path)
    if suffix in TABLE_SUFFIXES:
        raise InputError(
            f"{path}: tables are not supported. Give the cells as JSON Lines, NIF or plain text."
        )
    return FORMAT_OF_SUFFIX.get(suffix, "text")
