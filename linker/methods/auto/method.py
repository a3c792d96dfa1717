"""`auto` as a Method."""

from collections.abc import Sequence

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import Floats
from linker.index.index import Index
from linker.index.network import Ranker
from linker.methods.auto.definitions import definition_log_odds
from linker.methods.auto.features import LATER_PASSES
from linker.methods.auto.naming import Naming
from linker.methods.auto.passes import MOST_FORMS, Passes
from linker.methods.method import Ranking, Request, rankings_of

LEAST_CONFIDENCE = 0.15
"""Where NIL and a wrong entity are both errors, it pays to answer well below a half."""


class Auto:
    most_forms = MOST_FORMS

    def __init__(self, index: Index, ranker: Ranker) -> None:
        self._index, self._ranker, self._naming = index, ranker, Naming(index)

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        if not passages:
            return []
        everyone = self._naming.slate(passages, request.allowed)
        if not len(everyone.entities):
            return [Ranking((), ())] * len(everyone.keys)
        everyone.columns["bias"] += definition_log_odds(everyone)
        passes = Passes(everyone, self._index)
        passes.score(self._ranker.first)
        finalists = passes.keep_finalists()
        for network in (self._ranker.second, self._ranker.third):
            passes.compare()
            passes.score(network)

        slate, confidences = passes.slate, passes.probabilities
        evidence: list[dict[str, float]] = []
        if request.explain:  # Those that the first pass dropped come last.
            slate, confidences = everyone, np.zeros(len(everyone.entities))
            confidences[finalists] = passes.probabilities
            evidence = [{} for _ in confidences]
            for row, found in zip(finalists.tolist(), self._evidence(passes.features), strict=True):
                evidence[row] = found
            for row in slate.columns["leaning"].nonzero()[0].tolist() if self._index.leanings else ():
                evidence[row]["corrections"] = round(float(slate.columns["leaning"][row]), 2)
        return rankings_of(
            len(slate.keys), slate.forms, slate.entities, confidences, evidence, LEAST_CONFIDENCE
        )

    def _evidence(self, features: Floats) -> list[dict[str, float]]:
        """Return by how much each row's log odds would fall without each kind of evidence."""
        network, kinds = (
            self._ranker.third,
            [kind for kind in dict.fromkeys(LATER_PASSES.kinds) if kind != "mention"],
        )
        scores = network.scores(features)
        falls = np.array([scores - network.scores(features * LATER_PASSES.without(kind)) for kind in kinds])
        rows = falls.T.astype(float).round(2).tolist()
        return [{kind: fall for kind, fall in zip(kinds, row, strict=True) if fall} for row in rows]
