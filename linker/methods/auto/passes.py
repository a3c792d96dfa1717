"""The ranker's passes over a slate. Linking and training both go through here."""

import numpy as np

from linker.index.arrays import Floats, Ints, best_of_groups
from linker.index.index import Index
from linker.index.network import Network
from linker.methods.auto.coherence import Coherence
from linker.methods.auto.context import context_columns
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.auto.links import Links
from linker.methods.auto.scoring import log_odds
from linker.methods.auto.slate import Slate
from linker.methods.learning.features import probabilities

MOST_FORMS = 300
_MOST_FINALISTS = 30
_LEAST_ODDS_OF_A_FINALIST = 0.001
"""Against the form's best candidate."""


class Passes:
    def __init__(self, slate: Slate, index: Index) -> None:
        self.slate, self._index = slate, index
        self.features = FIRST_PASS.matrix(slate.columns)
        """What the next network will read."""
        self.probabilities: Floats = np.zeros(len(slate.entities))
        self._coherence: Coherence | None = None

    def score(self, network: Network) -> None:
        scores = log_odds(self.slate, self.features, network)
        self.probabilities = probabilities(self.slate.forms, scores, len(self.slate.keys))

    def keep_finalists(self) -> Ints:
        """Drop those that names alone rule out, read the context for the rest, and return their rows."""
        odds = self.probabilities / self.slate.highest(self.probabilities).clip(min=1e-30)
        likely = (odds > _LEAST_ODDS_OF_A_FINALIST).nonzero()[0]
        rows: Ints = likely[best_of_groups(self.slate.forms[likely], odds[likely].round(5), _MOST_FINALISTS)]
        self.slate, self.probabilities = self.slate.take(rows), self.probabilities[rows]
        links = Links.of(self.slate, self._index)
        self.slate.columns.update(context_columns(self.slate, links, self._index))
        self._coherence = Coherence(self.slate, links, self._index.walk_vectors)
        return rows

    def compare(self) -> None:
        """Weigh each finalist against the other mentions, as the last pass saw them."""
        assert self._coherence is not None
        self.features = LATER_PASSES.matrix(self.slate.columns | self._coherence.columns(self.probabilities))
