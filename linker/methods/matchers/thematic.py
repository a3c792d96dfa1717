"""Pilz and Paaß's thematic context distance (thesis 7.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linker.index.arrays import Floats, Ints, places_in
from linker.index.paragraphs import Topics
from linker.index.term_counts import Counts


def mean_topics(texts: Counts, rows: Ints, words: Ints, word_topics: Floats) -> Floats:
    """Return the mean of each text's words' topic probabilities, or NaN if the model knows none."""
    owners, found, counts = texts.gather(rows)
    places = places_in(words, found)
    owners, counts, places = owners[places >= 0], counts[places >= 0], places[places >= 0]
    means = np.full((len(rows), word_topics.shape[1]), np.nan, np.float32)
    bounds = owners.searchsorted(np.arange(len(rows) + 1))
    for row in np.diff(bounds).nonzero()[0].tolist():
        own = slice(bounds[row], bounds[row + 1])
        means[row] = counts[own] @ word_topics[places[own]] / counts[own].sum()
    return means


@dataclass(frozen=True, slots=True)
class ThematicMatcher:
    topics: Topics

    def scores(self, contexts: Sequence[list[str]], owners: Ints, entities: Ints) -> Floats:
        """Return exp(-KL(context ‖ entity)), which is 1 for the same topics."""
        topics, scores = self.topics, np.full(len(entities), np.nan)
        places = places_in(topics.entities, entities)
        known = (places >= 0).nonzero()[0]
        means = mean_topics(
            Counts.of_texts(contexts), np.arange(len(contexts)), topics.words, topics.word_topics
        )
        ours, theirs = means[owners[known]], topics.entity_topics[places[known]]
        scores[known] = np.exp(-(ours * np.log(ours / theirs)).sum(axis=1))
        return scores
