"""The reader of each format, imported on demand."""

from collections.abc import Iterator
from importlib import import_module
from typing import BinaryIO

from linker.documents.corpora.record import Record

_READERS = {
    "pubtator": ("pubtator", "read"),
    "bioc-xml": ("bioc", "read_xml"),
    "bioc-json": ("bioc", "read_json"),
    "markup": ("markup", "read"),
    "iexml": ("iexml", "read"),
    "mediawiki": ("mediawiki", "read"),
}


def read_records(file: BinaryIO, corpus_format: str, name: str) -> Iterator[Record]:
    module, function = _READERS[corpus_format]
    records: Iterator[Record] = getattr(import_module(f"{__package__}.{module}"), function)(file, name)
    return records
