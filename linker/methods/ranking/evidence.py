"""The evidence features of section 5.3.4: what a corpus has seen around each entity."""

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, group_max, group_sum, numbered, offsets_of, places_in
from linker.index.ragged import Ragged
from linker.index.ranking import UserData
from linker.index.term_counts import Counts
from linker.methods.matchers.overlap import Overlap


def co_occurrence(contexts: Counts, forms: Ints, entities: Ints, known: UserData) -> Floats:
    """Equations 5.8 and 5.9."""
    cells = contexts.cells.values
    words = places_in(known.surface_words, cells & LOW)
    naming = (words >= 0).nonzero()[0]
    owners, senses, uses = known.word_senses.gather(words[naming])
    sense_cells = naming[owners]
    sense_priors = uses / known.word_senses.totals[words[sense_cells]]
    of_form = Ragged(offsets_of(np.bincount(cells[sense_cells] >> 32, minlength=len(contexts))), senses)

    totals = known.co_occurrences.totals[entities]
    seen = totals.nonzero()[0]
    rows, places = of_form.places(forms[seen])
    rows = seen[rows]
    chances = known.co_occurrences.at(entities[rows], senses[places]) / totals[rows] * sense_priors[places]
    hits = chances.nonzero()[0]
    terms, term_of = numbered(rows[hits] << 32 | sense_cells[places[hits]])
    best = group_max(term_of, chances[hits], len(terms))
    return group_sum(terms >> 32, contexts.counts[terms & LOW] * np.log1p(best), len(entities))


def term_evidence(contexts: Counts, forms: Ints, entities: Ints, known: UserData) -> Floats:
    """Equation 5.10, smoothed as in section 7.3, as a logarithm, and per word of the context."""
    logarithms = Overlap(contexts, forms, known.contexts, entities).language_model()
    means: Floats = logarithms / contexts.totals[forms].clip(min=1)
    return means
