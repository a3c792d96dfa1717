"""The span or cell that a user means to correct."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from kb_store.versions import Recorded
from linker.documents.model import Document, Link, Mention
from linker.documents.tables.rdf_writing import cell_prefix
from linker.stored.corrections import Cell, Correction, by_cell, placed
from linker.stored.model import StoredLink, StoredText
from linker.stored.overlay import corrected_triples
from linker.stored.reading import is_table, texts_in
from sparql.errors import InputError, NotFoundError

Pair = tuple[int, int]


def likeness(link: StoredLink) -> tuple[object, ...]:
    """Links of one document that have this in common are repeats, which one look settles."""
    return link.surface, link.entity, link.annotator


@dataclass(frozen=True, slots=True)
class Place:
    key: str
    """Of the part that holds it."""
    texts: Sequence[StoredText]
    corrections: Mapping[Cell, Mapping[int, Correction]]
    """Like `texts`, those of the whole part."""
    text: StoredText
    span: Pair

    @classmethod
    def find(cls, parts: Sequence[Recorded], span: Pair | None, cell: Pair | None) -> Self:
        key = parts[0].version.whole
        if is_table(parts[0].version):
            if cell is None or span is not None:
                raise InputError(f"{key} is a table. Give a cell's row and column, and no span.")
            prefix = f"<{cell_prefix(key, *cell)}".encode()
            parts = [part for part in parts if prefix in part.version.own_triples]
        elif span is None or cell is not None:
            raise InputError(f"{key} is a text. Give a span's start and end, and no cell.")
        for part in parts:
            texts = list(texts_in(part.version, corrected_triples(part)))
            for text in texts:
                if text.cell == (cell and tuple(cell)):
                    mention = Mention(*(span or (0, len(text.text))))
                    Document(text.text, (mention,))  # refuses a span outside the text
                    corrections = by_cell(part.corrections)
                    return cls(part.version.key, texts, corrections, text, (mention.start, mention.end))
        raise NotFoundError(
            f"{key} has no linked cell at {cell}. Link its column, and store the table again."
        )

    @property
    def nil(self) -> Link:
        return Link(*self.span, self.text.text[slice(*self.span)], None, 0.0, corrected=True)

    def with_repeats(self) -> list[Self]:
        own = {likeness(link) for link in self.text.links if (link.start, link.end) == self.span}
        alike = ((text, link) for text in self.texts for link in text.links if likeness(link) in own)
        return [replace(self, text=text, span=(link.start, link.end)) for text, link in alike] or [self]

    def corrections_on(self, spans: Collection[Pair]) -> list[int]:
        links = placed(self.corrections.get(self.text.cell, {}), self.text.text)
        return [number for number, link in links.items() if (link.start, link.end) in spans]
