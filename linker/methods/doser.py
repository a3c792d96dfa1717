"""The thesis's algorithm 5. Line numbers below are the algorithm's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linker.candidates.lookup import Lookup, Senses
from linker.candidates.passages import Passage
from linker.index.arrays import Floats, Ints, group_max, offsets_of
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.index.vectors import unit_rows
from linker.methods.matchers.doc2vec import Doc2VecMatcher
from linker.methods.method import Ranking, Request
from linker.methods.pagerank import leads_clearly, page_rank, transition_probabilities

# Sections 8.2.4 and 8.4.1.
KEPT_BY_EACH_PRUNING = 8
TOPIC_THRESHOLD = 0.57
FIRST_JUMP_PROBABILITY = 0.1
FINAL_JUMP_PROBABILITY = 0.2
HIGH_PROBABILITY_MARGIN = 0.5
ABSTAINING_MARGIN = 0.3
KEPT_FOR_FINAL_LINKING = 4


@dataclass(slots=True)
class _Choice:
    """One form's candidates, narrowed step by step. Once one is left, the form is linked."""

    entities: Ints
    priors: Floats
    contexts: Floats
    ranking: Ranking

    def keep(self, places: Ints) -> None:
        self.entities, self.priors, self.contexts = (
            self.entities[places],
            self.priors[places],
            self.contexts[places],
        )

    def rank(self, scores: Floats) -> Floats:
        """Order the candidates by their scores, and return those in that order."""
        order = np.argsort(-scores.round(12), kind="stable")
        self.keep(order)
        shares = (scores[order] / scores.sum()).tolist()
        evidence = [
            {"prior": prior, "pagerank": share} | ({} if np.isnan(context) else {"context": context})
            for prior, share, context in zip(
                self.priors.tolist(), shares, self.contexts.tolist(), strict=True
            )
        ]
        self.ranking = Ranking(self.entities.tolist(), shares, evidence=evidence)
        return scores[order]


class Doser:
    most_forms = 60

    def __init__(self, index: Index, *, use_contexts: bool = True) -> None:
        self._lookup = Lookup(index)
        self._vectors = index.vectors
        contexts = index.context_vectors
        self._matcher = (
            Doc2VecMatcher.of_entities(contexts)
            if use_contexts and contexts and len(contexts.entities)
            else None
        )

    def rank(self, passages: Sequence[Passage], request: Request) -> list[Ranking]:
        return [ranking for passage in passages for ranking in self._link(passage, request)]

    def _link(self, passage: Passage, request: Request) -> list[Ranking]:
        senses = [self._lookup.senses(form, request.allowed) for form in passage.forms]
        ambiguous = any(len(found.entities) > 1 for found in senses)
        similarities = self._similarities(passage, senses, request, needed=ambiguous)
        choices = list(map(self._choice, senses, similarities, strict=True))
        if ambiguous:
            self._prune(choices)
            self._filter_by_topic(choices)
            # The topic node has no context (8.2.5): where contexts are in use, no edge leads into it.
            topic_context = 0.0 if request.matcher or self._matcher else np.nan
            self._link_the_probable(choices, topic_context)
            self._link_the_rest(choices, topic_context)
        return [choice.ranking for choice in choices]

    def _similarities(
        self, passage: Passage, senses: list[Senses], request: Request, *, needed: bool
    ) -> list[Floats]:
        candidates = Ragged.of_rows([found.entities for found in senses])
        owners, scores = candidates.owners(), np.full(len(candidates.values), np.nan)
        if needed and (matcher := request.matcher or self._matcher):
            contexts = [request.context(passage, form) for form in passage.forms]
            scores = matcher.scores(contexts, owners, candidates.values)
            # The edges' harmonic means need something on the scale of a cosine.
            if not isinstance(matcher, Doc2VecMatcher):
                scores /= group_max(owners, np.nan_to_num(scores), len(senses), floor=1e-9)[owners]
        return np.split(scores, candidates.offsets[1:-1])

    def _choice(self, senses: Senses, similarities: Floats) -> _Choice:
        entities = np.array(senses.entities, np.int64)
        if (described := ~np.isnan(similarities)).any():
            # Having no description is no evidence for an entity, or against it.
            similarities[~described] = similarities[described].clip(min=0).mean()
        ranking = Ranking(*senses, evidence=[{"prior": prior} for prior in senses.priors])
        return _Choice(entities, np.array(senses.priors), similarities, ranking)

    def _topic(self, choices: list[_Choice]) -> tuple[int, Floats]:
        """Return how many entities are linked, and the direction of their sum."""
        linked = np.array(sorted({int(c.entities[0]) for c in choices if len(c.entities) == 1}), np.int64)
        return len(linked), unit_rows(self._vectors[linked].sum(axis=0))

    def _prune(self, choices: list[_Choice]) -> None:
        """Keep the best by prior, the best by context, and the best of the rest by topic (8.2.4)."""
        linked, topic = self._topic(choices)
        for choice in choices:
            kept = np.arange(len(choice.entities)) < KEPT_BY_EACH_PRUNING
            if not kept.all() and not np.isnan(choice.contexts).any():
                kept[np.argsort(-choice.contexts, kind="stable")[:KEPT_BY_EACH_PRUNING]] = True
            if not kept.all() and linked > 1:
                closeness = np.where(kept, 0, self._vectors[choice.entities] @ topic)
                closest = np.argsort(-closeness, kind="stable")[:KEPT_BY_EACH_PRUNING]
                kept[closest[closeness[closest] > TOPIC_THRESHOLD]] = True
            choice.keep(kept.nonzero()[0])

    def _filter_by_topic(self, choices: list[_Choice]) -> None:
        """Lines 8 to 17."""
        linked, topic = self._topic(choices)
        for choice in choices if linked > 2 else ():
            closeness = self._vectors[choice.entities] @ topic
            if len(choice.entities) > 1 and len(fitting := (closeness > TOPIC_THRESHOLD).nonzero()[0]):
                if len(fitting) == 1:
                    choice.rank(closeness.astype(np.float64).clip(min=0))
                    choice.keep(np.arange(1))
                    topic = self._topic(choices)[1]
                else:
                    choice.keep(fitting)

    def _link_the_probable(self, choices: list[_Choice], topic_context: float) -> None:
        """Lines 18 to 24."""
        ranks = self._scores(choices, FIRST_JUMP_PROBABILITY, topic_context)
        for choice, scores in zip(choices, ranks, strict=True):
            if len(scores) > 1:
                certain = leads_clearly(choice.rank(scores), HIGH_PROBABILITY_MARGIN)
                choice.keep(np.arange(min(len(scores), 1 if certain else KEPT_FOR_FINAL_LINKING)))

    def _link_the_rest(self, choices: list[_Choice], topic_context: float) -> None:
        """Lines 25 to 32."""
        for place, choice in enumerate(choices):
            if len(choice.entities) > 1:
                scores = choice.rank(self._scores(choices, FINAL_JUMP_PROBABILITY, topic_context)[place])
                certain = leads_clearly(scores, ABSTAINING_MARGIN)
                choice.ranking = choice.ranking._replace(abstains=not certain)
                choice.keep(np.arange(1 if certain else 0))

    def _scores(self, choices: list[_Choice], jump_probability: float, topic_context: float) -> list[Floats]:
        """Return the PageRank of each form's candidates. The topic node comes last."""
        sizes = [len(choice.entities) for choice in choices]
        vectors = np.vstack(
            [self._vectors[np.concatenate([c.entities for c in choices])], self._topic(choices)[1]]
        )
        contexts = np.concatenate([*(c.contexts for c in choices), [topic_context]])
        priors = np.concatenate([*(c.priors / c.priors.sum() for c in choices), [0.0]])
        forms = np.arange(len(choices) + 1).repeat([*sizes, 1])
        scores = page_rank(transition_probabilities(vectors, contexts, forms), priors, jump_probability)
        return np.split(scores, offsets_of(sizes)[1:])[:-1]
