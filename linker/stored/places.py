"""The span or cell that a user means to correct."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from kb_store.versions import Recorded
from linker.documents.model import Document, Link, Mention
from linker.documents.naming import digest
from linker.stored.corrections import Cell, Correction, Pair, by_cell, displaced, in_force, latest, placed
from linker.stored.model import StoredLink, StoredText
from linker.stored.overlay import with_corrections
from linker.stored.reading import cells_reading, is_table, lines_of_cell, texts_in
from sparql.errors import InputError, NotFoundError


def likeness(link: StoredLink) -> tuple[object, ...]:
    """Links of one document that have this in common are repeats, which one look settles."""
    return link.surface, link.entity, link.annotator


@dataclass(frozen=True, slots=True)
class Place:
    part: Recorded
    corrections: Mapping[Cell, Mapping[int, Correction]]
    """Those of the whole part."""
    text: StoredText
    spans: Collection[Pair]
    """The one that the user gave, or its repeats in this text."""

    @classmethod
    def find(cls, parts: Iterable[Recorded], span: Pair | None, cell: Pair | None) -> Self:
        """A table's parts are read only as far as the one that has the cell."""
        key, cell = "", cell and (cell[0], cell[1])
        for part in parts:
            key, data = part.version.whole, part.version.own_triples
            if is_table(part.version):
                if cell is None or span is not None:
                    raise InputError(f"{key} is a table. Give a cell's row and column, and no span.")
                data = data[lines_of_cell(data, cell)]
            elif span is None or cell is not None:
                raise InputError(f"{key} is a text. Give a span's start and end, and no cell.")
            corrections = by_cell(part.corrections) if data else {}
            for text in texts_in(part.version, with_corrections(data, corrections.get(cell, {}))):
                mention = Mention(*(span or (0, len(text.text))))
                Document(text.text, (mention,))  # refuses a span outside the text
                return cls(part, corrections, text, [(mention.start, mention.end)])
        raise NotFoundError(
            f"{key} has no linked cell at {cell}. Link its column, and store the table again."
        )

    @staticmethod
    def unrecorded_corrections(part: Recorded) -> list[Correction]:
        made = by_cell(part.corrections).get(None, {})
        return [
            Correction.of(
                Link(link.start, link.end, link.surface, link.entity, link.confidence, corrected=True),
                text,
                part.version.text_digest,
                None,
            )
            for text in texts_in(part.version, part.version.own_triples)
            for recorded in [latest(placed(made, text.text).values())]
            for link in text.links
            if link.corrected and (link.start, link.end) not in recorded
        ]

    @property
    def nil(self) -> Link:
        start, end = min(self.spans)
        return Link(start, end, self.text.text[start:end], None, 0.0, corrected=True)

    def repeats_in(self, part: Recorded) -> list[Self]:
        """Return the places that have this name with this link, in one part of the same document."""
        own = {likeness(link) for link in self.text.links if (link.start, link.end) in self.spans}
        corrections = by_cell(part.corrections)
        texts = [self.text]
        if self.text.cell:
            cells = cells_reading(part.version.own_triples, self.text.text)
            alike = b"".join(with_corrections(lines, corrections.get(cell, {})) for cell, lines in cells)
            texts = list(texts_in(part.version, alike))
        return [
            type(self)(part, corrections, text, spans)
            for text in texts
            if (spans := sorted({(link.start, link.end) for link in text.links if likeness(link) in own}))
        ]

    def corrections_to(self, link: Link) -> list[Correction]:
        if not in_force([link], {(old.start, old.end) for old in self.text.links}):
            raise InputError(f"{link.surface!r} is only a part of a mention. Mark the whole of that one NIL.")
        text_digest = digest(self.text.text.encode())
        links = (replace(link, start=start, end=end) for start, end in self.spans)
        answers = {(old.start, old.end): old.entity for old in self.text.links}
        earlier = self.corrections.get(self.text.cell, {})
        answers |= {
            (old.start, old.end): earlier[n].rejected for n, old in placed(earlier, self.text.text).items()
        }
        return [
            Correction.of(each, self.text, text_digest, answers.get((each.start, each.end))) for each in links
        ]

    def stranded_corrections(self) -> list[int]:
        """Return those of this name that were made in another text of the document, and did not follow."""
        made = self.corrections.get(self.text.cell, {})
        followed = placed(made, self.text.text)
        return [n for n, each in made.items() if n not in followed and each.link.surface == self.nil.surface]

    def displaced_corrections(self) -> list[int]:
        return self.corrections_on(displaced(self.spans, {(old.start, old.end) for old in self.text.links}))

    def corrections_on(self, spans: Iterable[Pair]) -> list[int]:
        links, wanted = placed(self.corrections.get(self.text.cell, {}), self.text.text), set(spans)
        return [number for number, link in links.items() if (link.start, link.end) in wanted]
