"""Which files of a UMLS release are read, and the parts that they come in."""

import re
from collections.abc import Iterable
from itertools import product
from pathlib import PurePath
from string import ascii_uppercase

from kb_store.compression import plain_name
from sparql.errors import InputError

_FILE_NAME = re.compile(r"(MRCONSO|MRDEF|MRSTY|MRREL|MRCUI)\.RRF(?:\.([A-Z]{2}))?")


def table_and_part(name: PurePath) -> tuple[str, str] | None:
    """Return `MRCONSO` and `AB` for `mrconso.rrf.ab.gz`, and None for a file that is not read."""
    found = _FILE_NAME.fullmatch(plain_name(name).name.upper())
    return (found[1], found[2] or "") if found else None


def joined[Name: PurePath](names: Iterable[Name], place: str) -> list[list[Name]]:
    """UMLS cuts big files at any byte, so their parts are read as one."""
    files: dict[object, list[Name]] = {}
    for name in names:
        table, part = table_and_part(name) or ("", "")
        files.setdefault((name.parent, table) if part else name, []).append(name)
    for key, parts in files.items():
        if isinstance(key, tuple):
            by_letters = {found[1]: name for name in parts if (found := table_and_part(name))}
            parts.clear()
            for letters, due in zip(sorted(by_letters), product(ascii_uppercase, repeat=2), strict=False):
                if letters != "".join(due):
                    missing = f"{key[1]}.RRF.{''.join(due).lower()}"
                    raise InputError(f"{place}: the part {missing} is missing. Put it beside the others.")
                parts.append(by_letters[letters])
    return [list(dict.fromkeys(parts)) for parts in files.values()]
