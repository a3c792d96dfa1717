"""What every method takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from linker.candidates.passages import Passage
from linker.index.arrays import Bools


@dataclass(frozen=True, slots=True)
class Request:
    allowed: Bools | None = None
    """Which entities may be answers; None for all."""
    explain: bool = False


class Ranking(NamedTuple):
    """A form's candidates, likeliest first, in an order that is stable on a tie."""

    entities: Sequence[int]
    confidences: Sequence[float]
    abstains: bool = False
    """The method's own verdict, which holds unless the caller sets a threshold."""
    evidence: Sequence[dict[str, float]] = ()
    """For each candidate, when the request asks for it."""


class Method(Protocol):
    most_forms: int
    """How many forms one passage may hold."""

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        """Return a ranking for each form of each passage, in order."""
        ...
