"""The one file that says what a linker is. Replacing it is the moment that a build takes effect."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from kb_store.landing import written_whole
from linker.building.checksums import sync
from linker.building.inputs import InputFile
from linker.building.settings import Settings
from sparql.errors import InputError, StorageError

FORMAT = 4
"""Format 1 lacks federation's fields, 2 those of corrections, and 3 the stage of anchor names. All open."""
MANIFEST = "manifest.json"


@dataclass(frozen=True, slots=True)
class Summary:
    """What a build found."""

    inputs: dict[str, dict[str, str]] = field(default_factory=dict)
    """For sources, corpora and name_tables, each name with: added, replaced, kept or removed."""
    optional: list[str] = field(default_factory=list)
    """The sources that only add to the entities of others."""
    passed_over: list[str] = field(default_factory=list)
    """Files of the folders given that might have been sources, and were not read."""
    profiles: dict[str, list[str]] = field(default_factory=dict)
    """For each source, those laid over the generic profile."""
    triples: int = 0
    entities: int = 0
    kbs: dict[str, int] = field(default_factory=dict)
    """The entities answered under each KB's IRIs, the preferred KB first."""
    merged: int = 0
    """Entities that were merged into a twin."""
    other_entities: int = 0
    """No link targets, because only optional sources have them, or they are no named entities."""
    names: int = 0
    anchors: int = 0
    described: int = 0
    edges: int = 0
    hidden_nodes: int = 0
    schema_classes: int = 0
    """Classes that have a name, but are types rather than entities."""
    schema_examples: list[str] = field(default_factory=list)
    named_blank_nodes: int = 0
    """Nodes that have a name, but no IRI to link to."""
    roles: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each role, the predicates that played it, with their rows."""
    skipped_lines: int = 0
    skipped_examples: list[str] = field(default_factory=list)
    listed_names: int = 0
    documents: int = 0
    annotations: int = 0
    corrections: int = 0
    """Those that it learned from."""
    corrections_digest: str = ""
    unknown_iris: int = 0
    """Annotations and listed names whose entity the KB lacks."""
    unknown_examples: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Manifest:
    sources: tuple[InputFile, ...] = ()
    corpora: tuple[InputFile, ...] = ()
    name_tables: tuple[InputFile, ...] = ()
    implied: tuple[InputFile, ...] = ()
    """Sources made from the corpora."""
    methods: tuple[str, ...] = ()
    """What else to train for: methods by name, and matchers as `Matching` writes them."""
    labels: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    vocabularies: tuple[str, ...] = ()
    preferred: tuple[str, ...] = ()
    named_entities: bool = False
    profile: str = ""
    """The user's own TOML."""
    settings: Settings = field(default_factory=Settings)
    stages: dict[str, str] = field(default_factory=dict)
    """Each stage's folder under `stages`."""
    summary: Summary = field(default_factory=Summary)

    @classmethod
    def read(cls, directory: Path) -> Self:
        path = directory / MANIFEST
        if not path.is_file():
            if any(directory.glob("stages/store-*")):
                raise _lost(directory, "missing")
            raise InputError(
                f"There is no linker at {directory}. Make one with: doser build {directory} SOURCE"
            )
        try:
            stored = json.loads(path.read_bytes())
            if (found := int(stored.pop("format"))) > FORMAT:
                raise StorageError(
                    f"{directory} has format {found}, and this DoSeR reads up to {FORMAT}. Upgrade DoSeR."
                )
            for files in ("sources", "corpora", "name_tables", "implied"):
                stored[files] = [InputFile(**_with_tuples(file)) for file in stored.get(files, ())]
            stored |= {"settings": Settings(**stored["settings"]), "summary": Summary(**stored["summary"])}
            manifest = cls(**_with_tuples(stored))
            kinds = {stage.partition(":")[0] for stage in manifest.stages} | {"adapted", "walk_vectors"}
            if (
                "entities" not in kinds
                or {name.partition("-")[0] for name in manifest.stages.values()} - kinds
            ):
                raise ValueError("its stages do not fit their folders")
        except (ValueError, KeyError, TypeError, AttributeError, InputError) as error:
            raise _lost(directory, f"damaged ({error})") from error
        return manifest

    def write(self, directory: Path) -> None:
        with written_whole(directory / MANIFEST) as file:
            file.write(json.dumps({"format": FORMAT} | asdict(self), indent=1).encode())
        sync(directory)  # before the stages that the old one names are deleted

    def loaded(self) -> tuple[InputFile, ...]:
        """Return what the store holds, a graph for each."""
        return self.sources + self.implied

    def is_corpus_alone(self) -> bool:
        """Where no source is core, the corpora define the targets (thesis 8.2.2)."""
        return all(source.optional for source in self.sources)

    def folder(self, directory: Path, stage: str) -> Path:
        return directory / "stages" / self.stages[stage]


def _lost(directory: Path, fault: str) -> StorageError:
    return StorageError(
        f"{directory / MANIFEST} is {fault}. Restore a backup: doser restore BACKUP {directory} "
        "--keep-results. Without one, delete what is left of that file, and build with all of the inputs "
        f"and options: doser build {directory} SOURCE... The stored results are kept."
    )


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
