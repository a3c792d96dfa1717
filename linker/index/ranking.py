"""The entity-centric and document-centric KBs of the thesis's chapter 5, and their rankers' weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, distinct, places_in, spans
from linker.index.corpus import Annotated
from linker.index.entities import Entities
from linker.index.lexicon import Lexicon
from linker.index.network import Network
from linker.index.paragraphs import context_paragraphs, counted, description_paragraphs
from linker.index.ragged import Ragged
from linker.index.term_counts import Counts, TermCounts, word_code
from linker.index.text import Text

CONTEXT_RANGE = 50
"""λ, in words on each side of a mention (5.5.1)."""


@dataclass(frozen=True, slots=True)
class EntityTexts:
    """The fields of equation 5.1 that the KB fills."""

    names: TermCounts
    """The words of all of an entity's names."""
    descriptions: TermCounts

    @classmethod
    def of(cls, entities: Entities, names: Lexicon) -> Self:
        codes = np.zeros(len(names.words), np.int64)
        for word, number in names.words.iteritems():
            codes[number] = word_code(word)
        senses, words = names.key_words.gather(names.senses.owners())
        return cls(
            TermCounts.of(Counts.of(names.senses.values[senses], codes[words], len(entities))),
            counted(description_paragraphs(entities), len(entities)),
        )


@dataclass(frozen=True, slots=True)
class UserData:
    """What a corpus adds to equation 5.1, and its documents as equation 5.2 has them."""

    occurrences: Floats
    """Of each entity."""
    co_occurrences: Counts
    """For each entity, the others that are annotated within its context range."""
    contexts: TermCounts
    surface_words: Ints
    """The words that have been annotated on their own, sorted."""
    word_senses: Counts
    """For each of those, its entities."""
    documents: TermCounts
    word_documents: Ragged
    """For each word of the documents' vocabulary, those that have it."""
    annotations: Counts
    """For each document, its entities."""
    surface_forms: Counts
    """For each entity, the phrases that it was annotated on, each coded as one word."""

    @classmethod
    def of(cls, corpus: Sequence[Annotated], size: int) -> Self:
        texts = [Text(document.text) for document in corpus]
        rows = [
            (number, *text.words_of(start, end), entity)
            for number, (text, document) in enumerate(zip(texts, corpus, strict=True))
            for start, end, entities in document.annotations
            for entity in entities
        ]
        documents, firsts, lasts, entities = np.array(rows, np.int64).reshape(-1, 4).T
        keys = np.array([word_code(" ".join(texts[d].stems[a:b])) for d, a, b, _ in rows], np.int64)
        single = lasts - firsts == 1
        words = keys[single]
        surface_words = distinct(words)
        counts = TermCounts.of(Counts.of_texts(text.stems for text in texts))
        vocabulary, cells = counts.vocabulary.words, counts.counts.cells.values
        return cls(
            occurrences=np.bincount(entities, minlength=size).astype(np.float32),
            co_occurrences=_co_occurrences(documents << 32 | firsts, entities, size),
            contexts=counted(context_paragraphs(corpus, CONTEXT_RANGE), size),
            surface_words=surface_words,
            word_senses=Counts.of(places_in(surface_words, words), entities[single], len(surface_words)),
            documents=counts,
            word_documents=Ragged.of_pairs(places_in(vocabulary, cells & LOW), cells >> 32, len(vocabulary)),
            annotations=Counts.of(documents, entities, len(corpus)),
            surface_forms=Counts.of(entities, keys, size),
        )


def _co_occurrences(places: Ints, entities: Ints, size: int) -> Counts:
    """Each place is document << 32 | word, and they ascend."""
    starts = places.searchsorted(places - CONTEXT_RANGE)
    ours, theirs = spans(starts, places.searchsorted(places + CONTEXT_RANGE, side="right") - starts)
    apart = places[ours] != places[theirs]
    return Counts.of(entities[ours[apart]], entities[theirs[apart]], size)


@dataclass(frozen=True, slots=True)
class RankingWeights:
    """Each w is a network without hinges."""

    entities: Network
    """Equation 5.4, over the features of table 5.3."""
    documents: Network
    """The same for retrieving documents (5.3.2)."""
    federated: Network
    """Equation 5.7."""
    reliabilities: Floats
    """For each subdomain, how often the first and the second of those answered rightly (5.3.3)."""
