"""The reader of each format, imported on demand."""

from collections.abc import Iterator
from importlib import import_module
from typing import BinaryIO

from linker.documents.corpora.record import Record
from linker.documents.unread import Unread

_SPLITTERS = {
    "pubtator": ("pubtator", "split"),
    "bioc-xml": ("bioc", "split_xml"),
    "bioc-json": ("bioc", "split_json"),
    "markup": ("markup", "split"),
    "iexml": ("iexml", "split"),
    "mediawiki": ("mediawiki", "split"),
}


def split_records(file: BinaryIO, corpus_format: str, name: str) -> Iterator[Unread]:
    module, function = _SPLITTERS[corpus_format]
    shares: Iterator[Unread] = getattr(import_module(f"{__package__}.{module}"), function)(file, name)
    return shares


def read_records(file: BinaryIO, corpus_format: str, name: str) -> Iterator[Record]:
    return (unread.read() for unread in split_records(file, corpus_format, name))
