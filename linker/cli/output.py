"""Where a command's results go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sparql.errors import InputError


@contextmanager
def opened_output(path: Path | None) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that replaces `path` only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as out:
            yield out
    elif not path.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist. Make it, or write elsewhere.")
    else:
        path = path.resolve()
        aside = path.with_name(f".{path.name}.partial")
        try:
            with aside.open("wb") as out:
                if path.exists():
                    aside.chmod(path.stat().st_mode)
                yield out
            aside.replace(path)
        finally:
            aside.unlink(missing_ok=True)
