"""The span or cell that a user means to correct."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from kb_store.versions import Recorded
from linker.documents.model import Document, Link, Mention
from linker.documents.tables.rdf_writing import cell_prefix
from linker.stored.corrections import by_cell, placed
from linker.stored.model import StoredText
from linker.stored.overlay import corrected_triples
from linker.stored.reading import is_table, texts_in
from sparql.errors import InputError, NotFoundError


@dataclass(frozen=True, slots=True)
class Place:
    part: Recorded
    text: StoredText
    link: Link
    """A NIL link over it."""

    @classmethod
    def find(
        cls, parts: Sequence[Recorded], span: tuple[int, int] | None, cell: tuple[int, int] | None
    ) -> Self:
        key = parts[0].version.whole
        if is_table(parts[0].version):
            if cell is None or span is not None:
                raise InputError(f"{key} is a table. Give a cell's row and column, and no span.")
            prefix = f"<{cell_prefix(key, *cell)}".encode()
            parts = [part for part in parts if prefix in part.version.own_triples]
        elif span is None or cell is not None:
            raise InputError(f"{key} is a text. Give a span's start and end, and no cell.")
        for part in parts:
            for text in texts_in(part.version, corrected_triples(part)):
                if text.cell == (cell and tuple(cell)):
                    mention = Mention(*(span or (0, len(text.text))))
                    Document(text.text, (mention,))  # refuses a span outside the text
                    surface = text.text[mention.start : mention.end]
                    return cls(part, text, Link(mention.start, mention.end, surface, None, 0.0))
        raise NotFoundError(
            f"{key} has no linked cell at {cell}. Link its column, and store the table again."
        )

    @property
    def key(self) -> str:
        return self.part.version.key

    def corrections_on(self, spans: Collection[tuple[int, int]]) -> list[int]:
        links = placed(by_cell(self.part.corrections).get(self.text.cell, {}), self.text.text)
        return [number for number, link in links.items() if (link.start, link.end) in spans]
