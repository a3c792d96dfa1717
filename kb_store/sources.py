"""The files that make up a knowledge base."""

from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode

from kb_store.compression import open_stored, plain_suffix
from kb_store.readers.archives import is_archive
from kb_store.readers.files import Part, SourceFile
from kb_store.readers.formats import may_be_readable, reader_of
from kb_store.readers.members import Choice, candidates, is_hidden
from kb_store.readers.reading import Filters
from kb_store.readers.tables import OTHER_WORKBOOKS
from kb_store.readers.umls_files import joined, table_and_part

__all__ = ["Filters", "passed_over", "source_file", "source_files", "source_graph", "source_parts"]


def source_graph(name: str) -> NamedNode:
    return NamedNode(f"urn:doser:source:{quote(name)}")


def source_files(path: Path) -> list[Path]:
    """Return the file, or the sources below the folder. Its first part stands for a file in parts."""
    if path.is_dir():
        return _sources_below(path)
    open_stored(path).close()
    if not is_archive(path):
        reader_of(source_file(path))
    return source_parts(path)[:1]


def passed_over(folder: Path, taken: Collection[Path]) -> list[str]:
    """Return the tables, archives and corpora of a folder that were not taken as sources."""
    names = [name for name in _names_below(folder) if not is_hidden(name) and not table_and_part(name)]
    possible = (
        name
        for name in names
        if is_archive(name) or may_be_readable(name) or plain_suffix(name) in OTHER_WORKBOOKS
    )
    return [str(name) for name in possible if folder / name not in taken and plain_suffix(name) != ".txt"]


def source_parts(path: Path) -> list[Path]:
    """Return all that is read for this path: itself, or the parts of a split UMLS file in their order."""
    table, part = table_and_part(path) or ("", "")
    if not part:
        return [path]
    beside = [
        file
        for file in sorted(path.parent.iterdir())
        if (found := table_and_part(file)) and found[0] == table and found[1]
    ]
    return joined([*beside, path], str(path.parent))[0]


def source_file(path: Path) -> SourceFile:
    return SourceFile(tuple(map(Part.on_disk, source_parts(path))))


def _names_below(folder: Path) -> list[Path]:
    return [
        file.relative_to(folder)
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not _inside_linker(file, folder)
    ]


def _sources_below(folder: Path) -> list[Path]:
    names = _names_below(folder)
    choice = Choice()
    firsts = [folder / parts[0] for parts in candidates(names, str(folder))]
    found = [path for path in firsts if choice.takes(source_file(path))]
    if not found:
        archives = [folder / name for name in names if is_archive(name) and not is_hidden(name)]
        found = sorted([*archives, *(Path(table.name) for table in choice.tables())])
    if not found:
        raise choice.nothing_found(str(folder), "folder")
    return found


def _inside_linker(file: Path, top: Path) -> bool:
    """A linker may be built inside the folder of its sources, and its own files are no RDF."""
    folders = (top / folder for folder in file.relative_to(top).parents)
    return any((folder / "manifest.json").exists() and (folder / "stages").is_dir() for folder in folders)
