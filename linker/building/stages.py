"""Steps of a build, each kept in a folder named after its inputs, so that none is done twice."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from linker.building.manifest import MANIFEST, Manifest
from linker.index import storage
from sparql.errors import DoserError, InputError
from sparql.locks import locked

Stored = TypeVar("Stored")


class DownloadStoppedError(InputError):
    """An endpoint failed part of the way. What it has sent is kept, for the next build to resume from."""


class Stages:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.folders: dict[str, str] = {}
        self.downloads = directory / "downloads"
        """What endpoints have sent so far."""

    def folder(
        self, stage: str, inputs: object, write: Callable[[Path], None], *, resumes: bool = False
    ) -> Path:
        """Return the stage's folder. Unless it exists for these inputs, `write` fills it first.

        If it `resumes`, it is given the folder as an interruption left it.
        """
        folder = self._path(stage, inputs)
        if not folder.exists():
            aside = folder.with_suffix(".partial")
            if not resumes:
                shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir(parents=True, exist_ok=True)
            write(aside)
            for path in aside.rglob("*"):
                _sync(path)
            aside.rename(folder)
            _sync(folder.parent)
        self.folders[stage] = folder.name
        return folder

    def arrays(self, stage: str, inputs: object, kind: type[Stored], make: Callable[[], Stored]) -> Stored:
        return storage.load(kind, self.folder(stage, inputs, lambda folder: storage.save(make(), folder)))

    def has(self, stage: str, inputs: object) -> bool:
        return self._path(stage, inputs).exists()

    def made(self, stage: str) -> Path:
        """Return the folder of an earlier stage."""
        return self.directory / "stages" / self.folders[stage]

    def keys(self, *kinds: str) -> list[str]:
        """Return what stands for these earlier stages among a later one's inputs."""
        return [folder for stage, folder in self.folders.items() if stage.partition(":")[0] in kinds]

    def _path(self, stage: str, inputs: object) -> Path:
        key = hashlib.sha256(json.dumps(inputs, default=repr).encode()).hexdigest()[:16]
        return self.directory / "stages" / f"{stage.partition(':')[0]}-{key}"


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def workplace(directory: Path) -> Iterator[tuple[Stages, Manifest]]:
    """Yield the stages and the manifest so far. The caller writes the new manifest beside the stages.

    A first build works in a hidden sibling, which becomes `directory` only once it is whole.
    After an interruption the finished stages stay, for the next build to resume from.
    """
    exists = (directory / MANIFEST).exists()
    if not exists and directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise InputError(
            f"{directory} exists and is not a linker. Name a new folder first: doser build DIR SOURCE..."
        )
    directory = directory.resolve()
    place = directory if exists else directory.with_name(f".{directory.name}.building")
    (place / "stages").mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(locked(place / "stages", wait=False))
        except BlockingIOError:
            raise InputError(f"Another build of {directory} is running. Wait for it to end.") from None
        stages, before = Stages(place), Manifest.read(place) if exists else Manifest()
        try:
            yield stages, before
        except DoserError as error:
            _keep_only(place, before.stages.values())
            if not isinstance(error, DownloadStoppedError):
                shutil.rmtree(stages.downloads if exists else place, ignore_errors=True)
            raise
        shutil.rmtree(stages.downloads, ignore_errors=True)
        _keep_only(place, stages.folders.values())
        if not exists:
            _move_in(place, directory)


def _move_in(place: Path, directory: Path) -> None:
    """An empty folder is filled rather than replaced, because it may be a shell's working directory."""
    if directory.exists():
        for name in ("stages", MANIFEST):
            (place / name).rename(directory / name)
        place.rmdir()
    else:
        place.rename(directory)


def _keep_only(directory: Path, folders: Collection[str]) -> None:
    for folder in (directory / "stages").iterdir():
        if folder.name not in folders:
            shutil.rmtree(folder, ignore_errors=True)
