"""A build makes damaged stages again. For the linker's copy of an input, it needs that input back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pyoxigraph import Store

from kb_store.view import STORE_FAULTS
from linker.building.arrivals import digest_of
from linker.building.checksums import damage_in, is_sealed
from linker.building.inputs import InputFile
from linker.building.manifest import Manifest
from linker.building.opening import open_index
from linker.building.stages import Stages, discard
from sparql.errors import InputError, StorageError

_COPIES = ("corpus", "table", "implied", "store")


@dataclass(frozen=True, slots=True)
class Mending:
    directory: Path
    before: Manifest
    damaged: Collection[str]

    @classmethod
    def of(cls, stages: Stages, before: Manifest) -> Self:
        folders = {stage: before.folder(stages.directory, stage) for stage in before.stages}
        damaged = {stage for stage, folder in folders.items() if damage_in(folder)}
        unsealed = {stage for stage, folder in folders.items() if not is_sealed(folder)} - damaged
        if "store" in unsealed and not _store_opens(folders["store"]):
            damaged.add("store")
        if not damaged and unsealed and not _index_opens(stages.directory):
            damaged = {stage for stage in unsealed if not _is_copy(stage)}
        return cls(stages.directory, before, damaged)

    @property
    def has_store(self) -> bool:
        return "store" not in self.damaged

    def check_copies(self, kind: str, files: Sequence[InputFile]) -> None:
        """Refuse to go on if a corpus or table whose copy is damaged cannot be read again."""
        _at_hand([file for file in files if f"{kind}:{file.name}" in self.damaged])

    def lost_sources(self, sources: Sequence[InputFile], given: Collection[str]) -> dict[str, Path]:
        """Return where those that must be loaded again are, by name."""
        return {} if self.has_store else _at_hand([file for file in sources if file.name not in given])

    def clear(self) -> None:
        """What came after a damaged stage goes too: another machine may not make that one the same."""
        stages = list(self.before.stages)
        first = next((n for n, stage in enumerate(stages) if stage in self.damaged and _feeds(stage)), None)
        for stage in reversed(stages[first:] if first is not None else []):
            if _feeds(stage):
                discard(self.before.folder(self.directory, stage))


def _is_copy(stage: str) -> bool:
    return stage.partition(":")[0] in _COPIES


def _feeds(stage: str) -> bool:
    """The other copies are the same on every machine."""
    return stage == "store" or not _is_copy(stage)


def _at_hand(files: Sequence[InputFile]) -> dict[str, Path]:
    paths = {file.name: Path(file.path) for file in files}
    lost = [f for f in files if not paths[f.name].is_file() or digest_of(paths[f.name]) != f.digest]
    if lost:
        listed = ", ".join(f"{file.name} (from {file.path})" for file in lost)
        raise InputError(
            "The linker's copy of these inputs is damaged, and their files are gone or have changed: "
            f"{listed}. Give each to doser build again, or --remove it, or restore a backup: "
            "doser restore BACKUP DIR --keep-results"
        )
    return paths


def _store_opens(folder: Path) -> bool:
    try:
        Store.read_only(str(folder / "store"))
    except STORE_FAULTS:
        return False
    return True


def _index_opens(directory: Path) -> bool:
    try:
        open_index(directory)
    except StorageError:
        return False
    return True
