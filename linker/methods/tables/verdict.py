"""The evidence that a column's cells have gathered, and the rankings that it adds up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from linker.index.arrays import Floats, Ints, group_sum
from linker.methods.learning.features import probabilities
from linker.methods.method import Ranking, evidence_rows, rankings_of
from linker.methods.tables.column import ColumnEvidence
from linker.methods.tables.rows import Cells

LEAST_CONFIDENCE = 0.4
"""Whole columns are of things that the KB lacks, so a doubtful link is more often wrong than in a text."""
_TIED = 0.7
"""A runner-up with this share of the best candidate's confidence leaves the cell NIL."""
_TRUST, _LACKING = 0.75, 1.2
"""The kinds of evidence overlap, and a large KB has a namesake for much that it lacks.

Both are fitted to the tables of benchmarks/table_confidence.py.
"""


@dataclass(slots=True)
class ColumnVerdict:
    values: Ints
    """For each row, its form in the slate, or -1."""
    cells: Cells
    evidence: ColumnEvidence
    conflicts: Floats
    """For each entry of `cells`."""
    log_odds: dict[str, Floats] = field(default_factory=dict)
    """For each entry of `cells`, by kind of evidence."""

    def chances(self) -> Floats:
        return probabilities(
            self.cells.table_rows, np.sum(list(self.log_odds.values()), axis=0), len(self.values)
        )

    def confidences(self) -> Floats:
        """A correction has been pushed to the confidence that it is due, so its cell stays as it is."""
        slate, places = self.cells.slate, self.cells.places
        log_odds = np.sum(list(self.log_odds.values()), axis=0)
        calibrated = _TRUST * log_odds - _LACKING * (1 - slate.columns["smallness"][places]).clip(min=0)
        if "leaning" in slate.columns:
            calibrated = np.where(slate.highest(slate.columns["leaning"] != 0)[places], log_odds, calibrated)
        return probabilities(self.cells.table_rows, calibrated, len(self.values))

    def weigh(self, kind: str, log_odds: Floats) -> None:
        """No context makes Paul Brown into Peter Brown, who may well be of his class and his firm."""
        self.log_odds[kind] = np.where(log_odds > 0, log_odds * (1 - self.conflicts), log_odds)

    def reconsider(self) -> None:
        places, size = self.cells.places, len(self.cells.slate.entities)
        of_values = group_sum(places, self.chances(), size) / np.bincount(places, minlength=size).clip(min=1)
        self.weigh("column", self.evidence.log_odds(of_values)[places])

    def rankings(self, explain: bool) -> list[Ranking]:
        shown = {
            kind: np.where(odds.round(2), odds.round(2), np.nan)
            for kind, odds in self.log_odds.items()
            if explain
        }
        rows, entities = self.cells.table_rows, self.cells.entities
        found = rankings_of(
            len(self.values), rows, entities, self.confidences(), evidence_rows(shown), LEAST_CONFIDENCE
        )
        return [each._replace(abstains=True) if _is_tied(each.confidences) else each for each in found]


def _is_tied(confidences: Sequence[float]) -> bool:
    return len(confidences) > 1 and confidences[1] > _TIED * confidences[0]
