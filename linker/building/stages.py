"""Steps of a build, each kept in a folder named after its inputs, so that none is done twice."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import numpy as np

from linker.building.checksums import damage_in, seal, sync
from linker.index import storage
from sparql.errors import InputError
from sparql.room import no_room

STAGE_FOLDER = re.compile(r"[a-z_]+-[0-9a-f]{16}(\.[a-z]+)?")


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
        if not self._is_made(folder):
            aside = folder.with_suffix(".partial")
            self._clear_for(aside)
            if not resumes:
                shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir(parents=True, exist_ok=True)
            write(aside)
            _check_arrays(aside)
            self._finish(aside)
            discard(folder)
            aside.rename(folder)
            sync(folder.parent)
        self.folders[stage] = folder.name
        return folder

    def arrays[Stored](
        self, stage: str, inputs: object, kind: type[Stored], make: Callable[[], Stored]
    ) -> Stored:
        return storage.load(kind, self.folder(stage, inputs, lambda folder: storage.save(make(), folder)))

    def has(self, stage: str, inputs: object) -> bool:
        return self._is_made(self._path(stage, inputs))

    def made(self, stage: str) -> Path:
        """Return the folder of an earlier stage."""
        return self.directory / "stages" / self.folders[stage]

    def keys(self, *kinds: str) -> list[str]:
        """Return what stands for these earlier stages among a later one's inputs."""
        return [folder for stage, folder in self.folders.items() if stage.partition(":")[0] in kinds]

    def _path(self, stage: str, inputs: object) -> Path:
        key = hashlib.sha256(json.dumps(inputs, default=repr).encode()).hexdigest()[:16]
        return self.directory / "stages" / f"{stage.partition(':')[0]}-{key}"

    def _is_made(self, folder: Path) -> bool:
        return folder.exists()

    def _clear_for(self, aside: Path) -> None:
        """A pool keeps every variant of a stage."""

    def _finish(self, aside: Path) -> None:
        for path in aside.rglob("*"):
            sync(path)


class LinkerStages(Stages):
    """Those of a linker's own folder. They are sealed, and builds that are killed do not pile them up."""

    def __init__(self, directory: Path, in_use: Collection[str]) -> None:
        super().__init__(directory)
        self._in_use = set(in_use)

    def _is_made(self, folder: Path) -> bool:
        return damage_in(folder) is None

    def _clear_for(self, aside: Path) -> None:
        for other in list(aside.parent.glob(f"{aside.name.partition('-')[0]}-*")):
            if other != aside and other.name not in {*self._in_use, *self.folders.values()}:
                discard(other)

    def _finish(self, aside: Path) -> None:
        seal(aside)


def discard(folder: Path) -> None:
    """It leaves its name first, so that neither a reader nor a later build takes a part for the whole."""
    gone = folder.with_suffix(".gone")
    shutil.rmtree(gone, ignore_errors=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(gone), ignore_errors=True)


def _check_arrays(folder: Path) -> None:
    """numpy does not notice when a disk fills during the last bytes of a file."""
    for path in folder.glob("*.npy"):
        try:
            storage.load(np.ndarray, folder, path.stem)
        except ValueError, EOFError:
            raise no_room(path) from None
