"""Each query's candidates, with the probability that each is the one meant."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from linker.browsing import KnowledgeBase
from linker.index.arrays import Bools, Floats, Ints, best_of_groups
from linker.index.index import Index
from linker.index.network import Ranker
from linker.methods.auto.naming import Naming
from linker.methods.auto.slate import Slate
from linker.methods.learning.features import probabilities
from linker.methods.tables.names import by_name, name_conflicts
from linker.methods.tables.rows import Cells, RowWords, row_passages
from linker.methods.tables.values import CellRewriter, passage_of
from linker.reconciliation.agreement import Comparison
from linker.reconciliation.clues import Clue
from linker.reconciliation.weights import WEIGHTS

_FINALISTS = 12
_WITHOUT_A_NAME = -2.0
_CERTAIN = 20.0
_HOLDERS = 200


class Scored(NamedTuple):
    """A row is one entity for one query. The rows of a query stand together."""

    queries: Ints
    entities: Ints
    features: dict[str, Floats]

    @classmethod
    def certain(cls, entity: int) -> Self:
        return cls(np.zeros(1, np.int64), np.array([entity]), {"agrees": np.array([_CERTAIN])})

    def chances(self) -> Floats:
        log_odds = sum(
            (WEIGHTS[name] * values for name, values in self.features.items()), np.zeros(len(self.queries))
        )
        return probabilities(self.queries, log_odds, self.queries.max(initial=0) + 1)


NOTHING = Scored(np.zeros(0, np.int64), np.zeros(0, np.int64), {})


class Scoring:
    def __init__(self, index: Index, ranker: Ranker, kb: KnowledgeBase) -> None:
        self._index, self._network = index, ranker.first
        self._naming = Naming(index, rewriter=CellRewriter(index.kb_names, index.traits))
        self._comparison = Comparison(index, kb)

    def by_names(
        self, names: Sequence[str], clues: Sequence[Sequence[Clue]], allowed: Bools | None
    ) -> Scored:
        """Each name is a passage of its own, so that no query has a say in another's answer."""
        slate = self._naming.slate([passage_of("", [name]) for name in names], allowed)
        if not len(slate.entities):
            return NOTHING
        log_odds = by_name(slate, self._index, self._network)
        # A property may choose the least known of the namesakes.
        is_finalist = slate.columns["same_key"] > 0
        is_finalist[best_of_groups(slate.forms, log_odds, _FINALISTS)] = True
        features = {"name": log_odds} | _of_names(slate, names, allowed is not None)
        features |= self._of_properties(slate, log_odds, clues, is_finalist)
        return Scored(slate.forms, slate.entities, features)

    def by_properties(self, clues: Sequence[Clue], allowed: Bools | None) -> Scored:
        """Score one query that has no name, by the rarest of its properties."""
        found = (self._comparison.holders(clue, _HOLDERS) for clue in clues)
        # Where not all holders were read, those that were would seem rarer than they are.
        holders, is_whole = min((f for f in found if f[0]), key=lambda f: len(f[0]), default=((), True))
        entities = np.array(sorted(holders), np.int64)
        entities = entities if allowed is None else entities[allowed[entities]]
        agreement = self._comparison.of(entities, clues)
        features = {
            "name": np.full(len(entities), _WITHOUT_A_NAME),
            "agrees": agreement.stated * is_whole,
            "contradicts": agreement.contradictions,
        }
        return Scored(np.zeros(len(entities), np.int64), entities, features)

    def _of_properties(
        self, slate: Slate, names: Floats, clues: Sequence[Sequence[Clue]], is_finalist: Bools
    ) -> dict[str, Floats]:
        if not any(clues):
            return {}
        size, rows = len(clues), is_finalist.nonzero()[0]
        stated, contradictions, loose, elsewhere, met = found = np.zeros((5, len(slate.entities)))
        for given, own in zip(
            clues, np.split(rows, slate.forms[rows].searchsorted(range(1, size))), strict=True
        ):
            if given:
                found[:, own] = self._comparison.of(slate.entities[own], given)
        odds = np.exp(names - slate.highest(names, floor=-np.inf))
        # A candidate of which nothing is stated gains nothing by the contradictions of its rivals.
        for setback in (contradictions, elsewhere):
            usual = slate.total(odds * setback) / slate.total(odds)
            np.maximum(setback, usual * (stated + loose == 0), out=setback)
        texts = row_passages([[text for clue in given for text in clue.texts] for given in clues])
        cells = Cells(slate, slate.forms, np.arange(len(slate.entities)))
        words = RowWords(texts, self._index).log_odds(cells, np.arange(size))
        # No property makes Paul Brown into Peter Brown, or Springfield into Springfield Heights.
        closeness = slate.columns["similarity"].clip(0, 1) ** 3 * (1 - name_conflicts(slate))
        # A country that many namesakes share must not hide the state that only one has.
        meeting = met * (contradictions == 0)
        meets_most = (meeting > 0) & (meeting > slate.highest(meeting * slate.columns["same_key"]) - 1)
        return {
            "words": np.minimum(words, words * closeness),
            "related": loose * closeness,
            "unrelated": (slate.highest(met * closeness**2) - met).clip(0, 1),
            "elsewhere": elsewhere,
            "singled_out": _singled_out(slate, odds, meets_most),
            "agrees": stated * closeness,
            "contradicts": contradictions,
        }


def _singled_out(slate: Slate, odds: Floats, agrees: Bools) -> Floats:
    """Namesakes that agree inherit the odds of those that do not: the name alone set them back."""
    odds = odds * slate.columns["same_key"]
    gain: Floats = np.log((slate.total(odds) + 1e-9) / (slate.total(odds * agrees) + 1e-9))
    return gain * agrees * slate.columns["same_key"]


def _of_names(slate: Slate, names: Sequence[str], is_typed: bool) -> dict[str, Floats]:
    """The ranker learnt from mentions in texts. These fit it to whole cells, which a KB lacks more often."""
    columns = slate.columns
    exact = columns["same_key"] * (columns["own_similarity"] > 0.95)
    is_short = np.array([len(name) < 5 for name in names])[slate.forms]
    return {
        "constant": np.ones(len(exact)),
        "exact": exact,
        "exact_label": exact * columns["is_label"] * columns["is_whole_name"],
        "exact_phrase": exact * columns["several_words"],
        "exact_of_type": exact * is_typed,
        "exact_in_small_kb": exact * np.sqrt(columns["smallness"]),
        "everyday": columns["commonness"],
        "short": is_short * 1.0,
        "namesakes": np.log(slate.total(exact).clip(min=1)),
    }
