"""A file is first cut into documents, which is quick, and each is then read, perhaps by another process."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from sparql.errors import InputError


class WrongFileError(InputError):
    """The fault is not one document's, so nothing is gained by skipping it."""


class Unread(NamedTuple):
    """One document's share of a file. It can be pickled, and a fault in it spares the other shares."""

    place: str
    size: int
    """About how many bytes it has."""
    reader: Callable[..., Any]
    arguments: tuple[Any, ...]

    def read(self) -> Any:
        return self.reader(*self.arguments)

    @classmethod
    def ready(cls, place: str, size: int, outcome: object) -> Self:
        """For a share that had to be read to find its end. `outcome` may be the InputError that it gave."""
        return cls(place, size, _as_it_is, (outcome,))


def _as_it_is(outcome: object) -> object:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
