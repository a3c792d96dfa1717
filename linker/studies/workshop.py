"""Variants of a linker, trained by a build's own stages in a folder apart from it."""

import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from kb_store.cloning import link_or_copy
from kb_store.progress import Progress
from linker.api import Linker
from linker.arguments import File
from linker.building.indexing import build_trained
from linker.building.knowledge import Knowledge
from linker.building.manifest import Manifest
from linker.building.matchers import build_matchers
from linker.building.settings import Settings
from linker.building.stages import Stages
from linker.building.usage import Usage
from linker.methods.names import Matching
from linker.studies.corpora import Change, rewrite, sampled, with_errors
from linker.studies.noise import with_noisy_relations

_INPUT_STAGES = ("corpus", "table", "store", "entities")


@dataclass(frozen=True, slots=True)
class Variant:
    """How a linker differs from the one that is studied. Shares are in percent."""

    amount: float = 100
    annotation_noise: float = 0
    relation_noise: float = 0
    settings: Settings | None = None
    added: tuple[File, ...] = ()

    def inputs(self) -> list[object]:
        """Return it for a key, to which 25 and 25.0 must be the same."""
        return [*map(float, (self.amount, self.annotation_noise, self.relation_noise)), self.settings]


class Workshop:
    """All variants share one pool of stages, so that what two have in common is made once."""

    def __init__(self, linker: Linker, folder: Path, seed: int, progress: Progress) -> None:
        self.manifest = Manifest.read(linker.directory)
        self._linker, self._folder, self._seed, self._progress = linker, folder, seed, progress
        self.inputs = {
            stage: name
            for stage, name in self.manifest.stages.items()
            if stage.partition(":")[0] in _INPUT_STAGES
        }
        self._read: set[tuple[File, ...]] = set()
        pool = folder / "stages"
        pool.mkdir(parents=True, exist_ok=True)
        for stage in pool.iterdir():
            if stage.is_symlink():
                stage.unlink()
        # A finished stage is only ever read, so the linker can lend its own.
        for name in set(self.manifest.stages.values()):
            if not (pool / name).exists():
                (pool / name).symlink_to(linker.directory / "stages" / name)

    def corpora(self) -> list[Path]:
        return self._paths(self.inputs, "corpus")

    def trained(self, variant: Variant, method: str = "auto") -> Linker:
        """Return the variant, with what the method needs."""
        if variant.added:
            return self._with_sources(variant.added, method)
        stages, knowledge, usage = self._ingredients(variant)
        methods = (method, str(Matching())) if method == "context" else (method,)
        manifest = replace(
            self.manifest, methods=methods, settings=variant.settings or self.manifest.settings
        )
        build_trained(stages, knowledge, usage, manifest, self._progress)
        return self._opened(manifest, stages)

    def with_matcher(self, variant: Variant, matching: Matching) -> Linker:
        """Only the matcher takes the variant's settings, since it reads no other model."""
        stages, knowledge, usage = self._ingredients(variant)
        settings = variant.settings or self.manifest.settings
        manifest = replace(self.manifest, methods=(str(matching),), settings=settings)
        stages.folders = self.manifest.stages | stages.folders
        build_matchers(stages, knowledge.entities, usage.corpus, manifest, self._progress)
        return self._opened(manifest, stages)

    def with_settings(self, **changes: Any) -> Variant:
        settings = replace(self.manifest.settings, **changes)
        return Variant(settings=None if settings == self.manifest.settings else settings)

    def _opened(self, manifest: Manifest, stages: Stages) -> Linker:
        replace(manifest, stages=stages.folders).write(self._folder)
        return Linker.open(self._folder)

    def _ingredients(self, variant: Variant) -> tuple[Stages, Knowledge, Usage]:
        stages = Stages(self._folder)
        for stage, name in self.inputs.items():
            if not stage.startswith("corpus") or (variant.amount == 100 and not variant.annotation_noise):
                stages.folders[stage] = name
            elif variant.amount:
                inputs = [name, float(variant.amount), float(variant.annotation_noise), self._seed]
                stages.folder(stage, inputs, partial(self._rewrite, name, variant))
        if variant.relation_noise:
            inputs = [self.inputs["entities"], float(variant.relation_noise), self._seed]
            stages.folder("entities", inputs, partial(self._write_noisy_entities, variant.relation_noise))
        knowledge = Knowledge.load(stages.made("entities"))
        corpora, tables = (self._paths(stages.folders, kind) for kind in ("corpus", "table"))
        return stages, knowledge, Usage(knowledge.entities, corpora, tables, self._progress)

    def _paths(self, folders: dict[str, str], kind: str) -> list[Path]:
        names = (name for stage, name in folders.items() if stage.partition(":")[0] == kind)
        return [self._folder / "stages" / name for name in dict.fromkeys(names)]

    def _rewrite(self, corpus: str, variant: Variant, folder: Path) -> None:
        change: Change = sampled(variant.amount / 100, self._seed)
        if variant.annotation_noise:
            change = with_errors(variant.annotation_noise / 100, self._seed, self.trained(Variant(amount=0)))
        self._progress("Changing the corpus")
        rewrite(self._folder / "stages" / corpus, folder, change)

    def _write_noisy_entities(self, percent: float, folder: Path) -> None:
        self._progress("Changing the relations")
        knowledge = Knowledge.load(self._folder / "stages" / self.inputs["entities"])
        with_noisy_relations(knowledge, percent / 100, self._seed).save(folder)

    def _with_sources(self, sources: tuple[File, ...], method: str) -> Linker:
        def copy(folder: Path) -> None:
            shutil.copytree(
                self._linker.directory / "stages",
                folder / "stages",
                copy_function=lambda original, copy: link_or_copy(Path(original), Path(copy)),
            )
            replace(self.manifest, methods=()).write(folder)

        folder = Stages(self._folder).folder("added", [self.inputs, list(map(str, sources))], copy)
        # Given again for each method, an endpoint would be read again.
        unread = () if sources in self._read else sources
        linker = Linker.build(folder, unread, methods=method, progress=self._progress)
        self._read.add(sources)
        return linker
