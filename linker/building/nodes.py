"""From a store to nodes whose part is settled: read, name, redirect, merge, choose the targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pyoxigraph import Store

from kb_store.compression import plain_suffix
from kb_store.facts import Facts, read_facts
from kb_store.identifiers import OWN_IDS
from kb_store.layers import Layers
from kb_store.progress import Progress
from kb_store.survey import Survey
from linker.building.implied import LINKS_SUFFIX
from linker.building.inputs import InputFile
from linker.building.manifest import Manifest
from linker.building.merging import merged, representatives
from linker.building.origins import Origins
from linker.building.readable import with_names_from_iris
from linker.building.redirects import without_redirects
from linker.building.respelling import in_one_spelling
from linker.building.targets import named_nodes, without_common_things
from linker.index.arrays import Bools, Ints
from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Nodes:
    """Arrays are by node number."""

    survey: Survey
    facts: Facts
    origins: Origins
    is_named: Bools
    """Whether the node would be an entity, were it alone and from a core source."""
    is_schema: Bools
    """The classes that have a name, and yet are only types."""
    is_entity: Bools
    ends: Ints
    """Where its redirects end."""
    leaders: Ints
    """The node that it is merged into, or itself."""

    @classmethod
    def of(cls, store: Store, manifest: Manifest, layers: Layers, progress: Progress) -> Self:
        progress("Choosing profiles")
        sources = manifest.loaded()
        survey = Survey.of(store, [source.name for source in sources], layers)
        optional = [source.name for source in sources if source.optional]
        profiles = survey.in_use.profiles
        facts, usual = in_one_spelling(read_facts(store, survey, optional, manifest.languages, progress))
        facts = with_names_from_iris(facts, profiles)
        progress("Following redirects and merging twins")
        stated, (facts, ends) = facts, without_redirects(facts)
        is_named, is_schema = named_nodes(facts, survey.predicates)
        kbs = [source.name for source in manifest.sources]
        kbs += [source.name.removesuffix(LINKS_SUFFIX) for source in manifest.implied]
        origins = Origins.of(stated, facts, kbs, np.array([s.optional for s in sources]), profiles)
        origins = origins.preferring(manifest.preferred)
        _refuse_shared_ids(facts, origins, sources)
        is_implied = np.zeros(len(is_named), bool)
        is_implied[origins.sources.owners()[origins.sources.values >= len(manifest.sources)]] = True
        leaders = representatives(facts, origins, is_named, is_implied)
        facts = merged(facts, leaders)
        is_entity = np.zeros(len(is_named), bool)
        is_entity[leaders[is_named]] = True
        is_entity &= origins.is_core
        if not is_entity.any():
            raise InputError(
                "There is nothing to link to: only optional sources hold entities. "
                "Give one of them again as a SOURCE, without --optional."
            )
        if manifest.named_entities:
            is_entity = without_common_things(facts, is_entity, profiles)
        return cls(survey, facts, origins, is_named, is_schema, is_entity, ends[usual], leaders)


def _refuse_shared_ids(facts: Facts, origins: Origins, sources: Sequence[InputFile]) -> None:
    """A vocabulary's own ids get IRIs from its file's stem, which two files may share."""
    is_table = np.array([plain_suffix(Path(s.path)) in (".csv", ".tsv", ".txt", ".xlsx") for s in sources])
    tables = np.bincount(origins.sources.owners()[is_table[origins.sources.values]])
    for node in (tables > 1).nonzero()[0].tolist():
        if facts.iris[node].startswith(OWN_IDS):
            first, second, *_ = (sources[n] for n in origins.sources[node].tolist() if is_table[n])
            raise InputError(
                f"{first.path} and {second.path} would both define {facts.iris[node]}. If they are two "
                f"vocabularies, rename one file. If the second is a new version, add --remove {first.name}."
            )
