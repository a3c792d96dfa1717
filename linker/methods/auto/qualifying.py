"""Setting back the namesakes whose qualifier a passage does not have, where it has that of another."""

import numpy as np

from linker.index.arrays import Bools, Floats, Ints, among, distinct, group_max, group_sum
from linker.index.qualifiers import Qualifiers
from linker.index.term_counts import coded
from linker.methods.auto.slate import Slate

_LOG_ODDS = -3.0
"""The KB's profile vouches for this evidence, and the weights were trained without it."""
_AS_SIMILAR = 0.05
_WORDS_BESIDE = 2


def qualifier_log_odds(slate: Slate, qualifiers: Qualifiers) -> Floats:
    """A qualifier right beside the mention outranks one elsewhere in the passage."""
    beside = coded(
        [stem for span in form.spans for stem in passage.text.around(span.start, span.end, _WORDS_BESIDE)]
        for passage in slate.passages
        for form in passage.forms
    )
    is_behind = _outdone(slate, qualifiers, slate.wording.stems, slate.passage_of_row)
    is_behind |= _outdone(slate, qualifiers, distinct(beside.codes()), slate.forms)
    return _LOG_ODDS * is_behind


def _outdone(slate: Slate, qualifiers: Qualifiers, present: Ints, text_of_row: Ints) -> Bools:
    """`present` is text << 32 | word, sorted."""
    size, similarity = len(slate.entities), slate.columns["similarity"]
    rows, phrases = qualifiers.phrases.gather(slate.entities)
    owners, words = qualifiers.words.gather(phrases)
    absent = ~among(present, text_of_row[rows[owners]] << 32 | words)
    is_met = group_max(rows, group_sum(owners, absent, len(rows)) == 0, size) > 0
    has_met_rival = slate.highest(np.where(is_met, similarity, -1), floor=-1) > similarity - _AS_SIMILAR
    return (np.bincount(rows, minlength=size) > 0) & ~is_met & has_met_rival
