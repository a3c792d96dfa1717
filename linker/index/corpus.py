"""Annotated documents, with their IRIs resolved to entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linker.documents.model import Document
from linker.index.entities import Entities
from linker.index.lexicon import NIL, Kind


class Annotation(NamedTuple):
    start: int
    end: int
    entities: tuple[int, ...]
    """Any is right. None at all means that the KB lacks what the span names."""


@dataclass(frozen=True, slots=True)
class Annotated:
    text: str
    annotations: tuple[Annotation, ...]

    def entity_sequence(self) -> list[int]:
        """Return the document with all but its entities removed: the thesis's algorithm 2."""
        return [entity for annotation in self.annotations for entity in annotation.entities]


def resolve(document: Document, entities: Entities) -> Annotated:
    annotations = []
    for mention in document.mentions or ():
        if mention.entities is not None:
            numbers = dict.fromkeys(map(entities.number, mention.entities))
            annotations.append(
                Annotation(mention.start, mention.end, tuple(n for n in numbers if n is not None))
            )
    return Annotated(document.text, tuple(sorted(annotations)))


def annotated_names(corpus: Sequence[Annotated]) -> Iterator[tuple[str, int, int, float]]:
    """Yield a lexicon entry for each annotation."""
    for document in corpus:
        for start, end, entities in document.annotations:
            yield from name_entries(document.text[start:end], entities)


def name_entries(name: str, entities: Sequence[int], uses: int = 1) -> Iterator[tuple[str, int, int, float]]:
    """Yield lexicon entries that share out the uses of a name among its entities."""
    for entity in entities or (NIL,):
        yield name, entity, Kind.ALIAS, uses / max(len(entities), 1)
