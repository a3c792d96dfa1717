"""Reading and writing a user's file, compressed or not."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import Any, BinaryIO, cast
from zipfile import BadZipFile

from sparql.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: PurePath) -> PurePath:
    """Return the name without the ending of its compression: `labels.NT` for `labels.NT.gz`."""
    return PurePath(path.stem if path.suffix.lower() in _OPENERS else path.name)


def plain_suffix(path: PurePath) -> str:
    """Return the suffix that tells the format: `.nt` for `labels.NT.gz`."""
    return plain_name(path).suffix.lower()


def compressing(out: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """Wrap `out` in the compression that the name of `path` promises, if any."""
    suffix = path.suffix.lower()
    if suffix == ".gz":  # without a name and a time in the header, the same results give the same bytes
        return cast(BinaryIO, gzip.GzipFile("", "wb", fileobj=out, mtime=0))
    return cast(BinaryIO, _OPENERS[suffix](out, "wb")) if suffix in _OPENERS else nullcontext(out)


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """Yield the file's uncompressed bytes. A fault in reading them becomes an InputError."""
    with open_stored(path) as stored, reporting_damage(str(path)), decompressing(stored, path) as file:
        yield file


def open_stored(path: Path) -> BinaryIO:
    """Open the bytes as they are on disk."""
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def decompressing(stored: BinaryIO, name: PurePath) -> AbstractContextManager[BinaryIO]:
    opener = _OPENERS.get(name.suffix.lower())
    return cast(BinaryIO, opener(stored, "rb")) if opener else nullcontext(stored)


@contextmanager
def reporting_damage(place: str, *further: type[Exception]) -> Iterator[None]:
    """Turn the errors of a decompressor, and the `further` ones, into an InputError."""
    faults: tuple[type[Exception], ...] = (
        EOFError,
        OSError,
        lzma.LZMAError,
        zlib.error,
        BadZipFile,
        *further,
    )
    try:
        yield
    except faults as error:
        if getattr(error, "errno", None):  # the system's fault, such as a full disk
            raise
        raise InputError(
            f"{place}: the archive is cut short or damaged ({error}). Download or compress it again."
        ) from error
