"""Doc2Vec: the cosine of a context's inferred vector and the entity's nearest paragraph (thesis 7.2.2)."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Self

import numpy as np

from linker.index.arrays import Floats, Ints, distinct, group_max, offsets_of
from linker.index.context_vectors import ContextEncoder, ContextVectors
from linker.index.paragraphs import ParagraphVectors
from linker.index.ragged import Ragged


class Doc2VecMatcher:
    def __init__(self, vectors: ParagraphVectors) -> None:
        self._vectors, self._paragraphs = vectors.model.entities, vectors.paragraphs
        self._model = vectors.model

    @cached_property
    def _encoder(self) -> ContextEncoder:
        return ContextEncoder(self._model)

    @classmethod
    def of_entities(cls, vectors: ContextVectors) -> Self:
        """With one vector for all of an entity's texts, as in section 8.2.2."""
        described = vectors.entities.rows > 0
        return cls(
            ParagraphVectors(vectors, Ragged(offsets_of(described.astype(int)), described.nonzero()[0]))
        )

    def scores(self, contexts: Sequence[list[str]], owners: Ints, entities: Ints) -> Floats:
        rows, paragraphs = self._paragraphs.gather(entities)
        asking, cosines = owners[rows], np.full(len(rows), -np.inf)
        # The mentions of a short text all have the same context.
        encode = cache(lambda words: self._encoder.encode(list(words)))
        for owner in distinct(asking).tolist():
            if (context := encode(tuple(contexts[owner]))).any():
                own = slice(*asking.searchsorted([owner, owner + 1]))
                cosines[own] = self._vectors[paragraphs[own]] @ context
        best = group_max(rows, cosines, len(entities), floor=-np.inf)
        return np.where(np.isfinite(best), best, np.nan)
