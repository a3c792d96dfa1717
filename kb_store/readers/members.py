"""Which files of a folder or an archive are sources."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath
from string import ascii_uppercase
from typing import TypeVar

from kb_store.compression import plain_suffix
from kb_store.readers.files import SourceFile
from kb_store.readers.formats import ENDINGS, is_corpus, is_table, may_be_readable
from kb_store.readers.umls import table_and_part
from sparql.errors import InputError

Name = TypeVar("Name", bound=PurePath)
_BESIDE_THE_METATHESAURUS = {"LEX", "NET"}


def is_hidden(name: PurePath) -> bool:
    """An open workbook has a twin whose name starts with `~$`."""
    return any(part.startswith((".", "~$")) and part != ".." for part in name.parts)


def candidates(names: Iterable[Name], place: str) -> list[list[Name]]:
    """Return the files that may be sources, going by their names. Each is a list of its parts."""
    readable = [name for name in names if may_be_readable(name) and not is_hidden(name)]
    releases = {name.parent.parent for name in readable if table_and_part(name)}
    others = [release / folder for release in releases for folder in _BESIDE_THE_METATHESAURUS]
    return joined((name for name in readable if not any(map(name.is_relative_to, others))), place)


def joined(names: Iterable[Name], place: str) -> list[list[Name]]:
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


@dataclass(slots=True)
class Choice:
    """Takes files one by one. A table may be anything, so it counts only where there is no other source."""

    has_source: bool = False
    has_corpus: bool = False
    _tables: list[SourceFile] = field(default_factory=list)

    def takes(self, file: SourceFile) -> bool:
        if is_corpus(file):
            self.has_corpus = True
            return False
        if is_table(file):
            if plain_suffix(file.name) != ".txt":
                self._tables.append(file)
            return False
        self.has_source = True
        return True

    def tables(self) -> list[SourceFile]:
        return [] if self.has_source else self._tables

    def nothing_found(self, place: str, container: str) -> InputError:
        if self.has_corpus:
            return InputError(f"{place}: this {container} holds only a corpus. Give its files with --corpus.")
        return InputError(
            f"{place}: this {container} holds no RDF file, UMLS release or other source. "
            f"Their names end with {ENDINGS}."
        )
