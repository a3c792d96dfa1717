"""How long work tells of itself."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: int = 0, total: int | None = None, /) -> None:
        """Hear that `step` has got to `done` of `total`. A new step ends the one before."""
        ...


def silent(step: str, done: int = 0, total: int | None = None, /) -> None:
    """The Progress that tells nobody."""
