"""Mapping a built linker's arrays into memory."""

from dataclasses import fields
from pathlib import Path
from tokenize import TokenError
from typing import Any, get_args

from linker.building.checksums import damage_in
from linker.building.manifest import Manifest
from linker.index import storage
from linker.index.entities import Entities
from linker.index.federation import Federation
from linker.index.index import Index
from linker.index.network import Models
from linker.index.paragraphs import ParagraphVectors, Topics
from linker.index.relations import Relations
from linker.index.term_counts import TermCounts
from sparql.errors import StorageError

_WITH_ENTITIES = {"federation": Federation, "relations": Relations}
_FOR_BUILDS = ("corpus:", "table:", "implied", "walks")
_MATCHER_KINDS = {"counts": TermCounts, "lda": Topics, "pv-dm": ParagraphVectors, "pv-dbow": ParagraphVectors}


class DamagedLinkerError(StorageError):
    """Its arguments are the linker's folder and the cause."""

    def __str__(self) -> str:
        directory, cause = self.args
        return (
            f"The linker in {directory} is damaged ({cause}). To make the damaged parts again: doser build "
            f"{directory}. Or restore a backup: doser restore BACKUP {directory} --keep-results"
        )


def matcher_kind(model: str) -> Any:
    return _MATCHER_KINDS[model.partition(":")[0]]


def open_index(directory: Path) -> tuple[Manifest, Index, Models]:
    """Map everything at once: what is mapped stays readable when a later build deletes its files."""
    manifest = Manifest.read(directory)
    try:
        for name in {name for stage, name in manifest.stages.items() if not stage.startswith(_FOR_BUILDS)}:
            if damage := damage_in(directory / "stages" / name):
                raise ValueError(damage)
        parts = (field for field in fields(Index) if field.name not in (*_WITH_ENTITIES, "matchers"))
        loaded = {field.name: _part(directory, manifest, field.name, field.type) for field in parts}
        loaded["matchers"] = {
            model: _part(directory, manifest, stage, matcher_kind(model))
            for stage in manifest.stages
            if (model := stage.removeprefix("matcher:")) != stage
        }
        index = Index(**loaded, **_with_entities(directory, manifest, loaded["entities"]))
        return manifest, index, _part(directory, manifest, "models", Models)
    except PermissionError:
        raise
    # The last two come from numpy's parsing of a header.
    except (OSError, ValueError, EOFError, RuntimeError, KeyError, SyntaxError, TokenError) as error:
        if Manifest.read(directory) != manifest:  # a build took effect meanwhile
            return open_index(directory)
        raise DamagedLinkerError(directory, str(error)) from error


def _with_entities(directory: Path, manifest: Manifest, entities: Entities) -> dict[str, Any]:
    """These parts lie in the entities' stage, except in format 1, whose summary lists no KBs."""
    if not manifest.summary.kbs:
        return {"federation": Federation.of_format_1(entities), "relations": Relations.of([])}
    folder = manifest.folder(directory, "entities")
    return {name: storage.load(kind, folder, name) for name, kind in _WITH_ENTITIES.items()}


def _part(directory: Path, manifest: Manifest, stage: str, kind: Any) -> Any:
    """Each field of Index is the stage of that name. One that may be None need not have been built."""
    if optional := get_args(kind):
        return _part(directory, manifest, stage, optional[0]) if stage in manifest.stages else None
    return storage.load(kind, manifest.folder(directory, stage))
