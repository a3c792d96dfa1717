"""Ranking entities by their own fields: section 5.3.1, or without a corpus the 2013 paper's equation 7."""

import numpy as np

from linker.index.arrays import LOW, Floats, Ints
from linker.index.index import Index
from linker.index.ranking import UserData
from linker.methods.learning.features import Features
from linker.methods.matchers.overlap import FORMULAS, Overlap, WordMatcher
from linker.methods.method import Request
from linker.methods.ranking.evidence import co_occurrence, term_evidence
from linker.methods.ranking.naming import NameSearch
from linker.methods.ranking.queries import Queries
from linker.methods.ranking.results import RankingLinker, Results
from sparql.errors import InputError

# Table 5.3, in its order.
FEATURES = Features.of(
    {
        "string similarity": "+jaro_winkler +surface_name_cosine +surface_description_cosine "
        "+context_name_cosine +context_description_cosine +surface_description_bm25 "
        "+context_description_bm25",
        "prior": "+prior +sense_prior",
        "evidence": "+co_occurrence +term_evidence",
    }
)


class EntityCentric(RankingLinker):
    def __init__(self, index: Index) -> None:
        if index.entity_texts is None:
            raise InputError(
                "This linker is not trained for the method entity-centric. "
                "Train it with: doser build DIR --method entity-centric"
            )
        super().__init__(index.entities)
        self._texts, self._known, self._weights = index.entity_texts, index.user_data, index.ranking_weights
        self._search = NameSearch(index, self._texts.names.vocabulary)

    def results(self, queries: Queries, request: Request) -> Results:
        chooses_retrieval = request.weighting or request.name_query or request.matcher
        if chooses_retrieval or self._known is None or self._weights is None:
            return self._retrieved(queries, request)
        pairs, matrix = self.features(queries, self._known)
        return Results.weighted(pairs, len(queries), FEATURES, matrix, self._weights.entities)

    def features(self, queries: Queries, known: UserData) -> tuple[Ints, Floats]:
        """Return the candidates, as form << 32 | entity, and their FEATURES."""
        named = self._search.matches(queries)
        forms, entities = named.pairs >> 32, named.pairs & LOW
        by_surface = Overlap(queries.surfaces, forms, self._texts.descriptions, entities)
        by_context = Overlap(queries.contexts, forms, self._texts.descriptions, entities)
        columns = {
            "jaro_winkler": named.best(named.jaro_winkler),
            "surface_name_cosine": named.best(named.term_query().cosine()),
            "surface_description_cosine": by_surface.cosine(),
            "context_name_cosine": Overlap(queries.contexts, forms, self._texts.names, entities).cosine(),
            "context_description_cosine": by_context.cosine(),
            "surface_description_bm25": by_surface.bm25(),
            "context_description_bm25": by_context.bm25(),
            # A small corpus has seen few entities, so the KB's prior orders the rest.
            "prior": np.log((known.occurrences[entities] + 1) * self._entities.prior(entities)),
            "sense_prior": named.sense_priors,
            "co_occurrence": co_occurrence(queries.contexts, forms, entities, known),
            "term_evidence": term_evidence(queries.contexts, forms, entities, known),
        }
        return named.pairs, FEATURES.matrix(columns)

    def _retrieved(self, queries: Queries, request: Request) -> Results:
        """Equation 7: the surface form's score among the names, plus the context's in the description."""
        named, formula = self._search.matches(queries), FORMULAS[request.weighting or "tf-idf"]
        by_name = named.best(
            formula(named.term_query() if request.name_query == "term" else named.fuzzy_query())
        )
        listed = (by_name > 0) | ~queries.is_free[named.pairs >> 32]
        pairs = named.pairs[listed]
        matcher = request.matcher or WordMatcher(self._texts.descriptions, formula)
        by_context = np.nan_to_num(matcher.scores(queries.context_words, pairs >> 32, pairs & LOW))
        return Results.summed(pairs, {"name": by_name[listed], "context": by_context})
