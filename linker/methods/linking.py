"""From documents to links: spot, rank, abstain."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from linker.candidates.passages import Passage, Span, passages_of
from linker.candidates.restriction import allowed_entities
from linker.documents.model import Candidate, Document, Link, LinkedDocument, Mention
from linker.index.arrays import Bools, keep_scratch_memory
from linker.index.blas import one_blas_thread
from linker.index.index import Index
from linker.index.network import Models
from linker.index.ranking import CONTEXT_RANGE
from linker.index.text import Text
from linker.methods.auto.method import Auto
from linker.methods.doser import Doser
from linker.methods.matchers.choosing import matcher_of
from linker.methods.matchers.method import ByContext
from linker.methods.method import Method, Ranking, Request
from linker.methods.names import (
    CORPUS_METHODS,
    NAME_QUERIES,
    RANKING_METHODS,
    VOTING_DOCUMENTS,
    WEIGHTINGS,
    Matching,
    check_choice,
    check_method,
)
from linker.methods.prior import Prior
from linker.methods.ranking.document_centric import DocumentCentric
from linker.methods.ranking.entity_centric import EntityCentric
from linker.methods.ranking.federated import Federated
from linker.methods.spotting.spotter import Spotter
from sparql.errors import InputError

LEAST_CONFIDENCE_WHEN_SPOTTING = 0.3
_DIGITS = 4
_BATCH_FORMS = 2000
_METHODS: dict[str, Callable[[Index, Models], Method]] = {
    "auto": lambda index, models: Auto(index, models.ranker),
    "doser": lambda index, _: Doser(index),
    "doser-w2v": lambda index, _: Doser(index, use_contexts=False),
    "prior": lambda index, _: Prior(index),
    "context": lambda index, _: ByContext(index),
    "entity-centric": lambda index, _: EntityCentric(index),
    "document-centric": lambda index, _: DocumentCentric(index),
    "federated": lambda index, _: Federated(index),
}
_TAKEN_BY = {
    "matcher": ("doser", "context", "entity-centric"),
    "matcher_over": ("doser", "context", "entity-centric"),
    "context_words": ("doser", "context", *RANKING_METHODS),
    "weighting": ("entity-centric",),
    "name_query": ("entity-centric",),
    "tau": CORPUS_METHODS,
}
"""The options that only some methods take."""


@dataclass(frozen=True, slots=True)
class Options:
    method: str = "auto"
    min_confidence: float | None = None
    types: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    explain: bool = False
    top: int = 10
    matcher: str | None = None
    matcher_over: str | None = None
    context_words: int | None = None
    weighting: str | None = None
    name_query: str | None = None
    tau: int | None = None

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.top < 1:
            raise InputError(f"A ranking of {self.top} candidates shows nothing. Use 1 or more.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"The least confidence is {self.min_confidence}. Use a number from 0 to 1.")
        self.matching()
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_choice("name query", self.name_query, NAME_QUERIES)
        if self.tau is not None and self.tau < 1:
            raise InputError(f"A vote of {self.tau} documents decides nothing. Use 1 or more.")
        for option, methods in _TAKEN_BY.items():
            if getattr(self, option) is not None and self.method not in methods:
                raise InputError(
                    f"The method {self.method} takes no --{option.replace('_', '-')}. "
                    f"Leave it out, or use one of the methods: {', '.join(methods)}."
                )

    def matching(self) -> Matching:
        usual = 2 * CONTEXT_RANGE if self.method in RANKING_METHODS else None
        words = usual if self.context_words is None else self.context_words
        return Matching.of(self.matcher, self.matcher_over, words)


class Linking:
    def __init__(self, index: Index, models: Models) -> None:
        keep_scratch_memory()
        self._index = index
        self._spotter = Spotter(index, models.spotter)
        self._method = cache(lambda name: _METHODS[name](index, models))
        self._matcher = cache(lambda name, over: matcher_of(index, Matching(name, over)))
        self._allowed = lru_cache(maxsize=16)(self._restrict)
        self._described = lru_cache(maxsize=1 << 14)(self._describe)
        self._class = lru_cache(maxsize=1 << 14)(index.entities.classes.__getitem__)
        self._kbs = list(index.federation.kbs)

    @one_blas_thread()
    def link(self, documents: Sequence[Document], options: Options) -> list[LinkedDocument]:
        method = self._method(options.method)
        request = self.request(options)
        texts = [Text(document.text) for document in documents]
        bare = [text for text, document in zip(texts, documents, strict=True) if document.mentions is None]
        spotted = iter(self._spotter.spot(bare) if bare else ())
        spans: list[Collection[Span]] = [
            next(spotted) if document.mentions is None else list(map(self._span, document.mentions))
            for document in documents
        ]
        passages = [passages_of(*pair, method.most_forms) for pair in zip(texts, spans, strict=True)]
        rankings = (ranking for batch in _batches(passages) for ranking in method.rank(batch, request))
        results = []
        for document, found, parts in zip(documents, spans, passages, strict=True):
            forms = (form for passage in parts for form in passage.forms)
            ranked = {
                span: ranking for form, ranking in zip(forms, rankings, strict=False) for span in form.spans
            }
            if isinstance(found, dict):
                links = (
                    self.answer(document.text, span, ranked[span], options, chance)
                    for span, chance in found.items()
                )
                answers = tuple(link for link in links if link.entity is not None)
            else:
                pairs = zip(document.mentions or (), found, strict=True)
                answers = tuple(
                    self._kept(m, self.answer(document.text, span, ranked[span], options))
                    for m, span in pairs
                )
            results.append(LinkedDocument(document, answers, options.method))
        return results

    def request(self, options: Options) -> Request:
        matching = options.matching()
        matched = options.method == "context" or options.matcher or options.matcher_over
        return Request(
            self._allowed(options.types, options.sources),
            options.explain,
            self._matcher(matching.name, matching.over) if matched else None,
            matching.words,
            options.weighting,
            options.name_query,
            options.tau or VOTING_DOCUMENTS,
        )

    def _restrict(self, types: tuple[str, ...], sources: tuple[str, ...]) -> Bools | None:
        return allowed_entities(self._index, types, sources) if types or sources else None

    def _span(self, mention: Mention) -> Span:
        iris = mention.entities if mention.settled else mention.candidates
        if iris is None:
            return Span(mention.start, mention.end)
        numbers = {self._index.entities.number(iri) for iri in iris}
        return Span(mention.start, mention.end, tuple(sorted(n for n in numbers if n is not None)))

    def answer(
        self, text: str, span: Span, ranking: Ranking, options: Options, chance: float | None = None
    ) -> Link:
        """For a span that was found, not given, `chance` is the probability that it is a mention at all."""
        place = span.start, span.end, text[span.start : span.end]
        scale = 1.0 if chance is None else chance
        explained = self._explained(ranking, options.top, scale) if options.explain else None
        confidence = round(ranking.confidences[0] * scale, _DIGITS) if ranking.entities else 0.0
        if options.min_confidence is not None:
            abstains = confidence < options.min_confidence
        else:
            abstains = ranking.abstains or (
                chance is not None and confidence < LEAST_CONFIDENCE_WHEN_SPOTTING
            )
        if abstains or not ranking.entities:
            return Link(*place, None, confidence, ranking=explained)
        iri, label, types, source, twins = self._described(ranking.entities[0])
        return Link(*place, iri, confidence, label, types, explained, source, twins)

    def _explained(self, ranking: Ranking, top: int, scale: float) -> tuple[Candidate, ...]:
        rows = zip(ranking.entities[:top], ranking.confidences, ranking.evidence, strict=False)
        return tuple(
            Candidate(
                *self._described(entity)[:2],
                round(confidence * scale, _DIGITS),
                {kind: round(weight, _DIGITS) for kind, weight in evidence.items()},
            )
            for entity, confidence, evidence in rows
        )

    def _kept(self, mention: Mention, link: Link) -> Link:
        """A link that the caller made stays as it is."""
        if not mention.settled:
            return link
        if not mention.entities:
            return Link(link.start, link.end, link.surface, None, 0.0)
        kept = Link(link.start, link.end, link.surface, mention.entities[0], 1.0)
        return replace(self.resolved(kept) or kept, entity=kept.entity)

    def resolved(self, link: Link) -> Link | None:
        """Return the link with what the KB knows of its entity, or None if the KB lacks that."""
        entity = self._index.entities.number(link.entity) if link.entity else None
        if entity is None:
            return None
        iri, label, types, source, twins = self._described(entity)
        return replace(link, entity=iri, label=label, types=types, source=source, twins=twins)

    def _describe(self, entity: int) -> tuple[str, str, tuple[str, ...], str, tuple[str, ...]]:
        entities, federation = self._index.entities, self._index.federation
        return (
            entities.iri(entity),
            entities.labels[entity],
            tuple(map(self._class, entities.types[entity].tolist())),
            self._kbs[federation.kb_of.item(entity)],
            tuple(federation.twin_iris.take(federation.twins[entity])),
        )


def _batches(documents: list[list[Passage]]) -> Iterator[list[Passage]]:
    """A book is ranked a part at a time, which bounds the memory."""
    batch: list[Passage] = []
    forms = 0
    for passage in (passage for passages in documents for passage in passages):
        batch.append(passage)
        if (forms := forms + len(passage.forms)) >= _BATCH_FORMS:
            yield batch
            batch, forms = [], 0
    yield batch
