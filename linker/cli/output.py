"""Where a command's results go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import compressing
from linker.documents.destination import STANDARD_INPUT, check_destination, is_device

__all__ = ["STANDARD_INPUT", "opened_output"]


@contextmanager
def opened_output(path: Path | None, directory: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that replaces `path` only once it is whole.

    That file is never one of the command's `inputs`, nor a part of the linker in `directory`.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif is_device(path):
        with path.open("wb") as device, compressing(device, path) as out:
            yield out
    else:
        check_destination(path, directory, inputs)
        target = path.resolve()
        aside = target.with_name(f".{target.name}.partial")
        try:
            with aside.open("wb") as file, compressing(file, path) as out:
                if path.exists():
                    aside.chmod(path.stat().st_mode)
                yield out
            aside.replace(target)
        finally:
            aside.unlink(missing_ok=True)
