"""Texts that belong to entities, with how often a source states each."""

from collections.abc import Iterator
from dataclasses import dataclass

from linker.index.arrays import Floats, Ints
from linker.index.lexicon import Kind
from linker.index.ragged import Strings


@dataclass(frozen=True, slots=True)
class Phrases:
    texts: Strings
    entities: Ints
    counts: Floats

    def as_names(self) -> Iterator[tuple[str, int, int, float]]:
        for text, entity, count in zip(self.texts, self.entities.tolist(), self.counts.tolist(), strict=True):
            yield text, entity, Kind.ALIAS, count
