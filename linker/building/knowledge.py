"""The stages that depend on the KB alone: its store, and its entities."""

import json
import traceback
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

from pyoxigraph import Store

from kb_store.cloning import clone_store
from kb_store.facts import read_facts
from kb_store.loading import load_source
from kb_store.profile import Profile, generic_profile_text
from kb_store.progress import Progress
from kb_store.sources import source_graph
from linker.building.entities import number_entities
from linker.building.inputs import InputFile
from linker.building.manifest import Manifest, Summary
from linker.building.stages import Stages
from linker.building.targets import find_targets
from linker.index import storage
from linker.index.entities import Entities
from sparql.errors import InputError

_FINDINGS = "findings.json"
_CLASSES_LISTED = 5


def _findings(folder: Path) -> Any:
    return json.loads((folder / _FINDINGS).read_bytes())


def build_store(
    stages: Stages, before: Manifest, sources: Sequence[InputFile], *, strict: bool, progress: Progress
) -> Path:
    """Load the sources that are new or changed into a copy of the store so far, and drop the removed."""
    loaded = {(source.name, source.digest) for source in before.sources}
    removed = {source.name for source in before.sources} - {source.name for source in sources}

    def write(folder: Path) -> None:
        skipped: dict[str, Any] = {}
        if loaded:
            earlier = before.folder(stages.directory, "store")
            clone_store(earlier / "store", folder / "store")
            skipped = {name: lines for name, lines in _findings(earlier).items() if name not in removed}
        fresh = [source for source in sources if (source.name, source.digest) not in loaded]
        try:
            skipped |= _load(folder, fresh, removed, strict, progress)
        except BaseException as error:
            # A store closes only when its last reference goes, and the tracebacks hold some.
            fault: BaseException | None = error
            while fault:
                traceback.clear_frames(fault.__traceback__)
                fault = fault.__context__
            raise
        (folder / _FINDINGS).write_text(json.dumps(skipped))

    return stages.folder("store", [(source.name, source.digest) for source in sources], write)


def refuse_skipped_lines(store: Path, sources: Sequence[InputFile]) -> None:
    """A source that an earlier build loaded is not read again, but its faults are on record."""
    skipped = _findings(store)
    for source in sources:
        count, examples = skipped[source.name]
        if count:
            raise InputError(
                f"{examples[0]}. An earlier build skipped this file's bad lines ({count:,}). "
                "Mend them, or build without --strict."
            )


def _load(
    folder: Path, sources: Sequence[InputFile], removed: set[str], strict: bool, progress: Progress
) -> dict[str, Any]:
    store, skipped = Store(folder / "store"), {}
    for name in removed:
        store.remove_graph(source_graph(name))
    for source in sources:
        lines = load_source(
            store,
            Path(source.path),
            source_graph(source.name),
            strict=strict,
            scratch=folder,
            progress=progress,
        )
        skipped[source.name] = [lines.count, lines.examples]
    # Left undone, the compaction would stall the first write of results, and copy the KB's files.
    progress("Compacting the store")
    store.flush()
    store.optimize()
    return skipped


def build_entities(
    stages: Stages, store: Path, manifest: Manifest, profile: Profile, progress: Progress
) -> tuple[Entities, Summary]:
    def write(folder: Path) -> None:
        facts = read_facts(Store.read_only(str(store / "store")), profile, progress)
        progress("Numbering entities")
        targets = find_targets(facts)
        storage.save(number_entities(facts, targets), folder)
        schema = sorted(compress(facts.nodes, targets.is_schema.tolist()))
        findings = {
            "triples": sum(facts.predicates.values()),
            "roles": {role: dict(names.most_common()) for role, names in facts.roles.items()},
            "schema_classes": len(schema),
            "schema_examples": [profile.shorten(iri) for iri in schema[:_CLASSES_LISTED]],
            "named_blank_nodes": facts.named_blank_nodes,
        }
        (folder / _FINDINGS).write_text(json.dumps(findings))

    inputs = [stages.keys("store"), generic_profile_text(), manifest.profile, manifest.labels]
    folder = stages.folder("entities", inputs, write)
    entities, skipped = storage.load(Entities, folder), _findings(store).values()
    return entities, replace(
        Summary(**_findings(folder)),
        entities=len(entities),
        names=len(entities.names),
        described=int((entities.descriptions.utf8.lengths() > 0).sum()),
        edges=len(entities.graph.values) // 2,
        hidden_nodes=len(entities.graph) - len(entities),
        skipped_lines=sum(count for count, _ in skipped),
        skipped_examples=[example for _, examples in skipped for example in examples],
    )
