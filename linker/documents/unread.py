"""A file is first cut into documents, which is quick, and each is then read, perhaps by another process."""

import io
from collections.abc import Callable, Iterable
from typing import Any, BinaryIO, NamedTuple, Self, cast

from sparql.errors import InputError, TooLargeError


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


def read_up_to(file: BinaryIO, limit: int, place: str, mend: str) -> bytes:
    """For what has to be held whole. A small archive can unpack to any size."""
    whole = io.BytesIO()
    while chunk := file.read(1 << 16):
        if whole.tell() + len(chunk) > limit:
            raise TooLargeError(f"{place}: unpacked, it is over the limit of {limit >> 20:,} MB. {mend}.")
        whole.write(chunk)
    return whole.getvalue()


def without_faults[Read](outcomes: Iterable[Read | InputError]) -> list[Read]:
    """Raise the first fault, if there is one."""
    return cast(list[Read], list(map(_as_it_is, outcomes)))


def _as_it_is(outcome: object) -> object:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
