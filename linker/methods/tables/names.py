"""What a cell's own text says about each of its candidates."""

import numpy as np

from linker.index.arrays import Floats
from linker.index.index import Index
from linker.index.network import Network
from linker.methods.auto import scoring
from linker.methods.auto.features import FIRST_PASS
from linker.methods.auto.slate import Slate

_WHOLE_LABEL = 1.0
_CONFLICT = 2.0
_RESPELT = 0.85
"""From this edit similarity on, two names are one in two spellings."""


def by_name(slate: Slate, index: Index, network: Network) -> Floats:
    log_odds = scoring.log_odds(slate, FIRST_PASS.matrix(slate.columns), network)
    # A cell's brackets are tried without, but a label that has them too is the closer.
    keys = np.array([index.kb_names.keys.get(key, -2) for key in slate.keys])
    log_odds += _WHOLE_LABEL * (index.traits.label_keys[slate.entities] == keys[slate.forms])
    log_odds -= _CONFLICT * name_conflicts(slate)
    return log_odds


def name_conflicts(slate: Slate) -> Floats:
    """Return how far each candidate's name has another word or number in place of the cell's, up to 1."""
    columns = slate.columns
    other_number = (columns["marks_added"] > 0.25) & (columns["marks_lost"] > 0.25)
    conflicts: Floats = np.maximum(
        1.5 * columns["conflict"] * (columns["edit"] < _RESPELT), other_number
    ).clip(max=1)
    return conflicts
