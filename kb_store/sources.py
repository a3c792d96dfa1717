"""The RDF files that make up a knowledge base."""

import re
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
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<([?!]|[\w:.-]+\s)")


@dataclass(frozen=True, slots=True)
class Filters:
    """Which part of UMLS to read. An empty field keeps everything."""

    languages: tuple[str, ...] = ()
    """BCP 47 primary tags, such as `en`."""
    vocabularies: tuple[str, ...] = ()
    """Source abbreviations (SAB), in any case."""


def source_graph(name: str) -> NamedNode:
    return NamedNode(f"urn:doser:source:{quote(name)}")


def rdf_format(path: Path) -> RdfFormat:
    if plain_suffix(path) not in RDF_FORMATS:
        raise InputError(f"{path}: its name does not tell an RDF format. End it with one of {_ENDINGS}.")
    if plain_suffix(path) == ".owl":  # Protégé gives this ending to every syntax
        with open_binary(path) as file:
            return RdfFormat.RDF_XML if _XML_START.match(file.read(4096)) else RdfFormat.TURTLE
    return RDF_FORMATS[plain_suffix(path)]


def source_files(path: Path) -> list[Path]:
    """Return the file, or the RDF files below the folder."""
    if not path.is_dir():
        with open_binary(path):
            rdf_format(path)
        return [path]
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
    return found


def _inside_linker(file: Path, top: Path) -> bool:
    """A linker may be built inside the folder of its sources, and its own files are no RDF."""
    folders = (top / folder for folder in file.relative_to(top).parents)
    return any((folder / "manifest.json").exists() and (folder / "stages").is_dir() for folder in folders)
