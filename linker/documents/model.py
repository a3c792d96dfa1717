"""What goes into the linker and what comes out. Offsets are code points, and `end` is exclusive."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from linker.documents.nif_origin import NifOrigin, Node
from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that names something."""

    start: int
    end: int
    candidates: tuple[str, ...] | None = None
    """The IRIs to choose among, if the caller gives any."""
    entities: tuple[str, ...] | None = None
    """The annotation: any of these IRIs is right, and none at all is NIL."""
    settled: bool = False
    """Whether the annotation is a link that the caller wants kept, rather than gold."""
    json_object: Mapping[str, object] | None = field(default=None, compare=False, repr=False)
    """The mention as the caller wrote it, if it came as JSON."""
    nif_node: Node | None = field(default=None, compare=False, repr=False)
    """The caller's node for the mention, if it came as NIF."""

    def __post_init__(self) -> None:
        try:  # numpy's integers become Python's, which JSON can write
            object.__setattr__(self, "start", operator.index(self.start))
            object.__setattr__(self, "end", operator.index(self.end))
        except TypeError:
            raise InputError(f"The span {self.start!r}..{self.end!r} is invalid. Use integers.") from None
        if not 0 <= self.start < self.end:
            raise InputError(f"The span {self.start}..{self.end} is invalid. Use 0 <= start < end.")


@dataclass(frozen=True, slots=True)
class Document:
    """A text, with the mentions to link; when `mentions` is None, the linker finds them."""

    text: str
    mentions: tuple[Mention, ...] | None = None
    id: str | None = None
    iri_prefix: str | None = field(default=None, repr=False)
    """What the IRIs of the text and its spans start with in NIF; by default, made from `id`."""
    iri_scheme: str = field(default="RFC5147String", repr=False)
    """The NIF URI scheme that ends those IRIs."""
    json_object: Mapping[str, object] | None = field(default=None, compare=False, repr=False)
    """The document as the caller wrote it, if it came as JSON."""
    nif: NifOrigin | None = field(default=None, compare=False, repr=False)
    """The caller's triples, if it came as NIF."""
    file_key: str | None = field(default=None, compare=False, repr=False)
    """What it is stored under, if it was read from a file that may be edited."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(f"A document's text cannot be of type {type(self.text).__name__}. Give a str.")
        try:
            self.text.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"The text has a lone surrogate, U+{ord(self.text[error.start]):04X}, at offset "
                f"{error.start}. It is half of a character: complete it, or replace it with U+FFFD."
            ) from None
        for mention in self.mentions or ():
            if mention.end > len(self.text):
                raise InputError(
                    f"The span {mention.start}..{mention.end} ends outside the text, which has "
                    f"{len(self.text)} code points. Count code points, not bytes or UTF-16 units."
                )


@dataclass(frozen=True, slots=True)
class Candidate:
    """An entity that was weighed for a mention."""

    entity: str
    label: str
    confidence: float
    evidence: Mapping[str, float] = field(default_factory=dict)
    """How much each kind of evidence spoke for (positive) or against this entity."""


@dataclass(frozen=True, slots=True)
class Link:
    """The answer for one mention. `entity` is None for NIL."""

    start: int
    end: int
    surface: str
    entity: str | None
    confidence: float
    """The confidence in the best candidate, which the threshold acts on; 0 without a candidate."""
    label: str | None = None
    types: tuple[str, ...] = ()
    ranking: tuple[Candidate, ...] | None = None
    """On request, the best candidate and its rivals, likeliest first."""
    source: str | None = None
    """The KB that the entity's IRI is from, as the build's summary names it."""
    twins: tuple[str, ...] = ()
    """The entity's IRIs in other KBs."""
    corrected: bool = False
    """Whether this is the user's correction of a stored link."""


@dataclass(frozen=True, slots=True)
class LinkedDocument:
    """A document and its links: one for each given mention, in order, or for each found one."""

    document: Document
    links: tuple[Link, ...]
    method: str

    def __iter__(self) -> Iterator[Link]:
        return iter(self.links)

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, position: int) -> Link:
        return self.links[position]
