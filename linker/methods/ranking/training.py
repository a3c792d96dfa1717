"""Learning to rank, on folds of the corpus that do not see their own annotations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kb_store.progress import Progress
from linker.candidates.passages import Span
from linker.candidates.sections import noted_passages
from linker.index.arrays import LOW, Bools, Floats, Ints, among, group_sum
from linker.index.corpus import Annotated
from linker.index.entities import Entities
from linker.index.index import Index
from linker.index.network import Network
from linker.index.ranking import CONTEXT_RANGE, RankingWeights, UserData
from linker.methods.adapting import folds
from linker.methods.learning.features import Features
from linker.methods.learning.fitting import Examples, Schedule, fit, new_network
from linker.methods.method import Request
from linker.methods.names import VOTING_DOCUMENTS
from linker.methods.ranking import document_centric, entity_centric, federated
from linker.methods.ranking.queries import Queries
from linker.methods.ranking.results import RankingLinker, Results, linear_scores

_LEAST_EXAMPLES_SEEN = 40_000
_MOST_EPOCHS = 300
_RATE = 0.1
_PULL = 0.1
"""Divided by the number of examples, it draws the weights towards their start."""
_STARTING_WEIGHT = 1.0
"""In standard deviations: a corpus too small to teach leaves every feature with an equal say."""
_TRUST_IN_OVERALL_RATE = 10
"""In answers: a subdomain with fewer is taken to be mostly like the rest."""


@dataclass(frozen=True, slots=True)
class _Batch:
    queries: Queries
    right: Ints
    """form << 32 | entity"""
    entity_rows: tuple[Ints, Floats]
    document_rows: tuple[Ints, Floats]
    known: UserData

    def examples(self, pairs: Ints, matrix: Floats, right: Bools | None = None) -> Examples:
        # A name that a document repeats counts for more, but not once for each time.
        weights = np.sqrt([len(form.spans) for form in self.queries.forms])
        return Examples.of(matrix, pairs >> 32, among(self.right, pairs) if right is None else right, weights)

    def document_examples(self) -> Examples:
        """A document is relevant if it annotates a right entity."""
        pairs, matrix = self.document_rows
        owners, entities, _ = self.known.annotations.gather(pairs & LOW)
        right = np.zeros(len(pairs), bool)
        right[owners[among(self.right, pairs[owners] >> 32 << 32 | entities)]] = True
        return self.examples(pairs, matrix, right)

    def results(self, for_entities: Network, for_documents: Network) -> tuple[Results, Results]:
        (pairs, matrix), (found, similarities) = self.entity_rows, self.document_rows
        relevance = linear_scores(similarities, for_documents)
        return (
            Results.weighted(pairs, len(self.queries), entity_centric.FEATURES, matrix, for_entities),
            document_centric.voted(self.queries, found, relevance, self.known, VOTING_DOCUMENTS),
        )


def names_entities(corpus: Sequence[Annotated]) -> bool:
    return any(document.entity_sequence() for document in corpus)


def learned_weights(index: Index, corpus: Sequence[Annotated], progress: Progress) -> RankingWeights:
    batches = list(_batches(index, corpus, progress))
    progress("Fitting the ranking linkers' weights")
    for_entities = _fitted(entity_centric.FEATURES, [batch.examples(*batch.entity_rows) for batch in batches])
    for_documents = _fitted(document_centric.FEATURES, [batch.document_examples() for batch in batches])
    lists = [batch.results(for_entities, for_documents) for batch in batches]
    rights = [batch.right for batch in batches]
    reliabilities = np.stack(
        [reliability(results, rights, index.entities) for results in zip(*lists, strict=True)], axis=1
    )
    examples = [
        batch.examples(*federated.federated_features(*both, index.entities, reliabilities))
        for batch, both in zip(batches, lists, strict=True)
    ]
    return RankingWeights(for_entities, for_documents, _fitted(federated.FEATURES, examples), reliabilities)


def reliability(lists: Sequence[Results], rights: Sequence[Ints], entities: Entities) -> Floats:
    """Return, for each subdomain, the share of a linker's answers from it that are right."""
    answers = [results.pairs[results.best(1)] for results in lists]
    hits = np.concatenate([among(*pair) for pair in zip(rights, answers, strict=True)])
    domains, size = federated.subdomains(entities, np.concatenate(answers) & LOW), len(entities.classes) + 1
    imagined = _TRUST_IN_OVERALL_RATE * hits.sum() / max(len(hits), 1)
    rates: Floats = (group_sum(domains, hits, size) + imagined) / (
        np.bincount(domains, minlength=size) + _TRUST_IN_OVERALL_RATE
    )
    return rates


def _batches(index: Index, corpus: Sequence[Annotated], progress: Progress) -> Iterator[_Batch]:
    done = 0
    for documents, unknowing in folds(corpus, index):
        progress("Learning to rank", done, len(corpus))
        done += len(documents)
        held_out = set(map(id, documents))
        known = UserData.of([other for other in corpus if id(other) not in held_out], len(index.entities))
        by_entity = entity_centric.EntityCentric(unknowing)
        passages, answers = [], []
        for document in documents:
            gold = {Span(start, end): entities for start, end, entities in document.annotations}
            for passage, golds in noted_passages(
                document.text, gold, RankingLinker.most_forms, index.everyday_words
            ):
                passages.append(passage)
                answers += [of_form[0] for of_form in golds]
        remaining = iter(answers)
        for queries in Queries.batches(passages, Request(context_words=2 * CONTEXT_RANGE)):
            right = [
                form << 32 | entity for form in range(len(queries)) for entity in sorted(next(remaining))
            ]
            yield _Batch(
                queries,
                np.array(right, np.int64),
                by_entity.features(queries, known),
                document_centric.document_features(queries, known),
                known,
            )


def _fitted(features: Features, parts: Sequence[Examples]) -> Network:
    """Fit to standardised features, since BM25 and Jaro-Winkler differ in scale, and undo that after."""
    examples, start = Examples.joined(parts), new_network(features, hinges=0, seed=0)
    start = replace(start, linear=_STARTING_WEIGHT * features.signs)
    if not (count := len(examples.weights)):
        return start
    means, spreads = examples.features.mean(axis=0), examples.features.std(axis=0)
    spreads[spreads < 1e-6] = 1
    standardised = replace(examples, features=(examples.features - means) / spreads)
    schedule = Schedule(min(_MOST_EPOCHS, _LEAST_EXAMPLES_SEEN // count + 3), _RATE, _PULL / count)
    fitted = fit(start, features, standardised, schedule, is_new=False)
    linear = fitted.linear / spreads
    return replace(fitted, linear=linear, offset=fitted.offset - linear @ means)
