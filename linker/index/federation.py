"""Which KB each entity comes from, and its IRIs in the others."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

import numpy as np

from linker.index.arrays import Ints
from linker.index.entities import Entities
from linker.index.ragged import Ragged, Strings


@dataclass(frozen=True, slots=True)
class Federation:
    kbs: Strings
    """The preferred first."""
    kb_of: Ints
    domain_of_kb: Ints
    """KBs that share entities, edges or a namespace form one domain. The preferred domain is 0."""
    twins: Ragged
    """For each entity, places in `twin_iris`."""
    twin_iris: Strings
    twin_kbs: Ints
    """For each of those, the KB that names it, or -1."""

    @classmethod
    def of_format_1(cls, entities: Entities) -> Self:
        """That format merged nothing, and knew each entity's sources: the first stands for its KB."""
        names = [unquote(graph.rpartition(":")[2]) for graph in entities.source_graphs]
        kb_of = entities.sources.values[entities.sources.offsets[:-1]]
        if "" in names:  # the source of the names that redirects gave
            last = entities.sources.values[entities.sources.offsets[1:] - 1]
            kb_of = np.where(kb_of == names.index(""), last, kb_of)
            names = [name or next(filter(None, names), "") for name in names]
        nothing = np.zeros(0, np.int32)
        return cls(
            Strings.of(names),
            kb_of,
            np.zeros(len(names), np.int32),
            Ragged(np.zeros(len(entities) + 1, np.int64), nothing),
            Strings.of([]),
            nothing,
        )

    def domains(self, entities: Ints | slice = slice(None)) -> Ints:
        return self.domain_of_kb[self.kb_of[entities]]

    def domain_count(self) -> int:
        return int(self.domain_of_kb.max()) + 1
