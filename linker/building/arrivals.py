"""The sources that one build is given, as files: those in its folders, and what its endpoints send."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from kb_store.compression import open_stored
from kb_store.progress import Progress
from kb_store.readers.archives import is_archive
from kb_store.readers.umls_files import table_and_part
from kb_store.remote.downloading import Endpoint, download, is_begun
from kb_store.sources import passed_over, source_files, source_parts
from linker.building.inputs import InputFile
from linker.building.manifest import Manifest
from linker.building.order import Order
from linker.building.stages import DownloadStoppedError
from sparql.errors import DoserError, InputError

_READERS = "3"
"""Changes when the readers make other triples of the same bytes."""
_URL = re.compile(r"(?i)[a-z][a-z0-9+.-]+://")


def examined(path: Path, directory: Path, *, from_folder: bool = False) -> InputFile:
    place = path.absolute().parent.resolve() / path.name
    return InputFile(path.name, str(place), digest_of(path), os.path.relpath(place, directory), from_folder)


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    for part in source_parts(path):
        with open_stored(part) as content:
            while block := content.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def sources_of(
    lists: Sequence[Sequence[str | os.PathLike[str]]], classes: Sequence[str], graphs: Sequence[str]
) -> list[list[Path | Endpoint]]:
    """Tell the endpoints from the paths. `classes` and `graphs` cut every endpoint."""

    def source(given: str | os.PathLike[str]) -> Path | Endpoint:
        is_url = isinstance(given, str) and _URL.match(given)
        return Endpoint(str(given), tuple(classes), tuple(graphs)) if is_url else Path(given)

    found = [list(map(source, sources)) for sources in lists]
    if (classes or graphs) and not any(isinstance(s, Endpoint) for sources in found for s in sources):
        raise InputError(
            "--class and --graph cut what is read from a SPARQL endpoint, and no source given is one. "
            "To link only to some classes of a file, use doser link --type."
        )
    return found


@dataclass(frozen=True, slots=True)
class Arrivals:
    given: list[tuple[Path | Endpoint, bool]]
    """Each source, and whether it is optional."""
    found: dict[Path | Endpoint, list[InputFile]]
    filters: tuple[str, ...]
    downloaded: dict[str, Path] = field(default_factory=dict)
    """By URL."""

    @classmethod
    def of_files(cls, order: Order, manifest: Manifest, home: Path) -> Self:
        given = [(source, False) for source in order.sources] + [(source, True) for source in order.optional]
        if both := [source for source in order.sources if source in order.optional]:
            name = both[0] if isinstance(both[0], Path) else both[0].url
            raise InputError(f"{name} is given both as a SOURCE and with --optional. Give it once.")
        found: dict[Path | Endpoint, list[InputFile]] = {
            source: [examined(file, home, from_folder=file != source) for file in source_files(source)]
            for source, _ in given
            if isinstance(source, Path)
        }
        return cls(given, found, (*manifest.languages, *manifest.vocabularies))

    def with_downloads(self, folder: Path, progress: Progress) -> Self:
        found, downloaded = dict(self.found), {}
        for endpoint in dict.fromkeys(source for source, _ in self.given if isinstance(source, Endpoint)):
            place = folder / hashlib.sha256(repr(endpoint).encode()).hexdigest()[:16]
            place.mkdir(parents=True, exist_ok=True)
            try:
                path = downloaded[endpoint.url] = download(endpoint, place, progress)
            except DoserError as error:
                if any(map(is_begun, folder.iterdir())):
                    raise DownloadStoppedError(str(error)) from error
                raise
            found[endpoint] = [InputFile(endpoint.name, endpoint.url, digest_of(path), endpoint.url)]
        return replace(self, found=found, downloaded=downloaded)

    def sources(self) -> list[InputFile]:
        return [
            replace(file, optional=optional, reading=self._reading(file))
            for source, optional in self.given
            for file in self.found[source]
        ]

    def refuse_stale(self, sources: Sequence[InputFile]) -> None:
        """UMLS is filtered as it is read, so other filters need its files again."""
        for source in sources:
            if table_and_part(Path(source.path)) and source.reading[1:] != self.filters:
                raise InputError(
                    f"{source.name} was read with other languages or vocabularies. "
                    "Give UMLS's files again with these options."
                )

    def _reading(self, file: InputFile) -> tuple[str, ...]:
        is_filtered = table_and_part(Path(file.path)) or is_archive(Path(file.path))
        return (_READERS, *(self.filters if is_filtered else ()))

    def passed_over(self) -> list[str]:
        taken = {Path(file.path) for file in self.sources()}
        return [name for folder in self.folders() for name in passed_over(folder, taken)]

    def folders(self) -> list[Path]:
        return [source.resolve() for source, _ in self.given if isinstance(source, Path) and source.is_dir()]

    def files(self, sources: Sequence[InputFile]) -> dict[str, Path]:
        """Return where each of `sources` that has arrived can be read, by the name that it was given."""
        paths = {file.path: self.downloaded.get(file.path, Path(file.path)) for file in self.sources()}
        return {source.name: paths[source.path] for source in sources if source.path in paths}
