"""`auto` as a Method."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import Floats
from linker.index.index import Index
from linker.index.network import Ranker
from linker.methods.auto.features import LATER_PASSES
from linker.methods.auto.naming import Naming
from linker.methods.auto.passes import MOST_FORMS, Passes
from linker.methods.method import Ranking, Request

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
        passes = Passes(everyone, self._index)
        passes.score(self._ranker.first)
        finalists = passes.keep_finalists()
        for network in (self._ranker.second, self._ranker.third):
            passes.compare()
            passes.score(network)

        slate, confidences = passes.slate, passes.probabilities
        evidence: list[dict[str, float]] = []
        if request.explain:  # Those that the first pass dropped come last.
            slate, confidences = everyone, np.full(len(everyone.entities), -1.0)
            confidences[finalists] = passes.probabilities
            evidence = [{} for _ in confidences]
            for row, found in zip(finalists.tolist(), self._evidence(passes.features), strict=True):
                evidence[row] = found
            for row in slate.columns["leaning"].nonzero()[0].tolist() if self._index.leanings else ():
                evidence[row]["corrections"] = round(float(slate.columns["leaning"][row]), 2)
        # Rounded, because the last bits of a matrix product depend on a row's place in the batch.
        order = np.lexsort((slate.entities, -np.log(confidences.clip(min=1e-300)).round(4), slate.forms))
        entities, ordered = slate.entities[order].tolist(), confidences[order].clip(min=0).tolist()
        evidence = [evidence[row] for row in order.tolist()] if evidence else []
        bounds = slate.forms.searchsorted(np.arange(len(slate.keys) + 1)).tolist()
        return [
            Ranking(entities[a:b], ordered[a:b], a < b and ordered[a] < LEAST_CONFIDENCE, evidence[a:b])
            for a, b in pairwise(bounds)
        ]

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
