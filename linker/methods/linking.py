"""From documents to links: cut into sections, spot, rank, abstain."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain

from linker.candidates.passages import Span, passages_of
from linker.candidates.restriction import allowed_entities
from linker.candidates.sections import Section, sections_of
from linker.documents.limits import check_answers
from linker.documents.model import Document, Link, LinkedDocument, Mention
from linker.index.arrays import Bools, keep_scratch_memory
from linker.index.blas import one_blas_thread
from linker.index.index import Index
from linker.index.network import Models
from linker.methods.answers import Answers
from linker.methods.auto.method import Auto
from linker.methods.doser import Doser
from linker.methods.matchers.choosing import matcher_of
from linker.methods.matchers.method import ByContext
from linker.methods.method import Method, Ranking, Request
from linker.methods.names import VOTING_DOCUMENTS, Matching
from linker.methods.options import Options
from linker.methods.prior import Prior
from linker.methods.ranking.document_centric import DocumentCentric
from linker.methods.ranking.entity_centric import EntityCentric
from linker.methods.ranking.federated import Federated
from linker.methods.spotting.spotter import Spotter

LEAST_CONFIDENCE_WHEN_SPOTTING = 0.3
_BATCH_LENGTH = 250_000
"""In code points. This and the next bound the memory that a book takes beside its links."""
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


class Linking:
    def __init__(self, index: Index, models: Models) -> None:
        keep_scratch_memory()
        self._index = index
        self._spotter = Spotter(index, models.spotter)
        self._method = cache(lambda name: _METHODS[name](index, models))
        self._matcher = cache(lambda name, over: matcher_of(index, Matching(name, over)))
        self._allowed = lru_cache(maxsize=16)(self._restrict)
        self.answers = Answers(index)

    @one_blas_thread()
    def link(self, documents: Sequence[Document], options: Options) -> list[LinkedDocument]:
        method, request = self._method(options.method), self.request(options)
        given = [
            None if each.mentions is None else list(map(self._span, each.mentions)) for each in documents
        ]
        sections = (
            (number, section)
            for number, (document, spans) in enumerate(zip(documents, given, strict=True))
            for section in sections_of(document.text, spans, self._index.everyday_words)
        )
        links: list[dict[Span, Link]] = [{} for _ in documents]
        for batch in _batches(sections, lambda pair: len(pair[1].text.string), _BATCH_LENGTH):
            answered = self._answered(
                [section for _, section in batch], method, request, options.min_confidence
            )
            for (number, _), answers in zip(batch, answered, strict=True):
                document, so_far = documents[number], links[number]
                check_answers(document, len(so_far) + len(answers), options.top if options.explain else 0)
                for span, ranking, chance in answers:
                    surface = document.text[span.start : span.end]
                    so_far[span] = self.answers.link(span.start, surface, ranking, options, chance)
        return [self._linked(*each, options) for each in zip(documents, given, links, strict=True)]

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

    def _answered(
        self, sections: list[Section], method: Method, request: Request, least: float | None
    ) -> Iterator[list[tuple[Span, Ranking, float]]]:
        """Yield each section's spans, as placed in the document, with their rankings and `chance`."""
        bare = [section.text for section in sections if section.spans is None]
        spotted = iter(self._spotter.spot(bare, least) if bare else ())
        chances = [
            next(spotted) if s.spans is None else dict.fromkeys(s.spans.values(), 1.0) for s in sections
        ]
        passages = [
            passages_of(s.text, spans, method.most_forms) for s, spans in zip(sections, chances, strict=True)
        ]
        batches = _batches(chain.from_iterable(passages), lambda passage: len(passage.forms), _BATCH_FORMS)
        rankings = (ranking for batch in batches for ranking in method.rank(batch, request))
        for (start, _, given), found, parts in zip(sections, chances, passages, strict=True):
            forms = (form for passage in parts for form in passage.forms)
            ranked = {
                span: ranking for form, ranking in zip(forms, rankings, strict=False) for span in form.spans
            }
            places = {Span(start + s.start, start + s.end): s for s in found} if given is None else given
            yield [(span, ranked[place], found[place]) for span, place in places.items()]

    def _linked(
        self, document: Document, given: list[Span] | None, links: dict[Span, Link], options: Options
    ) -> LinkedDocument:
        if given is None:
            least = LEAST_CONFIDENCE_WHEN_SPOTTING if options.min_confidence is None else 0
            answers = (link for link in links.values() if link.entity and link.confidence >= least)
            return LinkedDocument(document, tuple(answers), options.method)
        kept = map(self.answers.kept, document.mentions or (), map(links.__getitem__, given), strict=True)
        return LinkedDocument(document, tuple(kept), options.method)


def _batches[Item](items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        if (size := size + size_of(item)) >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
