"""The linker as a spaCy pipeline component. spaCy finds it through the `spacy_factories` entry point."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

from linker.documents.model import Document, Link, Mention
from sparql.errors import InputError

_NIL = "NIL"
"""As spaCy's own entity linker writes it."""
_SPOTTED_LABEL = "ENTITY"
_MOST_TYPED_CANDIDATES = 100


@dataclass(frozen=True, slots=True)
class Config:
    directory: str
    spans_key: str | None
    labels: list[str] | None
    types: dict[str, str | list[str]]
    spot: bool
    method: str
    min_confidence: float | None
    top: int
    options: dict[str, Any]


class LinkerComponent:
    def __init__(self, config: Config) -> None:
        # spaCy imports this module for every pipeline, whether it links or not.
        from linker.api import Linker, LinkOptions

        if config.spot and (config.labels is not None or config.types):
            raise InputError('"labels" and "types" act on the labels of a NER. Leave them out with "spot".')
        self._config = config
        self._linker = Linker.open(config.directory)
        self._options = LinkOptions(method=config.method, min_confidence=config.min_confidence)
        self._options.update(cast(LinkOptions, config.options))
        if config.top:
            self._options.update({"explain": True, "top": config.top})
        # A mistyped option or type fails here, not at the first document that needs it.
        for types in ((), *config.types.values()):
            self._linker.link("", **self._options | {"types": types})
        for extension in ("doser_confidence", "doser_label", "doser_ranking"):
            Span.set_extension(extension, default=None, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process maps the linker's files itself."""
        return type(self), (replace(self._config, directory=str(self._linker.directory)),)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            (self._spot if self._config.spot else self._link)(batch)
            yield from batch

    def _link(self, docs: Sequence[Doc]) -> None:
        every = [self._spans(doc) for doc in docs]
        labels = self._config.labels
        wanted = [[s for s in spans if labels is None or s.label_ in labels] for spans in every]
        results = self._linker.link_all(self._documents(docs, wanted), **self._options)
        for doc, spans, linked, links in zip(docs, every, wanted, results, strict=True):
            for span, link in zip(linked, links, strict=True):
                _annotate(span, link)
            self._store(doc, spans)

    def _documents(self, docs: Sequence[Doc], spans: Sequence[Sequence[Span]]) -> Iterator[Document]:
        """Types restrict a whole call, so each label's candidates are found first, then linked together."""
        texts = [doc.text for doc in docs]
        mentions = [[Mention(span.start_char, span.end_char) for span in row] for row in spans]
        for label, types in self._config.types.items():
            places = [[n for n, span in enumerate(row) if span.label_ == label] for row in spans]
            results = self._linker.link_all(
                (
                    Document(text, tuple(row[n] for n in chosen))
                    for text, row, chosen in zip(texts, mentions, places, strict=True)
                ),
                **self._options | {"types": types, "explain": True, "top": _MOST_TYPED_CANDIDATES},
            )
            for row, chosen, links in zip(mentions, places, results, strict=True):
                for n, link in zip(chosen, links, strict=True):
                    row[n] = replace(row[n], candidates=tuple(c.entity for c in link.ranking or ()))
        return map(Document, texts, map(tuple, mentions), strict=True)

    def _spot(self, docs: Sequence[Doc]) -> None:
        key = self._config.spans_key
        results = self._linker.link_all((doc.text for doc in docs), **self._options)
        for doc, links in zip(docs, results, strict=True):
            found: dict[Span, Link] = {}
            for link in links:
                span = doc.char_span(link.start, link.end, _SPOTTED_LABEL, alignment_mode="expand")
                if span and (key is not None or not any(token.ent_type for token in span)):
                    found.setdefault(span, link)
            # Widened to whole tokens, two mentions may overlap.
            pairs = [(span, found[span]) for span in filter_spans(found)]
            earlier = list(doc.ents if key is None else doc.spans.get(key, ()))
            self._store(doc, earlier + [_annotate(*pair) for pair in pairs])

    def _spans(self, doc: Doc) -> list[Span]:
        key = self._config.spans_key
        if not (doc.has_annotation("ENT_IOB") if key is None else key in doc.spans):
            place = "doc.ents" if key is None else f"doc.spans[{key!r}]"
            raise InputError(f'Nothing has set {place}. Add a NER before this component, or set "spot".')
        return list(doc.ents if key is None else doc.spans[key])

    def _store(self, doc: Doc, spans: list[Span]) -> None:
        """spaCy hands out copies of its spans, so a changed one has to be put back."""
        key = self._config.spans_key
        if key is None:
            doc.set_ents(spans, default="unmodified")
        else:
            # A span categoriser keeps its scores in the group's attrs.
            attrs = doc.spans[key].attrs if key in doc.spans else {}
            doc.spans[key] = spans
            doc.spans[key].attrs = attrs


def _annotate(span: Span, link: Link) -> Span:
    span.kb_id_ = link.entity or _NIL
    span._.doser_confidence = link.confidence
    span._.doser_label = link.label
    # Plain values, which Doc.to_bytes can write.
    span._.doser_ranking = None if link.ranking is None else list(map(asdict, link.ranking))
    return span


# Last, because spaCy reads the annotations at once.
@Language.factory(
    "doser",
    default_config={
        "spans_key": None,
        "labels": None,
        "types": {},
        "spot": False,
        "method": "auto",
        "min_confidence": None,
        "top": 0,
        "options": {},
    },
    assigns=["token.ent_kb_id", "span._.doser_confidence", "span._.doser_label", "span._.doser_ranking"],
)
def make_component(
    nlp: Language,
    name: str,
    directory: str,
    spans_key: str | None,
    labels: list[str] | None,
    types: dict[str, str | list[str]],
    spot: bool,
    method: str,
    min_confidence: float | None,
    top: int,
    options: dict[str, Any],
) -> LinkerComponent:
    return LinkerComponent(
        Config(directory, spans_key, labels, types, spot, method, min_confidence, top, options)
    )
