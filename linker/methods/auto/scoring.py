"""A pass's scores for a slate."""

from functools import cache

import numpy as np

from linker.index.arrays import Floats
from linker.index.network import Models, Network, shipped_weights
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.auto.slate import Slate

_OF_THE_CORPUS = ("corpus", "similar documents")


def log_odds(slate: Slate, features: Floats, network: Network) -> Floats:
    """Weights that were fitted to a corpus doubt every entity of a domain that it lacks.

    Those entities are scored as they would be without a corpus, by the shipped weights.
    """
    scores = network.scores(features)
    if len(untaught := slate.columns["untaught"].nonzero()[0]):
        shipped, mask = _without_corpus(features.shape[1] == len(FIRST_PASS.names))
        scores[untaught] = shipped.scores(features[untaught] * mask)
    biased: Floats = scores + slate.columns["bias"]
    return biased


@cache
def _without_corpus(is_first: bool) -> tuple[Network, Floats]:
    ranker, features = Models.from_json(shipped_weights()).ranker, FIRST_PASS if is_first else LATER_PASSES
    pairs = zip(features.names, features.kinds, strict=True)
    mask = [kind not in _OF_THE_CORPUS and not name.startswith("corpus") for name, kind in pairs]
    return ranker.first if is_first else ranker.third, np.array(mask, np.float32)
