"""Doc2Vec vectors of the entities' texts, and of the words around a mention (thesis chapter 7)."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from linker.index.arrays import Floats, Ints
from linker.index.ragged import Strings
from linker.index.vectors import Vectors, unit_rows

CONTEXT_WORDS = 100
"""On each side of a mention (8.4.1)."""
_INFERENCE_RATES = np.linspace(0.05, 0.001, 15).tolist()


@dataclass(frozen=True, slots=True)
class ContextVectors:
    """gensim's arrays, without its objects."""

    entities: Vectors
    centre: Floats
    words: Strings
    counts: Ints
    inputs: Floats
    outputs: Floats
    word_order: bool


def new_doc2vec(dimensions: int, word_order: bool, **options: Any) -> Any:
    from gensim.models import Doc2Vec

    # Window and negatives as in section 7.4.1; one worker, for a repeatable result.
    return Doc2Vec(vector_size=dimensions, dm=int(word_order), window=5, negative=5, workers=1, **options)


class ContextEncoder:
    """Infers a vector that depends on the words alone, which gensim's infer_vector does not."""

    def __init__(self, vectors: ContextVectors) -> None:
        self._centre = vectors.centre
        self._lock = threading.Lock()
        self._model = new_doc2vec(len(vectors.centre), vectors.word_order, min_count=1, sorted_vocab=False)
        self._model.raw_vocab = dict(zip(vectors.words, vectors.counts.tolist(), strict=True))
        self._model.prepare_vocab()
        self._model.wv.vectors, self._model.syn1neg = vectors.inputs, vectors.outputs

    def encode(self, words: list[str]) -> Floats:
        from gensim.models.doc2vec_inner import train_document_dbow, train_document_dm

        train = train_document_dm if self._model.dm else train_document_dbow
        vector, unlocked = np.zeros((1, len(self._centre)), np.float32), np.ones(1, np.float32)
        # Left to itself, gensim frees its scratch arrays before it writes to them.
        scratch = [np.zeros(len(self._centre), np.float32) for _ in range(2 if self._model.dm else 1)]
        with self._lock:
            self._model.random.seed(0)
            for rate in _INFERENCE_RATES:
                train(
                    self._model,
                    words,
                    [0],
                    rate,
                    *scratch,
                    learn_words=False,
                    learn_hidden=False,
                    doctag_vectors=vector,
                    doctags_lockf=unlocked,
                )
        return unit_rows(vector[0] - self._centre) if vector.any() else vector[0]
