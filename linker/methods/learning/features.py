"""A network's inputs by name.

A leading + or - fixes which way a feature may move the score. That is what lets weights trained
on some KBs hold on another. A feature with ~ is a gate: it says how far to trust the others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import Floats, Ints, group_max, group_sum

USERS_OWN = "listed names"
"""The kind whose signs hold against any corpus: a name that the user lists must count for its entity."""


@dataclass(frozen=True, slots=True)
class Features:
    names: list[str]
    signs: Floats
    kinds: list[str]
    optional: list[str]
    """The kinds of evidence that a KB may have nothing for."""

    @classmethod
    def of(cls, by_kind: Mapping[str, str], optional: Sequence[str] = ()) -> Self:
        listed = [(kind, word) for kind, words in by_kind.items() for word in words.split()]
        listed.sort(key=lambda entry: not entry[1].startswith("~"))
        signs = np.array(["-~+".index(word[0]) - 1 for _, word in listed], np.float32)
        return cls([word[1:] for _, word in listed], signs, [kind for kind, _ in listed], list(optional))

    def matrix(self, columns: Mapping[str, Floats]) -> Floats:
        return np.array([columns[name] for name in self.names], np.float32).T

    def without(self, kind: str | None) -> Floats:
        """Return the mask that hides one kind of evidence."""
        return np.array([own != kind for own in self.kinds], np.float32)


def probabilities(groups: Ints, scores: Floats, size: int) -> Floats:
    """Return the softmax within each group, where "none of these" has the score 0."""
    highest = group_max(groups, scores, size)
    odds = np.exp(scores - highest[groups])
    result: Floats = odds / (group_sum(groups, odds, size) + np.exp(-highest))[groups]
    return result
