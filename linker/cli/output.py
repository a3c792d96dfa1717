"""Where a command's results go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import compressing, plain_suffix
from kb_store.landing import written_whole
from linker.documents.destination import STANDARD_INPUT, check_destination, is_device
from sparql.room import room_for

__all__ = ["STANDARD_INPUT", "format_named_by", "opened_output"]

_FORMAT_OF_SUFFIX = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".xml": "xml",
    ".nt": "ntriples",
    ".rdf": "rdfxml",
    ".jsonld": "json-ld",
}


def format_named_by(path: Path | None) -> str | None:
    """Return the format of a query's answer or of an export that the file's ending asks for."""
    return _FORMAT_OF_SUFFIX.get(plain_suffix(path)) if path else None


@contextmanager
def opened_output(path: Path | None, directory: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that replaces `path` only once it is whole.

    That file is never one of the command's `inputs`, nor a part of the linker in `directory`.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()  # a failure at exit would get no message of ours
    elif is_device(path):
        with path.open("wb") as device, compressing(device, path) as out:
            yield out
    else:
        check_destination(path, directory, inputs)
        with room_for(path), written_whole(path) as file, compressing(file, path) as out:
            yield out
