"""What is known of each entity, by its number."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np
from marisa_trie import Trie

from kb_store.identifiers import is_iri, spellings
from linker.index.arrays import Floats, Ints, group_max
from linker.index.endings import Endings, minted_iri
from linker.index.ragged import Ragged, Strings


@dataclass(frozen=True)
class Entities:
    iris: Trie
    """An entity's number is its IRI's id here."""
    labels: Strings
    descriptions: Strings
    names: Strings
    named: Ragged
    """The Kind of each of an entity's names. A value's place is the name's place in `names`."""
    languages: Strings
    """The tags of the names, the most used first; the empty string stands for no tag."""
    classes: Strings
    types: Ragged
    superclasses: Ragged
    source_graphs: Strings
    sources: Ragged
    """The graphs that name each entity."""
    twins: Trie
    """Other spellings of an entity's IRI: unescaped, redirected, or stated to be the same."""
    twin_entities: Ints
    popularity: Floats
    """As the KB states it, or -1."""
    in_degree: Ints
    graph: Ragged
    """Undirected. Hidden nodes are numbered after the entities. Well-connected neighbours come first."""

    def __len__(self) -> int:
        return len(self.labels)

    def iri(self, entity: int) -> str:
        return str(self.iris.restore_key(entity))

    def number(self, iri: str) -> int | None:
        """Return the entity that an IRI, a CURIE or a bare id stands for, if the KB has it."""
        iri = iri.encode(errors="replace").decode()
        if (entity := self._spelt(iri)) is not None:
            return entity
        for spelling in spellings(iri):
            if (entity := self._spelt(spelling)) is not None:
                return entity
        if (entity := self._spelt(minted_iri(iri))) is not None:
            return entity
        return None if is_iri(iri) else self._endings.only_entity(iri)

    @cached_property
    def _endings(self) -> Endings:
        return Endings(self.iris)

    def _spelt(self, iri: str) -> int | None:
        if (entity := self.iris.get(iri)) is not None or (entity := self.iris.get(unquote(iri))) is not None:
            return int(entity)
        twin = self.twins.get(unquote(iri))
        return None if twin is None else int(self.twin_entities[twin])

    def prior(self, entities: Ints) -> Floats:
        """Return the thesis's entity prior (6.3.1), unnormalised, with any stated popularity added."""
        prior: Floats = self.popularity[entities].clip(min=0) + self.graph.lengths(entities) + 1.0
        return prior

    def prominence(self, domains: Ints) -> Floats:
        """Return every entity's log prior, scaled from 0 to 1 within its domain."""
        logs = np.log(self.prior(np.arange(len(self))))
        scaled: Floats = (logs / group_max(domains, logs, domains.max() + 1, floor=1)[domains]).astype(
            np.float32
        )
        return scaled
