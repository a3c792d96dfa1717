"""The RDF files that make up a knowledge base."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode, RdfFormat

from kb_store.compression import open_binary, plain_suffix
from sparql.errors import InputError

RDF_FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".rdf": RdfFormat.RDF_XML,
    ".rdfs": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_ENDINGS = f"{', '.join(RDF_FORMATS)}, each also with .gz, .bz2 or .xz"


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file that a linker was built from."""

    name: str
    """Unique within the linker: the file's name, numbered if another file has it too."""
    path: str
    digest: str


def source_graph(name: str) -> NamedNode:
    return NamedNode(f"urn:doser:source:{quote(name)}")


def rdf_format(path: Path) -> RdfFormat:
    if plain_suffix(path) not in RDF_FORMATS:
        raise InputError(f"{path}: its name does not tell an RDF format. End it with one of {_ENDINGS}.")
    return RDF_FORMATS[plain_suffix(path)]


def rdf_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Yield each file, and the RDF files below each folder."""
    for path in paths:
        if path.is_dir():
            found = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and plain_suffix(file) in RDF_FORMATS
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
                and not _inside_linker(file, path)
            ]
            if not found:
                raise InputError(f"{path}: this folder holds no RDF file. Their names end with {_ENDINGS}.")
            yield from found
        else:
            with open_binary(path):
                rdf_format(path)
            yield path


def _inside_linker(file: Path, top: Path) -> bool:
    """A linker may be built inside the folder of its sources, and its own files are no RDF."""
    folders = (top / folder for folder in file.relative_to(top).parents)
    return any((folder / "manifest.json").exists() and (folder / "stages").is_dir() for folder in folders)


def with_files(known: Iterable[InputFile], paths: Iterable[Path]) -> tuple[InputFile, ...]:
    """Add files to the known ones. One given again, by its path or its content, takes its old place."""
    files = {file.name: file for file in known}
    for path in paths:
        with open_binary(path), path.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
        place = str(path.absolute().parent.resolve() / path.name)
        same = [f for f in files.values() if f.path == place] or [
            f for f in files.values() if f.digest == digest
        ]
        name = same[0].name if same else path.name
        number = 1
        while not same and name in files:
            number += 1
            name = f"{path.name}-{number}"
        files[name] = InputFile(name, place, digest)
    return tuple(files.values())
