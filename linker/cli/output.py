"""Where a command's results go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kb_store.compression import compressing
from sparql.errors import InputError

STANDARD_INPUT = Path("/dev/stdin")


@contextmanager
def opened_output(path: Path | None, directory: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """Yield standard output, or a file that replaces `path` only once it is whole.

    That file is never one of the command's `inputs`, nor a part of the linker in `directory`.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as device, compressing(device, path) as out:
            yield out
    elif not path.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist. Make it, or write elsewhere.")
    else:
        _refuse_to_replace_input(path, directory, inputs)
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


def _refuse_to_replace_input(path: Path, directory: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(given.exists() and given.samefile(path) for given in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Give -o another file.")
    parts = (directory / part for part in ("manifest.json", "stages", "results"))
    if any(path.resolve().is_relative_to(part.resolve()) for part in parts):
        raise InputError(f"{path} belongs to the linker in {directory}. Give -o another file.")
