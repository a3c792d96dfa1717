"""What a study consists of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from linker.studies.answers import Table
from linker.studies.examining import Marks
from linker.studies.results import Level

NO_CORPUS = "The linker has no corpus. Give it one with: doser build DIR --corpus FILE"


class LackError(Exception):
    """The linker lacks what one figure needs. The study goes on, and says so."""


@dataclass(frozen=True, slots=True)
class Probe:
    """One figure to measure."""

    series: str
    level: Level
    inputs: object
    """All that decides the figure, beside the linker and the gold."""
    measure: Callable[[], Marks]


@dataclass(frozen=True, slots=True)
class Design:
    title: str
    axis: str
    probes: Sequence[Probe]
    answer: Callable[[Table], Iterable[str]]
    reference: Level | None = None
    """The level from which changes are reckoned."""
    lack: str = ""
    """Why the linker cannot be studied in this way, and how to mend that."""
