"""What a corpus says beyond names: which entities, and which kinds of entity, go with which words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, group_sum, numbered, offsets_of
from linker.index.corpus import Annotated
from linker.index.everyday import EverydayWords
from linker.index.ragged import Ragged
from linker.index.surroundings import Surroundings
from linker.index.terms import Bags
from linker.index.text import Text
from linker.index.traits import Traits

_DOCUMENT_TERMS = 150
_LEAST_DOCUMENTS_PER_LINK = 3


@dataclass(frozen=True, slots=True)
class Precedents:
    terms: Ints
    term_documents: Ragged
    term_weights: Floats
    document_entities: Ragged
    document_links: Ragged
    link_shares: Floats
    """For each of a document's links, the share of its entities that have it."""
    entities: Ints
    entity_documents: Ints
    """How many documents have each of `entities`."""
    links: Ints
    overall_shares: Floats
    surroundings: Surroundings

    @classmethod
    def of(cls, corpus: Sequence[Annotated], traits: Traits, everyday: EverydayWords) -> Self:
        size = len(corpus)
        texts = [Text(document.text) for document in corpus]
        bags = Bags.of_texts(np.arange(size), (text.stems for text in texts), size, _DOCUMENT_TERMS, everyday)
        terms, term_of = numbered(bags.terms.values)
        by_term = np.lexsort((-bags.weights, term_of))
        annotated = Ragged.of_rows([sorted(set(document.entity_sequence())) for document in corpus])
        entities, entity_of = numbered(annotated.values)

        owners, links = traits.links.gather(annotated.values)
        pairs, pair_of = numbered(annotated.owners()[owners].astype(np.int64) << 32 | links)
        shares = np.bincount(pair_of) / annotated.lengths(pairs >> 32)
        links, link_of = numbered(pairs & LOW)
        kept = np.bincount(link_of)[link_of] >= _LEAST_DOCUMENTS_PER_LINK
        link_offsets = offsets_of(np.bincount(pairs[kept] >> 32, minlength=size))
        return cls(
            surroundings=Surroundings.of(corpus, texts, traits),
            terms=terms,
            term_documents=Ragged(offsets_of(np.bincount(term_of)), bags.terms.owners()[by_term]),
            term_weights=bags.weights[by_term],
            document_entities=annotated,
            document_links=Ragged(link_offsets, links[link_of[kept]]),
            link_shares=shares[kept].astype(np.float32),
            entities=entities,
            entity_documents=np.bincount(entity_of),
            links=links,
            overall_shares=group_sum(link_of, shares, len(links)) / (size + 10),
        )

    def __len__(self) -> int:
        return len(self.document_entities)
