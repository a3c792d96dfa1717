"""The INPUT arguments of `doser link`: files, sentences and standard input."""

import os
import re
import shlex
import sys
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from kb_store.compression import plain_suffix
from linker.bulk.batches import Input
from linker.documents.foreign import is_foreign
from linker.documents.formats import ANY_FORMAT_OF_SUFFIX, TABLE_FORMAT_OF_SUFFIX, TABLE_FORMATS
from linker.documents.model import Document
from linker.documents.tables.model import Table
from linker.documents.tables.reading import Header, NoTableError, parse_tables, read_tables
from sparql.errors import InputError

_ENDINGS = (".txt", ".text", ".md", ".gz", ".bz2", ".xz", *ANY_FORMAT_OF_SUFFIX)
_PATH = re.compile(r"\S*[/\\]\S*|\S+\.[a-z][a-z0-9]{1,6}|\S{3,}\.[A-Z]{3,5}|[A-Za-z]:\\.*")
_ALIKE = 0.85


def refuse_missing_file(given: str, input_format: str | None) -> None:
    """A mistyped file name must be an error, not a sentence without links."""
    if given == "-" or os.path.lexists(given):
        return
    path = Path(given)
    alike = _file_alike(path)
    has_ending = given.lower().endswith(_ENDINGS) or is_foreign(path)
    is_in_a_folder = path.parent != Path() and os.path.lexists(path.parent)
    if input_format not in (None, "text") or alike or has_ending or is_in_a_folder or _PATH.fullmatch(given):
        mend = f"Did you mean {alike}? To" if alike else "Check the path or, to"
        raise InputError(
            f"{given}: No such file. {mend} link these words, send them on standard input: "
            f"echo {shlex.quote(given)} | doser link DIR -"
        )


def _file_alike(path: Path) -> Path | None:
    """Return the file that it names but for letter case, a typing error, or an ending that Windows hides."""
    with suppress(OSError, ValueError):
        for ending in (".txt", ".csv", ".xlsx"):
            if (file := path.with_name(path.name + ending)).exists() and file.stat().st_size:
                return file
        files = {
            file.name.lower(): file
            for file in path.parent.iterdir()
            if (file.suffix and path.suffix) or file.is_dir()
        }
        return next(map(files.get, get_close_matches(path.name.lower(), files, 1, _ALIKE)), None)
    return None


def tables_in(given: str, input_format: str | None, header: Header) -> list[Table]:
    """Return none if the input holds documents."""
    if input_format in TABLE_FORMATS:
        if given == "-":
            return parse_tables(
                sys.stdin.buffer, input_format, name="stdin", place="standard input", header=header
            )
        return read_tables(given, input_format, header=header)
    by_suffix = TABLE_FORMAT_OF_SUFFIX.get(plain_suffix(Path(given)))
    if input_format or not by_suffix or Path(given).is_dir():
        return []
    try:
        return read_tables(given, header=header)
    except NoTableError:
        if by_suffix == "html":
            return []
        raise


def input_of(given: str) -> Input:
    if given == "-":
        return sys.stdin.buffer
    return Path(given) if os.path.lexists(given) else Document(given)
