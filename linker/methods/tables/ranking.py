"""`auto` for tables: names first, then each column and each row in turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from linker.index.arrays import Floats, Ints, best_of_groups, group_sum, spans
from linker.index.index import Index
from linker.index.network import Ranker
from linker.methods.auto.naming import Naming
from linker.methods.auto.slate import Slate
from linker.methods.learning.features import probabilities
from linker.methods.method import Ranking, Request, evidence_rows, rankings_of
from linker.methods.tables.classes import Classes
from linker.methods.tables.column import ColumnEvidence
from linker.methods.tables.names import by_name, name_conflicts
from linker.methods.tables.rows import Cells, Named, RowWords, by_neighbours, by_relations, row_passages
from linker.methods.tables.values import CellRewriter, passage_of

LEAST_CONFIDENCE = 0.5
"""Whole columns are of things that the KB lacks, so a doubtful link is more often wrong than in a text."""
_FINALISTS = 12
_NAMESAKES = 60
_COLUMN_ROUNDS = 3
_ROW_ROUNDS = 2


@dataclass(slots=True)
class _Column:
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
        return rankings_of(
            len(self.values), rows, entities, self.chances(), evidence_rows(shown), LEAST_CONFIDENCE
        )


class TableRanker:
    def __init__(self, index: Index, ranker: Ranker, classes: Classes) -> None:
        self._index, self._network, self._classes = index, ranker.first, classes
        self._naming = Naming(index, rewriter=CellRewriter(index.kb_names, index.traits))

    def rank(
        self, rows: Sequence[Sequence[str]], headings: Sequence[str], numbers: Sequence[int], request: Request
    ) -> dict[int, list[Ranking]]:
        """Return for each of these columns a ranking for each row. Every row has a cell for each heading."""
        found = {n: self._column([row[n] for row in rows], headings[n], request) for n in numbers}
        columns = [column for column in found.values() if column]
        words, named = RowWords(row_passages(rows), self._index), Named.of(rows, self._index.kb_names)
        for number, column in found.items():
            if not column:
                continue
            by_edges = by_neighbours(column.cells, number, named, len(rows), self._index)
            column.weigh("row", words.log_odds(column.cells, column.values) + by_edges)
            for _ in range(_COLUMN_ROUNDS):
                column.reconsider()
        for _ in range(_ROW_ROUNDS if len(columns) > 1 else 0):
            cells, chances = [column.cells for column in columns], [column.chances() for column in columns]
            for column, log_odds in zip(
                columns, by_relations(cells, chances, len(rows), self._index), strict=True
            ):
                column.weigh("relations", log_odds)
                column.reconsider()
        nothing = [Ranking((), ())] * len(rows)
        return {n: column.rankings(request.explain) if column else nothing for n, column in found.items()}

    def _column(self, texts: list[str], heading: str, request: Request) -> _Column | None:
        forms = {text: form for form, text in enumerate(filter(None, dict.fromkeys(texts)))}
        if not forms:
            return None
        slate = self._naming.slate([passage_of(heading, forms)], request.allowed)
        if not len(slate.entities):
            return None
        slate, names = self._finalists(slate, by_name(slate, self._index, self._network), heading)
        values = np.array([forms.get(text, -1) for text in texts])
        starts = slate.forms.searchsorted(values)
        cells = Cells(slate, *spans(starts, slate.forms.searchsorted(values, side="right") - starts))
        evidence = ColumnEvidence(slate, heading, self._index, self._classes)
        column = _Column(
            values, cells, evidence, name_conflicts(slate)[cells.places], {"name": names[cells.places]}
        )
        column.weigh("heading", evidence.heading[cells.places])
        return column

    def _finalists(self, slate: Slate, names: Floats, heading: str) -> tuple[Slate, Floats]:
        """The column has a say already: its kind of thing may be the least known of many namesakes."""
        evidence = ColumnEvidence(slate, heading, self._index, self._classes)
        scores = names + evidence.heading
        scores += evidence.log_odds(probabilities(slate.forms, scores, len(slate.keys)))
        # The row may yet choose any of the namesakes.
        exact = (slate.columns["same_key"] > 0).nonzero()[0]
        namesakes = exact[best_of_groups(slate.forms[exact], scores[exact], _NAMESAKES)]
        kept = np.union1d(best_of_groups(slate.forms, scores, _FINALISTS), namesakes)
        return slate.take(kept), names[kept]
