"""The texts that stand for entities (thesis 7.2.2): their descriptions, or their mentions' contexts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linker.index.arrays import Floats, Ints
from linker.index.context_vectors import ContextVectors
from linker.index.corpus import Annotated
from linker.index.entities import Entities
from linker.index.ragged import Ragged
from linker.index.term_counts import Counts, TermCounts, coded
from linker.index.text import Text
from linker.index.words import key_of

LONGEST_PARAGRAPH = 200
"""In words. RDF literals have mostly lost their line breaks, so a longer line is cut evenly."""


class Paragraph(NamedTuple):
    entity: int
    words: list[str]


@dataclass(frozen=True, slots=True)
class ParagraphVectors:
    model: ContextVectors
    """Its `entities` are numbered by paragraph."""
    paragraphs: Ragged
    """Of each entity."""


@dataclass(frozen=True, slots=True)
class Topics:
    """An LDA model, and what it makes of each entity's text."""

    words: Ints
    word_topics: Floats
    """For each of the sorted `words`, the probability of each topic."""
    entities: Ints
    entity_topics: Floats
    """For each of the sorted `entities`."""


MatcherModel = TermCounts | ParagraphVectors | Topics


def description_paragraphs(entities: Entities) -> Iterator[Paragraph]:
    for entity in entities.descriptions.utf8.lengths().nonzero()[0].tolist():
        for line in entities.descriptions[entity].splitlines():
            words = key_of(line).split()
            parts = -(-len(words) // LONGEST_PARAGRAPH)
            for part in range(parts):
                yield Paragraph(entity, words[part * len(words) // parts : (part + 1) * len(words) // parts])


def context_paragraphs(corpus: Sequence[Annotated], width: int) -> Iterator[Paragraph]:
    """Yield the words around each entity's first mention in each document: later ones mostly repeat them."""
    for document in corpus:
        text = Text(document.text)
        firsts = {entity: span for span in reversed(document.annotations) for entity in span.entities}
        for entity, span in firsts.items():
            yield Paragraph(entity, text.around(span.start, span.end, width))


def counted(paragraphs: Iterable[Paragraph], size: int) -> TermCounts:
    """Count all the paragraphs of each of `size` entities as one text."""
    owners: list[int] = []

    def texts() -> Iterator[list[str]]:
        for entity, words in paragraphs:
            owners.append(entity)
            yield words

    words = coded(texts())
    return TermCounts.of(Counts.of(np.array(owners, np.int64)[words.owners()], words.values, size))
