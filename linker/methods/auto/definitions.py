"""Doubt in a candidate whose names are unlike the words that the text defines an abbreviation by.

It is no part of training. A corpus marks few mentions that have no entity, so it would show this term only
where it is wrong, and the other weights would bend to make up for it.
"""

import numpy as np

from linker.index.arrays import Floats
from linker.methods.auto.slate import Slate

_AGAINST_ITS_DEFINITION = -5.0
_LEAST_LIKENESS = 0.35


def definition_log_odds(slate: Slate) -> Floats:
    """Only a common noun counts: a proper name may be a translation, or "Francis Moreau (France)"."""
    is_defined = [
        form.given is None and passage.text.long_forms.get(form.surface, "").rpartition(" ")[2].islower()
        for passage in slate.passages
        for form in passage.forms
    ]
    is_unlike = slate.columns["long_form"] < _LEAST_LIKENESS
    return np.where(np.array(is_defined)[slate.forms] & is_unlike, _AGAINST_ITS_DEFINITION, 0.0)
