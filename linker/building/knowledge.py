"""The second stage: from the store to numbered entities."""

import json
from dataclasses import dataclass, fields, replace
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
from pyoxigraph import Store

from kb_store.layers import Layers, shipped_texts
from kb_store.progress import Progress
from linker.building.domains import federation_of
from linker.building.entities import number_entities, phrases_of, relations_of
from linker.building.manifest import Manifest, Summary
from linker.building.nodes import Nodes
from linker.building.phrases import Phrases
from linker.building.stages import Stages
from linker.building.store import anchor_repeats, skipped_lines
from linker.index import storage
from linker.index.entities import Entities
from linker.index.federation import Federation
from linker.index.relations import Relations

_FINDINGS = "findings.json"
_CLASSES_LISTED = 5
_FILE_NAMES = {
    "entities": "index",
    "federation": "federation",
    "relations": "relations",
    "anchors": "anchor",
    "qualifiers": "qualifier",
}

_LAYOUT = 2
"""Changes when the same store gives another stage of entities."""


@dataclass(frozen=True, slots=True)
class Knowledge:
    entities: Entities
    federation: Federation
    relations: Relations
    anchors: Phrases
    qualifiers: Phrases

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*(storage.load(part.type, folder, _FILE_NAMES[part.name]) for part in fields(cls)))  # type: ignore[arg-type]

    def save(self, folder: Path) -> None:
        for part, name in _FILE_NAMES.items():
            storage.save(getattr(self, part), folder, name)


def build_entities(
    stages: Stages, store: Path, manifest: Manifest, layers: Layers, progress: Progress
) -> tuple[Knowledge, Summary]:
    def write(folder: Path) -> None:
        nodes = Nodes.of(Store.read_only(str(store / "store")), manifest, layers, progress)
        progress("Numbering entities")
        entities, entity_of = number_entities(nodes)
        federation = federation_of(nodes, entities, entity_of)
        repeats = anchor_repeats(store, nodes.survey.sources)
        phrases = (phrases_of(role, nodes, entity_of, repeats) for role in ("anchor", "qualifier"))
        Knowledge(entities, federation, relations_of(nodes, entity_of), *phrases).save(folder)
        (folder / _FINDINGS).write_text(json.dumps(_findings(nodes, federation, layers)))

    inputs = [
        _LAYOUT,
        stages.keys("store"),
        [source.optional for source in manifest.loaded()],
        [*shipped_texts(), manifest.profile],
        [manifest.labels, manifest.languages, manifest.preferred, manifest.named_entities],
    ]
    folder = stages.folder("entities", inputs, write)
    knowledge, skipped = Knowledge.load(folder), skipped_lines(store).values()
    entities = knowledge.entities
    return knowledge, replace(
        Summary(**json.loads((folder / _FINDINGS).read_bytes())),
        entities=len(entities),
        names=len(entities.names),
        anchors=len(knowledge.anchors.texts),
        described=int((entities.descriptions.utf8.lengths() > 0).sum()),
        edges=len(entities.graph.values) // 2,
        hidden_nodes=len(entities.graph) - len(entities),
        skipped_lines=sum(count for count, _ in skipped),
        skipped_examples=[example for _, examples in skipped for example in examples],
    )


def _findings(nodes: Nodes, federation: Federation, layers: Layers) -> dict[str, Any]:
    facts = nodes.facts
    schema = sorted(compress(facts.iris, nodes.is_schema.tolist()))
    sizes = np.bincount(federation.kb_of, minlength=len(federation.kbs)).tolist()
    is_target = nodes.is_entity[nodes.leaders]
    return {
        "triples": nodes.survey.predicates.total(),
        "profiles": nodes.survey.profile_names,
        "kbs": dict(zip(federation.kbs, sizes, strict=True)),
        "merged": int((federation.twin_kbs >= 0).sum()),
        "other_entities": int((nodes.is_named & ~is_target).sum()),
        "roles": {role: dict(names.most_common()) for role, names in facts.origins.items()},
        "schema_classes": len(schema),
        "schema_examples": [layers.shorten(iri) for iri in schema[:_CLASSES_LISTED]],
        "named_blank_nodes": facts.named_blank_nodes,
    }
