"""A query's properties, read in the KB's terms."""

import re
from dataclasses import dataclass

from pyoxigraph import NamedNode

from linker.browsing import KnowledgeBase
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME, NIL
from linker.index.words import key_of
from linker.methods.tables.values import looks_like_a_name
from linker.reconciliation.literals import plain_form
from linker.reconciliation.messages import Property, Reference, Value
from linker.reconciliation.schema import Schema

_SENSES_OF_A_NAME = 100
_LONGEST_PID = 1000
_BETWEEN_NAMES = re.compile(r"[,;|()]")


@dataclass(frozen=True, slots=True)
class Clue:
    """A property. One value that agrees is enough."""

    predicates: tuple[NamedNode, ...]
    """Empty if the KB does not know the property."""
    texts: tuple[str, ...]
    """Each value as text; a reference both by its id and by its name."""
    forms: frozenset[object]
    """The plain forms of the texts."""
    entities: frozenset[int]
    """All that the values may stand for."""


class Clues:
    def __init__(self, index: Index, kb: KnowledgeBase, schema: Schema) -> None:
        self._index, self._kb, self._schema = index, kb, schema

    def of(self, given: Property) -> Clue:
        readings, entities = zip(*map(self._read, given.values), strict=True)
        texts = tuple(text for some in readings for text in some)
        forms = frozenset(map(plain_form, texts)) - {None}
        return Clue(
            self._schema.predicates(given.pid[:_LONGEST_PID]), texts, forms, frozenset().union(*entities)
        )

    def _read(self, value: Value) -> tuple[list[str], set[int]]:
        if not isinstance(value, Reference):
            text = str(value).lower() if isinstance(value, bool) else str(value).strip()
            entity = self._kb.identified(text)
            return [text], self._named(text) if entity is None else {entity}
        if (entity := self._kb.identified(value.id)) is not None:
            return [value.id, self._index.entities.labels[entity]], {entity}
        # The column was reconciled with another service, and only its names mean anything here.
        return [value.id, *filter(None, [value.name])], self._named(value.name or "")

    def _named(self, text: str) -> set[int]:
        """Return the entities that the text names, or else those that its parts do."""
        if not looks_like_a_name(text):
            return set()
        return self._senses(text) or set().union(*map(self._senses, _BETWEEN_NAMES.split(text)))

    def _senses(self, name: str) -> set[int]:
        key = key_of(name[:LONGEST_NAME])
        known = (names for names in self._index.lexicons if key in names.keys and not key[0].isdigit())
        senses = (names.senses[names.keys[key]][:_SENSES_OF_A_NAME].tolist() for names in known)
        return set().union(*senses) - {NIL}
