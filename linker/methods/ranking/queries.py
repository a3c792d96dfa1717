"""Mentions as queries: a surface form and its context (equation 5.3)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.candidates.passages import Form, Passage
from linker.index.arrays import Bools, Ints, among
from linker.index.lexicon import LONGEST_NAME
from linker.index.term_counts import Counts
from linker.index.words import key_of
from linker.methods.method import Request

_BATCH_FORMS = 250
"""It bounds the memory, since a form is compared with hundreds of documents."""


@dataclass(frozen=True, slots=True)
class Queries:
    forms: list[Form]
    keys: list[str]
    surfaces: Counts
    context_words: list[list[str]]
    contexts: Counts
    """The words before and after each form's first mention."""
    given: Ints
    """form << 32 | entity, for the candidates that the caller gave and the request allows."""
    is_free: Bools
    """For each form, whether it came without candidates."""
    allowed: Bools | None

    @classmethod
    def batches(cls, passages: Sequence[Passage], request: Request) -> Iterator[Self]:
        pairs = [(passage, form) for passage in passages for form in passage.forms]
        for first in range(0, len(pairs), _BATCH_FORMS):
            yield cls._of(pairs[first : first + _BATCH_FORMS], request)

    @classmethod
    def _of(cls, pairs: list[tuple[Passage, Form]], request: Request) -> Self:
        forms, width, allowed = [form for _, form in pairs], request.context_words // 2, request.allowed
        keys = [key_of(form.surface[:LONGEST_NAME]) for form in forms]
        contexts = []
        for passage, form in pairs:
            first, last = passage.text.words_of(form.spans[0].start, form.spans[0].end)
            stems = passage.text.stems
            contexts.append(stems[max(first - width, 0) : first] + stems[last : last + width])
        given = [
            number << 32 | entity
            for number, form in enumerate(forms)
            for entity in form.given or ()
            if allowed is None or allowed[entity]
        ]
        return cls(
            forms=forms,
            keys=keys,
            surfaces=Counts.of_texts(key.split() for key in keys),
            context_words=contexts,
            contexts=Counts.of_texts(contexts),
            given=np.array(given, np.int64),
            is_free=np.array([form.given is None for form in forms]),
            allowed=allowed,
        )

    def __len__(self) -> int:
        return len(self.forms)

    def admit(self, forms: Ints, entities: Ints) -> Bools:
        """Return which entities may answer their forms."""
        free = self.is_free[forms] if self.allowed is None else self.is_free[forms] & self.allowed[entities]
        admitted: Bools = free | among(self.given, forms.astype(np.int64) << 32 | entities)
        return admitted
