"""A backup is a checked copy of a linker's folder, less what queries make again. It opens as any linker."""

import shutil
import sqlite3
from pathlib import Path

from kb_store.journal_copies import copy_database
from kb_store.progress import Progress, silent
from kb_store.results import journal_in
from kb_store.scratch import scratch_folder
from linker.arguments import File
from linker.building.checksums import damage_in, sync
from linker.building.manifest import Manifest
from linker.building.opening import DamagedLinkerError, open_index
from linker.building.workplace import keep_only
from linker.upkeep.checking import copied_count
from sparql.errors import InputError, StorageError
from sparql.room import room_for

LEDGER = Path("results/enrichment/ledger.sqlite")


def backup(directory: File, target: File, progress: Progress = silent) -> int:
    """Copy a linker, even one in use, to a new folder. Return the number of stored documents and tables."""
    directory, target = Path(directory), Path(target).resolve()
    Manifest.read(directory)
    if target.exists() and (not target.is_dir() or target.is_mount() or any(target.iterdir())):
        raise InputError(f"{target} exists, and a backup replaces nothing. Name a new folder, or one in it.")
    if target.is_relative_to(directory.resolve()):
        raise InputError(f"{target} is in {directory}, and would be lost with it. Name a folder outside.")
    with room_for(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            copy_stages(directory, copy := scratch / "linker", progress)
            count = copy_results(directory, copy, progress)
            copy.chmod(directory.stat().st_mode | 0o700)
            for path in copy.rglob("*"):
                sync(path)
            copy.rename(target)
            sync(target.parent)
    return count


def copy_stages(directory: Path, copy: Path, progress: Progress) -> Manifest:
    """No lock holds up a build. If one takes effect meanwhile, the stages that it changed are copied too."""
    manifest = Manifest.read(directory)
    (copy / "stages").mkdir(parents=True, exist_ok=True)
    keep_only(copy, names := sorted(set(manifest.stages.values())))
    for done, name in enumerate(names):
        progress("Copying the linker", done, len(names))
        original, copied = directory / "stages" / name, copy / "stages" / name
        if not copied.exists() and (damage := _copy_stage(original, copied)):
            if Manifest.read(directory) == manifest:
                raise DamagedLinkerError(directory, damage)
            shutil.rmtree(copied, ignore_errors=True)
            return copy_stages(directory, copy, progress)
    manifest.write(copy)
    try:
        open_index(copy)  # the only check of stages that are not sealed
    except StorageError as error:
        raise DamagedLinkerError(directory, "its index does not open") from error
    return manifest


def copy_results(directory: Path, copy: Path, progress: Progress) -> int:
    """The ledger goes first, so that it speaks of no text that the journal lacks."""
    progress("Copying the stored results")
    if (directory / LEDGER).exists():
        try:
            copy_database(directory / LEDGER, copy / LEDGER)
        except sqlite3.Error as error:
            raise StorageError(
                f"{directory / LEDGER} cannot be copied: {error}. If it is damaged, delete it: "
                "the next enrichment then needs --take-over."
            ) from error
    return copied_count(journal_in(directory / "results"), journal_in(copy / "results"))


def _copy_stage(original: Path, copy: Path) -> str | None:
    """Return the damage, if there is any. A stage that is discarded meanwhile counts as missing."""
    try:
        _copy_folder(original, copy)
        original.stat()
    except FileNotFoundError as error:
        return f"{error.filename} is missing"
    damage = damage_in(copy, thorough=True)
    return damage and (damage_in(original, thorough=True) or damage)


def _copy_folder(original: Path, copy: Path) -> None:
    """shutil.copytree would go on after a fault, and hide its kind."""
    copy.mkdir()
    for path in original.iterdir():
        (_copy_folder if path.is_dir() else shutil.copy2)(path, copy / path.name)
