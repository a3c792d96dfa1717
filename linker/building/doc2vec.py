"""Training Doc2Vec on descriptions and on the words around annotations (thesis 7.2.2, 8.2.2)."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kb_store.progress import Progress
from linker.building.settings import Settings
from linker.index.context_vectors import CONTEXT_WORDS, ContextVectors, new_doc2vec
from linker.index.corpus import Annotated
from linker.index.entities import Entities
from linker.index.paragraphs import Paragraph, ParagraphVectors, context_paragraphs
from linker.index.ragged import Ragged, Strings
from linker.index.vectors import Vectors
from linker.index.words import key_of

_LEAST_PARAGRAPHS_SEEN = 50_000
"""A few hundred texts need many more epochs than a few million."""


@dataclass(slots=True)
class _Paragraphs:
    """Streams (words, entity) for each of gensim's passes."""

    entities: Entities
    corpus: Sequence[Annotated]
    rows: dict[int, int]

    def __iter__(self) -> Iterator[object]:
        from gensim.models.doc2vec import TaggedDocument

        for entity in self.entities.descriptions.utf8.lengths().nonzero()[0].tolist():
            words = key_of(self.entities.descriptions[entity]).split()
            yield TaggedDocument(words, [self.rows.setdefault(entity, len(self.rows))])
        for entity, words in context_paragraphs(self.corpus, CONTEXT_WORDS):
            yield TaggedDocument(words, [self.rows.setdefault(entity, len(self.rows))])


def train_context_vectors(
    entities: Entities, corpus: Sequence[Annotated], settings: Settings, progress: Progress
) -> ContextVectors:
    """One vector for each entity."""
    paragraphs = _Paragraphs(entities, corpus, {})
    return _train(paragraphs, paragraphs.rows, len(entities), settings, progress)


def train_paragraph_vectors(
    paragraphs: Sequence[Paragraph], size: int, settings: Settings, progress: Progress
) -> ParagraphVectors:
    """One vector for each paragraph of `size` entities."""
    from gensim.models.doc2vec import TaggedDocument

    tagged = [TaggedDocument(words, [number]) for number, (_, words) in enumerate(paragraphs)]
    model = _train(tagged, range(len(tagged)), len(tagged), settings, progress)
    owners = np.array([entity for entity, _ in paragraphs])
    trained = model.entities.rows.nonzero()[0]
    return ParagraphVectors(model, Ragged.of_pairs(owners[trained], trained, size))


def _train(
    paragraphs: Iterable[object], tagged: Collection[int], size: int, settings: Settings, progress: Progress
) -> ContextVectors:
    """Once the paragraphs have been read, `tagged` says which of `size` things each tag stands for."""
    dimensions = settings.context_dimensions
    model = new_doc2vec(
        dimensions, settings.context_word_order, min_count=settings.context_min_count, seed=settings.seed
    )
    if any(True for _ in paragraphs):
        model.build_vocab(paragraphs)
    if not len(model.wv):
        nothing, none = np.zeros((0, dimensions), np.float32), np.zeros(0, np.int64)
        empty = Vectors.of(none, nothing, size)
        return ContextVectors(empty, np.zeros(dimensions), Strings.of([]), none, nothing, nothing, False)
    epochs = max(settings.context_epochs, min(200, _LEAST_PARAGRAPHS_SEEN // model.corpus_count))
    rates = np.linspace(model.alpha, model.min_alpha, epochs + 1).tolist()
    for epoch in range(epochs):
        progress("Training context vectors", epoch, epochs)
        start, end = rates[epoch : epoch + 2]
        model.train(paragraphs, total_examples=model.corpus_count, epochs=1, start_alpha=start, end_alpha=end)
    centre = model.dv.vectors.mean(axis=0)
    return ContextVectors(
        entities=Vectors.of(np.array(list(tagged)), model.dv.vectors - centre, size),
        centre=centre,
        words=Strings.of(model.wv.index_to_key),
        counts=model.wv.expandos["count"],
        inputs=model.wv.vectors,
        outputs=model.syn1neg,
        word_order=settings.context_word_order,
    )
