"""Stored documents and tables as they are read back, with the user's corrections in place."""

from dataclasses import dataclass, field
from functools import cached_property

from pyoxigraph import Triple

from linker.documents.descriptions import triples_of
from linker.documents.tables.model import Column


@dataclass(frozen=True, slots=True)
class Entry:
    """A line in the list of what is stored."""

    key: str
    revision: int
    """Grows with every change to any document, so it orders the list."""
    stamp: str
    """Another one after every change to this document, a correction included."""


@dataclass(frozen=True, slots=True)
class StoredLink:
    start: int
    end: int
    surface: str
    entity: str | None
    confidence: float
    """1 for a correction, and for a link that came with the document. For NIL, that of the best candidate."""
    annotator: str | None
    """The IRI of the method or of the user; None for a link that came with the document."""
    corrected: bool


@dataclass(frozen=True, slots=True)
class StoredText:
    """A document's text, or one cell of a table."""

    context: str
    text: str
    links: tuple[StoredLink, ...]
    cell: tuple[int, int] | None = None
    """Row and column."""


@dataclass(frozen=True)
class StoredDocument:
    key: str
    texts: tuple[StoredText, ...]
    table_name: str | None
    """None unless it is a table."""
    columns: tuple[Column, ...]
    parts: tuple[bytes, ...] = field(repr=False)
    """`triples` as N-Triples."""

    @cached_property
    def triples(self) -> tuple[Triple, ...]:
        """The NIF that queries see."""
        return tuple(triple for part in self.parts for triple in triples_of(part))


@dataclass(frozen=True, slots=True)
class Doubt:
    """A stored link that awaits review."""

    key: str
    text: StoredText
    link: StoredLink
    times: int
    """How often the document has this name with this link. The queue holds the least certain of them."""
