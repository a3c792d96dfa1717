"""Training LDA on the entities' texts (thesis 7.3)."""

import numpy as np

from kb_store.progress import Progress
from linker.index.arrays import LOW, places_in
from linker.index.paragraphs import Topics
from linker.index.term_counts import TermCounts
from linker.methods.matchers.thematic import mean_topics

TOPICS = 200
"""K of section 7.3."""
_TEXTS_PER_TOPIC = 5
"""A small collection gets fewer topics, or most would stay as they began."""
_MOST_WORDS = 100_000
_COMMONEST_SHARE = 0.5
"""A word that more of the texts have belongs to no topic. This and the last are gensim's defaults."""
_LEAST_TEXTS_SEEN = 10_000
_MOST_PASSES = 10


def train_topics(texts: TermCounts, seed: int, progress: Progress) -> Topics:
    from gensim.models import LdaModel

    vocabulary, counts = texts.vocabulary, texts.counts
    telling = (
        vocabulary.holders <= max(_COMMONEST_SHARE * vocabulary.texts, int(vocabulary.holders.min()))
    ).nonzero()[0]
    commonest = np.argsort(-vocabulary.holders[telling], kind="stable")[:_MOST_WORDS]
    words = vocabulary.words[np.sort(telling[commonest])]
    entities, places = counts.totals.nonzero()[0], places_in(words, counts.cells.values & LOW)

    def bag(entity: int) -> list[tuple[int, float]]:
        own = slice(*counts.cells.offsets[entity : entity + 2])
        pairs = zip(places[own].tolist(), counts.counts[own].tolist(), strict=True)
        return [pair for pair in pairs if pair[0] >= 0]

    model = LdaModel(
        num_topics=min(TOPICS, max(2, len(entities) // _TEXTS_PER_TOPIC)),
        id2word={number: str(number) for number in range(len(words))},
        random_state=seed,
        eval_every=None,
        passes=max(1, min(_MOST_PASSES, _LEAST_TEXTS_SEEN // len(entities))),
    )
    # Shuffled, because online LDA takes each batch for a sample of the whole.
    batches = np.array_split(
        np.random.default_rng(seed).permutation(entities), len(entities) // _LEAST_TEXTS_SEEN + 1
    )
    for number, batch in enumerate(batches):
        progress("Training topics", number, len(batches))
        model.update([bag(entity) for entity in batch.tolist()])
    uses = model.state.get_lambda().T
    word_topics = np.ascontiguousarray(uses / uses.sum(axis=1, keepdims=True), np.float32)
    return Topics(words, word_topics, entities, mean_topics(counts, entities, words, word_topics))
