"""Which files of a folder or an archive are sources."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath

from kb_store.readers.files import SourceFile
from kb_store.readers.formats import ENDINGS, is_corpus, is_other_data, is_table, may_be_readable
from kb_store.readers.umls_files import joined, table_and_part
from sparql.errors import InputError

_BESIDE_THE_METATHESAURUS = {"LEX", "NET"}


def is_hidden(name: PurePath) -> bool:
    """An open workbook has a twin whose name starts with `~$`."""
    return any(part.startswith((".", "~$")) and part != ".." for part in name.parts)


def candidates[Name: PurePath](names: Iterable[Name], place: str) -> list[list[Name]]:
    """Return the files that may be sources, going by their names. Each is a list of its parts."""
    readable = [name for name in names if may_be_readable(name) and not is_hidden(name)]
    releases = {name.parent.parent for name in readable if table_and_part(name)}
    others = [release / folder for release in releases for folder in _BESIDE_THE_METATHESAURUS]
    return joined((name for name in readable if not any(map(name.is_relative_to, others))), place)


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
        if is_other_data(file):
            return False
        if is_table(file):
            if file.ending != ".txt":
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
