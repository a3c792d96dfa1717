"""Letting the annotations of similar documents vote (section 5.3.2)."""

import numpy as np

from linker.index.arrays import (
    LOW,
    Floats,
    Ints,
    Tally,
    best_of_groups,
    distinct,
    group_max,
    look_up,
    places_in,
)
from linker.index.index import Index
from linker.index.ranking import RankingWeights, UserData
from linker.index.term_counts import Counts, word_code
from linker.methods.learning.features import Features
from linker.methods.matchers.overlap import Overlap
from linker.methods.method import Request
from linker.methods.names import VOTING_DOCUMENTS
from linker.methods.ranking.queries import Queries
from linker.methods.ranking.results import RankingLinker, Results, linear_scores
from sparql.errors import InputError

# Section 5.3.4.
FEATURES = Features.of({"string similarity": "+surface_cosine +surface_bm25 +context_cosine +context_bm25"})
_DOCUMENTS_COMPARED = 500
"""Of those that hold a common form, only the best by its BM25 meet its context, unless τ is larger."""


def learned_from_corpus(index: Index, method: str) -> tuple[UserData, RankingWeights]:
    if index.user_data is None or index.ranking_weights is None:
        corpus = "" if len(index.precedents.entities) else " --corpus FILE"
        raise InputError(
            f"The method {method} has not been trained on annotated documents in this linker. "
            f"Train it with: doser build DIR --method {method}{corpus}"
        )
    return index.user_data, index.ranking_weights


def document_features(queries: Queries, known: UserData, tau: int = VOTING_DOCUMENTS) -> tuple[Ints, Floats]:
    """Return form << 32 | document for the documents that hold all of a form's words, and their FEATURES."""
    cells = queries.surfaces.cells
    words = places_in(known.documents.vocabulary.words, cells.values & LOW)
    owners, documents = known.word_documents.gather(words[words >= 0])
    held = Tally.of(cells.values[words >= 0][owners] >> 32 << 32 | documents, np.ones(len(owners)))
    pairs = held.codes[held.sums == cells.lengths(held.codes >> 32)]
    by_surface = Overlap(queries.surfaces, pairs >> 32, known.documents, pairs & LOW)
    bm25 = by_surface.bm25()
    kept = np.sort(best_of_groups(pairs >> 32, bm25, max(tau, _DOCUMENTS_COMPARED)))
    pairs = pairs[kept]
    by_context = Overlap(queries.contexts, pairs >> 32, known.documents, pairs & LOW)
    columns = {
        "surface_cosine": by_surface.cosine()[kept],
        "surface_bm25": bm25[kept],
        "context_cosine": by_context.cosine(),
        "context_bm25": by_context.bm25(),
    }
    return pairs, FEATURES.matrix(columns)


def votes(documents: Ints, annotations: Counts) -> Tally:
    """Equations 5.5 and 5.6: from form << 32 | document to the score of each form << 32 | entity."""
    owners, entities, counts = annotations.gather(documents & LOW)
    voters = documents[owners]
    return Tally.of(voters >> 32 << 32 | entities, counts / annotations.totals[voters & LOW])


def voted(queries: Queries, found: Ints, relevance: Floats, known: UserData, tau: int) -> Results:
    """Let the τ most relevant of the documents `found` vote.

    The thesis lists all their entities, so the winner is the documents' main subject, whatever the
    mention says. Where some of them have been annotated on this very form, only those are listed.
    """
    cast = votes(found[best_of_groups(found >> 32, relevance, tau)], known.annotations)
    pairs = cast.codes[queries.admit(cast.codes >> 32, cast.codes & LOW)]
    phrases = np.array([word_code(key[:-1]) for key in queries.keys])
    named = known.surface_forms.at(pairs & LOW, phrases[pairs >> 32]) > 0
    pairs = pairs[named == group_max(pairs >> 32, named, len(queries))[pairs >> 32]]
    listed = distinct(np.append(pairs, queries.given))
    return Results.summed(listed, {"votes": look_up(pairs, cast[pairs], listed)})


class DocumentCentric(RankingLinker):
    def __init__(self, index: Index) -> None:
        super().__init__(index.entities)
        self._known, self._weights = learned_from_corpus(index, "document-centric")

    def results(self, queries: Queries, request: Request) -> Results:
        found, matrix = document_features(queries, self._known, request.tau)
        relevance = linear_scores(matrix, self._weights.documents)
        return voted(queries, found, relevance, self._known, request.tau)
