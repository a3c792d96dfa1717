"""What goes into the journal, and what comes out of it."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

Outcome = Literal["stored", "unchanged", "updated", "superseded"]


@dataclass(frozen=True, slots=True)
class Version:
    """One text under one key, with its annotations as N-Triples."""

    key: str
    whole: str
    """The key of the first part, for what is stored in several. Otherwise the key itself."""
    text_digest: str
    context: str
    own_triples: bytes
    """What queries see."""
    triples: bytes
    """What an export gives back."""
    least_confidence: float | None
    """No link that awaits review has less. None if there is no such link."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"\n".join(sorted(self.triples.splitlines()))).hexdigest()


@dataclass(frozen=True, slots=True)
class Recorded:
    """A version as the journal holds it."""

    version: Version
    revision: int
    is_current: bool
    corrections: dict[int, str]
    """All that were made under its key, whatever the text was then: by number, the oldest first."""


@dataclass(frozen=True, slots=True)
class Receipt:
    """What storing did: `updated` replaced the links of the same text, `superseded` another text."""

    key: str
    outcome: Outcome


class Position(NamedTuple):
    """A state of the journal. The stamp tells apart the histories of copies that have diverged."""

    revision: int
    stamp: str


START = Position(0, "start")
