"""The candidates of many forms as one table, so that each step is a few array operations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from linker.candidates.passages import Passage
from linker.index.arrays import Floats, Ints, Numbers, group_max, group_sum
from linker.methods.auto.wording import Wording


@dataclass(frozen=True, slots=True)
class Slate:
    """A row is one entity for one form. The rows of a form stand together."""

    wording: Wording
    keys: list[str]
    """Of each form."""
    passage_of_form: Ints
    containers: Ints
    """For each form, a longer one of its passage that it is short for, or -1."""
    forms: Ints
    entities: Ints
    columns: dict[str, Floats]
    """The features, and `bias`: log odds that are added to each network's score."""

    @property
    def passages(self) -> Sequence[Passage]:
        return self.wording.passages

    @property
    def passage_of_row(self) -> Ints:
        return self.passage_of_form[self.forms]

    def take(self, rows: Ints) -> Self:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return replace(self, forms=self.forms[rows], entities=self.entities[rows], columns=columns)

    def highest(self, values: Numbers, floor: float = 0.0) -> Floats:
        """Return, for each row, the highest value among its form's rows."""
        return group_max(self.forms, values, len(self.keys), floor)[self.forms]

    def total(self, values: Numbers) -> Floats:
        return group_sum(self.forms, values, len(self.keys))[self.forms]
