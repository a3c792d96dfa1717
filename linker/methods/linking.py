"""From documents to links: spot, rank, abstain."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from linker.candidates.passages import Span, passages_of
from linker.candidates.restriction import allowed_entities
from linker.candidates.spotting import spot
from linker.documents.model import Candidate, Document, Link, LinkedDocument, Mention
from linker.index.arrays import Bools
from linker.index.index import Index
from linker.index.text import Text
from linker.methods.doser import Doser
from linker.methods.method import Method, Ranking, Request
from linker.methods.names import check_method
from linker.methods.prior import Prior
from sparql.errors import InputError

_DIGITS = 4
_METHODS: dict[str, Callable[[Index], Method]] = {
    "auto": Doser,
    "doser": Doser,
    "doser-w2v": lambda index: Doser(index, use_contexts=False),
    "prior": Prior,
}


@dataclass(frozen=True, slots=True)
class Options:
    method: str = "auto"
    min_confidence: float | None = None
    types: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    explain: bool = False
    top: int = 10

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.top < 1:
            raise InputError(f"A ranking of {self.top} candidates shows nothing. Use 1 or more.")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"The least confidence is {self.min_confidence}. Use a number from 0 to 1.")


class Linking:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._method = cache(lambda name: _METHODS[name](index))
        self._allowed = lru_cache(maxsize=16)(self._restrict)
        self._described = lru_cache(maxsize=1 << 14)(self._describe)

    def link(self, documents: Sequence[Document], options: Options) -> list[LinkedDocument]:
        method = self._method(options.method)
        request = Request(self._allowed(options.types, options.sources), options.explain)
        texts = [Text(document.text) for document in documents]
        spans = [
            spot(text, self._index) if document.mentions is None else list(map(self._span, document.mentions))
            for document, text in zip(documents, texts, strict=True)
        ]
        passages = [passages_of(*pair, method.most_forms) for pair in zip(texts, spans, strict=True)]
        rankings = iter(method.rank([passage for parts in passages for passage in parts], request))
        results = []
        for document, found, parts in zip(documents, spans, passages, strict=True):
            links: dict[Span, Link] = {}
            for form in (form for passage in parts for form in passage.forms):
                answer = self._answer(next(rankings), options)
                links.update((span, Link(span.start, span.end, form.surface, *answer)) for span in form.spans)
            if document.mentions is None:
                ordered = [links[span] for span in found if links[span].entity is not None]
            else:
                ordered = [self._kept(m, links[s]) for m, s in zip(document.mentions, found, strict=True)]
            results.append(LinkedDocument(document, tuple(ordered), options.method))
        return results

    def _restrict(self, types: tuple[str, ...], sources: tuple[str, ...]) -> Bools | None:
        return allowed_entities(self._index.entities, types, sources) if types or sources else None

    def _span(self, mention: Mention) -> Span:
        iris = mention.entities if mention.settled else mention.candidates
        if iris is None:
            return Span(mention.start, mention.end)
        numbers = {self._index.entities.number(iri) for iri in iris}
        return Span(mention.start, mention.end, tuple(sorted(n for n in numbers if n is not None)))

    def _answer(
        self, ranking: Ranking, options: Options
    ) -> tuple[str | None, float, str | None, tuple[str, ...], tuple[Candidate, ...] | None]:
        """Return the fields of a Link that all mentions of a form share."""
        explained = self._explained(ranking, options.top) if options.explain else None
        if not ranking.entities:
            return None, 0.0, None, (), explained
        confidence = round(ranking.confidences[0], _DIGITS)
        if ranking.abstains if options.min_confidence is None else confidence < options.min_confidence:
            return None, confidence, None, (), explained
        iri, label, types = self._described(ranking.entities[0])
        return iri, confidence, label, types, explained

    def _explained(self, ranking: Ranking, top: int) -> tuple[Candidate, ...]:
        rows = zip(ranking.entities[:top], ranking.confidences, ranking.evidence, strict=False)
        return tuple(
            Candidate(
                *self._described(entity)[:2],
                round(confidence, _DIGITS),
                {kind: round(weight, _DIGITS) for kind, weight in evidence.items() if math.isfinite(weight)},
            )
            for entity, confidence, evidence in rows
        )

    def _kept(self, mention: Mention, link: Link) -> Link:
        """A link that the caller made stays as it is."""
        if not mention.settled:
            return link
        if not mention.entities:
            return Link(link.start, link.end, link.surface, None, 0.0)
        entity = self._index.entities.number(mention.entities[0])
        label, types = (None, ()) if entity is None else self._described(entity)[1:]
        return Link(link.start, link.end, link.surface, mention.entities[0], 1.0, label, types)

    def _describe(self, entity: int) -> tuple[str, str, tuple[str, ...]]:
        entities = self._index.entities
        return (
            entities.iri(entity),
            entities.labels[entity],
            tuple(entities.classes.take(entities.types[entity])),
        )
