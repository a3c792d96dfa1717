"""The format that `doser link` answers in, where none is asked for."""

import sys
from collections.abc import Sequence
from pathlib import Path

from kb_store.compression import plain_suffix
from linker.cli.tables import Tables
from linker.documents.foreign import is_foreign
from linker.documents.formats import (
    ANY_FORMAT_OF_SUFFIX,
    FORMAT_OF_SUFFIX,
    NIF_SYNTAXES,
    TABLE_FORMAT_OF_SUFFIX,
)
from linker.documents.reading import format_of
from sparql.errors import InputError


def default_format(
    inputs: Sequence[str], tables: Tables, input_format: str | None, output: Path | None
) -> str:
    if output and is_foreign(output):
        raise InputError(
            f"{output}: {plain_suffix(output)} files are not written. End the name with .jsonl, .ttl, "
            ".csv or .xlsx, or name the format with --format."
        )
    if output and (named := ANY_FORMAT_OF_SUFFIX.get(plain_suffix(output))):
        return named
    if not output and sys.stdout.isatty():
        return "text"
    if tables:
        is_alone = len(set(inputs)) == 1
        return (
            (input_format or TABLE_FORMAT_OF_SUFFIX[plain_suffix(Path(inputs[0]))]) if is_alone else "jsonl"
        )
    is_nif = input_format in NIF_SYNTAXES if input_format else all(_is_nif(Path(given)) for given in inputs)
    return "nif" if is_nif else "jsonl"


def _is_nif(path: Path) -> bool:
    return FORMAT_OF_SUFFIX.get(plain_suffix(path)) in NIF_SYNTAXES and format_of(path) in NIF_SYNTAXES
