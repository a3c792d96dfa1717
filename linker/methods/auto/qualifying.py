"""Setting back the namesakes whose qualifier a passage does not have, where it has that of another."""

import numpy as np

from linker.index.arrays import Floats, Ragged, among, distinct, group_max, group_sum
from linker.index.qualifiers import Qualifiers, word_codes
from linker.methods.auto.slate import Slate

_LOG_ODDS = -3.0
"""The KB's profile vouches for this evidence, and the weights were trained without it."""
_AS_SIMILAR = 0.05


def qualifier_log_odds(slate: Slate, qualifiers: Qualifiers) -> Floats:
    size, similarity = len(slate.entities), slate.columns["similarity"]
    rows, phrases = qualifiers.phrases.gather(slate.entities)
    owners, words = qualifiers.words.gather(phrases)
    stems = (set(p.text.stems[slice(*p.text.words_of(p.start, p.end))]) for p in slate.passages)
    written = Ragged.of_rows(list(map(word_codes, stems)))
    present = distinct(written.owners().astype(np.int64) << 32 | written.values)
    absent = ~among(present, slate.passage_of_row[rows[owners]] << 32 | words)
    is_met = group_max(rows, group_sum(owners, absent, len(rows)) == 0, size) > 0
    is_unmet = (np.bincount(rows, minlength=size) > 0) & ~is_met
    has_met_rival = slate.highest(np.where(is_met, similarity, -1), floor=-1) > similarity - _AS_SIMILAR
    return _LOG_ODDS * (is_unmet & has_met_rival)
