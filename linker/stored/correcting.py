"""Making a correction, and undoing one."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from kb_store.journal import Journal
from linker.documents.model import Link
from linker.stored.corrections import Pair
from linker.stored.documents import parts_of
from linker.stored.places import Place
from sparql.errors import InputError, NotFoundError

Resolve = Callable[[Link], Link | None]
"""Adds what the KB knows of a link's entity, or returns None if the KB lacks it."""


@dataclass(frozen=True, slots=True)
class Amendment:
    journal: Journal
    key: str
    span: Pair | None
    cell: Pair | None
    repeats: bool

    def make(self, entity: str | None, surface: str | None, resolve: Resolve) -> None:
        place, key, at = self._place(), self.key, self.span or self.cell
        nil = place.nil
        if surface not in (None, nil.surface):
            raise InputError(f"{key} has changed: {surface!r} is not at {at}. Read it again.")
        if not any(map(str.isalnum, nil.surface)) and entity is not None:
            raise InputError(f"{key} has no word at {at}, only {nil.surface!r}. Give a name's span.")
        link = nil if entity is None else resolve(replace(nil, entity=entity, confidence=1.0))
        if link is None:
            raise InputError(f"The KB has no entity {entity!r}. Give the IRI of one that it has, or NIL.")
        changes = []
        for part_key, places in self._by_part(place):
            withdrawn = [number for each in places for number in each.displaced_corrections()]
            made = [correction.to_json() for each in places for correction in each.corrections_to(link)]
            changes.append((part_key, withdrawn, made))
        self.journal.amend(changes)

    def undo(self) -> None:
        place = self._place()
        withdrawn = {
            part_key: [number for each in places for number in each.corrections_on(each.spans)]
            for part_key, places in self._by_part(place)
        }
        if not any(withdrawn.values()):
            withdrawn = {place.part.version.key: place.stranded_corrections()}
        if not any(withdrawn.values()):
            raise NotFoundError(
                f"{self.key} has no correction at {self.span or self.cell}, so there is none to undo."
            )
        self.journal.amend([(part_key, numbers, []) for part_key, numbers in withdrawn.items() if numbers])

    def _by_part(self, place: Place) -> Iterator[tuple[str, list[Place]]]:
        """Yield the key of each part that is to change, with its places. One part at a time is in memory."""
        if not self.repeats:
            yield place.part.version.key, [place]
        elif place.text.cell is None:
            yield place.part.version.key, place.repeats_in(place.part) or [place]
        else:
            for part in parts_of(self.journal, self.key):
                if places := place.repeats_in(part):
                    yield part.version.key, places

    def _place(self) -> Place:
        with closing(parts_of(self.journal, self.key)) as parts:
            return Place.find(parts, self.span, self.cell)
