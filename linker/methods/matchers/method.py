"""The set-up of section 7.3: a name's candidates, ranked by the context matcher and nothing else."""

from collections.abc import Sequence

import numpy as np

from linker.candidates.lookup import Lookup
from linker.candidates.passages import Passage
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.methods.method import Ranking, Request, evidence_rows, rankings_of, shares


class ByContext:
    most_forms = 10_000

    def __init__(self, index: Index) -> None:
        self._lookup = Lookup(index)

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        assert request.matcher, "Options gives this method a matcher"
        forms = [(passage, form) for passage in passages for form in passage.forms]
        # Sorted, or the prior would break ties, and pass for the matcher's merit.
        senses = Ragged.of_rows(
            [sorted(self._lookup.senses(form, request.allowed).entities) for _, form in forms]
        )
        owners, scores = senses.owners(), np.full(len(senses.values), np.nan)
        wanted = (senses.lengths() > 1) | request.explain
        contexts = [
            request.context(passage, form) if needed else []
            for (passage, form), needed in zip(forms, wanted.tolist(), strict=True)
        ]
        rows = wanted[owners]
        scores[rows] = request.matcher.scores(contexts, owners[rows], senses.values[rows])
        ranked = np.nan_to_num(scores, nan=-2.0)  # under any cosine
        evidence = evidence_rows({"context": scores} if request.explain else {})
        return rankings_of(len(forms), owners, senses.values, shares(owners, ranked), evidence, scores=ranked)
