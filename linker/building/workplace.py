"""The folder in which a linker is made or changed, by one process at a time."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kb_store.scratch import sweep
from linker.building.checksums import is_sealed, seal, sync
from linker.building.manifest import MANIFEST, Manifest
from linker.building.stages import STAGE_FOLDER, DownloadStoppedError, LinkerStages, Stages, discard
from sparql.errors import DoserError, InputError
from sparql.locks import locked
from sparql.room import NoRoomError, room_for


@contextmanager
def workplace(directory: Path) -> Iterator[tuple[Stages, Manifest]]:
    """Yield the stages and the manifest so far. The caller writes the new manifest beside the stages.

    After an interruption the finished stages stay, for the next build to resume from.
    """
    with held_place(directory) as place:
        before = Manifest.read(place) if (place / MANIFEST).exists() else Manifest()
        stages = LinkerStages(place, before.stages.values())
        # Where a manifest was lost, any stage may be the last copy of an input.
        precious = before.stages.values() if before.stages or place != directory.resolve() else _names(place)
        try:
            with room_for(directory):
                yield stages, before
        except NoRoomError:
            keep_only(place, [name for name in _names(place) if "." not in name])
            raise
        except DoserError as error:
            keep_only(place, precious)
            if not isinstance(error, DownloadStoppedError):
                shutil.rmtree(stages.downloads if place == directory.resolve() else place, ignore_errors=True)
            raise
        shutil.rmtree(stages.downloads, ignore_errors=True)
        keep_only(place, stages.folders.values())
        for folder in map(stages.made, stages.folders):
            if not is_sealed(folder):
                seal(folder)


@contextmanager
def held_place(directory: Path) -> Iterator[Path]:
    """A new linker is made in a hidden sibling, which becomes `directory` only once it is whole."""
    place, home = _place_for(directory), directory.resolve()
    busy = InputError(f"Another build of {home} is running. Wait for it to end.")
    with room_for(directory), ExitStack() as held:
        (place / "stages").mkdir(parents=True, exist_ok=True)
        try:
            lock = held.enter_context(locked(place / "stages", wait=False))
            is_ours = os.path.samestat(os.fstat(lock), (place / "stages").stat())
        except BlockingIOError, FileNotFoundError:
            raise busy from None
        if not is_ours:
            raise busy
        if place != _place_for(directory):  # another first build has just landed
            shutil.rmtree(place)
            raise busy
        # What a killed restore, or a first build that was killed as it moved in, may have left.
        sweep(place)
        shutil.rmtree(_sibling(home) if place == home else place / "results", ignore_errors=True)
        yield place
        if place != home:
            _move_in(place, home)


def keep_only(place: Path, folders: Collection[str]) -> None:
    for name in _names(place):
        if name not in folders and STAGE_FOLDER.fullmatch(name):
            discard(place / "stages" / name)


def _names(place: Path) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return [folder.name for folder in (place / "stages").iterdir()]
    return []


def _place_for(directory: Path) -> Path:
    home = directory.resolve()
    if not home.exists():
        return _sibling(home)
    if (home / MANIFEST).exists() or _has_lost_its_manifest(home):
        return home
    if not home.is_dir() or {path.name for path in home.iterdir()} - {"lost+found", "stages"} or _names(home):
        raise InputError(
            f"{directory} exists and is not a linker. Name a new folder first: doser build DIR SOURCE..."
        )
    # Nothing can be renamed into a volume.
    is_apart = home.is_mount() or not os.access(home.parent, os.W_OK) or (home / "stages").exists()
    return home if is_apart else _sibling(home)


def _has_lost_its_manifest(home: Path) -> bool:
    names = _names(home)
    return all(map(STAGE_FOLDER.fullmatch, names)) and bool(names or any(home.glob("results/journal.*")))


def _sibling(home: Path) -> Path:
    return home.with_name(f".{home.name}.building")


def _move_in(place: Path, home: Path) -> None:
    """An empty folder is filled rather than replaced, because it may be a shell's working directory."""
    if home.exists():
        for name in ("stages", "results", MANIFEST):
            if (place / name).exists():
                (place / name).rename(home / name)
        shutil.rmtree(place)
    else:
        place.rename(home)
        sync(home.parent)
    sync(home)
