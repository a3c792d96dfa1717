"""Where results may be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from sparql.errors import InputError

STANDARD_INPUT = Path("/dev/stdin")


def is_device(path: Path) -> bool:
    """A pipe or a device cannot be replaced, only written to."""
    return path.exists() and not path.is_file()


def check_destination(path: Path, directory: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file that is one of the `inputs`, or a part of the linker in `directory`."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist. Make it, or write elsewhere.")
    target, exists = path.resolve(), path.exists()
    if exists and not os.access(path, os.W_OK):
        raise InputError(f"{path} is write-protected. Lift that, or give -o another file.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to. Give -o a file elsewhere.")
    for given in inputs:
        if exists and given.exists() and given.samefile(path):
            raise InputError(f"{path} is also an input, and would be lost. Give -o another file.")
        if given.is_dir() and target.is_relative_to(given.resolve()):
            raise InputError(f"{path} is in the input folder {given}. Give -o a file outside it.")
    parts = (directory / part for part in ("manifest.json", "stages", "results"))
    if any(target.is_relative_to(part.resolve()) for part in parts):
        raise InputError(f"{path} belongs to the linker in {directory}. Give -o another file.")
