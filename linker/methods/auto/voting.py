"""Evidence from the corpus's documents: those like the passage, and the words beside their mentions."""

import numpy as np

from linker.index.arrays import (
    LOW,
    Floats,
    Tally,
    best_of_groups,
    group_max,
    group_sum,
    look_up,
    numbered,
    places_in,
)
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.index.surroundings import cues_around
from linker.index.traits import CHANNELS, LABEL_WORD, NEIGHBOUR, TYPE
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate

_SIMILAR_DOCUMENTS = 8
_DOCUMENTS_OF_A_TERM = 30
_SPANS_READ = 4


def precedent_columns(slate: Slate, links: Links, index: Index) -> dict[str, Floats]:
    """Let the corpus's most similar documents vote, for entities and for what entities have in common."""
    known, size, passage_terms = index.precedents, len(slate.entities), slate.wording.terms
    term_rows = places_in(known.terms, passage_terms & LOW)
    passages, term_rows = passage_terms[term_rows >= 0] >> 32, term_rows[term_rows >= 0]
    owners, places = known.term_documents.places(term_rows, _DOCUMENTS_OF_A_TERM)
    cosines = Tally.of_pairs(
        passages[owners], known.term_documents.values[places], known.term_weights[places] ** 2
    )
    nearest = best_of_groups(cosines.codes >> 32, cosines.sums, _SIMILAR_DOCUMENTS)
    passages, documents, say = (
        cosines.codes[nearest] >> 32,
        cosines.codes[nearest] & LOW,
        cosines.sums[nearest] ** 2,
    )
    say = say / (group_sum(passages, say, len(slate.passages)) + 0.005)[passages]
    owners, entities = known.document_entities.gather(documents)
    for_entities = Tally.of(passages[owners] << 32 | entities, say[owners])
    owners, places = known.document_links.places(documents)
    for_links = Tally.of(
        passages[owners] << 32 | known.document_links.values[places], say[owners] * known.link_shares[places]
    )

    columns = {"precedent": np.sqrt(for_entities[slate.passage_of_row << 32 | slate.entities])}
    # Rivals share most of their links, and sorted codes are found faster.
    codes, places = numbered(links.in_passage)
    usual = look_up(known.links, known.overall_shares, codes & LOW)[places]
    for name, shares in (("precedent", for_links[codes][places]), ("usual", usual)):
        strength = np.log1p(200 * shares) / 4
        best = group_max(links.cells, strength, size * len(CHANNELS)).reshape(size, len(CHANNELS))
        mean = links.mean(strength)
        columns |= {
            f"{name}_neighbours": best[:, NEIGHBOUR],
            f"{name}_types": mean[:, TYPE],
            f"{name}_words": mean[:, LABEL_WORD],
        }
    cues = (
        [
            sorted(
                {
                    cue
                    for span in form.spans[:_SPANS_READ]
                    for cue in cues_around(passage.text, span.start, span.end)
                }
            )
            for passage in slate.passages
            for form in passage.forms
        ]
        if len(known)
        else [[]] * len(slate.keys)
    )
    affinity = links.mean(
        known.surroundings.affinity(Ragged.of_rows(cues), slate.forms[links.rows], links.in_passage & LOW)
    )
    columns |= zip(("setting_neighbours", "setting_types", "setting_words"), affinity.T, strict=True)
    return columns
