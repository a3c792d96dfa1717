"""Reading and writing a user's file, compressed or not."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, cast

from sparql.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_suffix(path: Path) -> str:
    """Return the suffix that tells the format: `.nt` for `labels.NT.gz`."""
    if path.suffix.lower() in _OPENERS:
        path = path.with_suffix("")
    return path.suffix.lower()


def compressing(out: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """Wrap `out` in the compression that the name of `path` promises, if any."""
    suffix = path.suffix.lower()
    if suffix == ".gz":  # without a name and a time in the header, the same results give the same bytes
        return cast(BinaryIO, gzip.GzipFile("", "wb", fileobj=out, mtime=0))
    return cast(BinaryIO, _OPENERS[suffix](out, "wb")) if suffix in _OPENERS else nullcontext(out)


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """Yield the file's uncompressed bytes. A fault in reading them becomes an InputError."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        file = opener(path, "rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    with file:
        try:
            yield file
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if getattr(error, "errno", None):  # the system's fault, such as a full disk
                raise
            raise InputError(
                f"{path}: the archive is cut short or damaged ({error}). Download or compress it again."
            ) from error
