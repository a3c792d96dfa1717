"""What every context matcher takes and gives."""

from collections.abc import Sequence
from typing import Protocol

from linker.index.arrays import Floats, Ints


class ContextMatcher(Protocol):
    def scores(self, contexts: Sequence[list[str]], owners: Ints, entities: Ints) -> Floats:
        """Return how well each entity fits the context that the ascending `owners` give it.

        More is better, and 0 or less is no fit. NaN stands where the matcher has nothing to compare.
        """
        ...
