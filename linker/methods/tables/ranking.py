"""`auto` for tables: names first, then each column and each row in turn."""

from collections.abc import Sequence

import numpy as np

from linker.index.arrays import Floats, best_of_groups, spans
from linker.index.index import Index
from linker.index.network import Ranker
from linker.methods.auto.naming import Naming
from linker.methods.auto.slate import Slate
from linker.methods.learning.features import probabilities
from linker.methods.method import Ranking, Request
from linker.methods.tables.classes import Classes
from linker.methods.tables.column import ColumnEvidence
from linker.methods.tables.names import by_name, name_conflicts
from linker.methods.tables.relations import by_relations
from linker.methods.tables.rows import Cells, Named, RowWords, by_neighbours, row_passages
from linker.methods.tables.values import CellRewriter, passage_of
from linker.methods.tables.verdict import ColumnVerdict

_FINALISTS = 12
_NAMESAKES = 60
_COLUMN_ROUNDS = 3
_ROW_ROUNDS = 2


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
            weighed = by_relations(cells, chances, [column.values for column in columns], self._index)
            for column, (support, setbacks) in zip(columns, weighed, strict=True):
                column.weigh("relations", support)
                column.weigh("contradictions", setbacks)
                column.reconsider()
        nothing = [Ranking((), ())] * len(rows)
        return {n: column.rankings(request.explain) if column else nothing for n, column in found.items()}

    def _column(self, texts: list[str], heading: str, request: Request) -> ColumnVerdict | None:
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
        column = ColumnVerdict(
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
