"""NIF triples to documents, one for each context."""

import sys
from collections import defaultdict
from collections.abc import Mapping
from itertools import filterfalse
from operator import itemgetter
from typing import NamedTuple

from pyoxigraph import NamedNode

from linker.documents import spelling as s
from linker.documents.descriptions import Description, Descriptions, described
from linker.documents.model import Document, Mention
from linker.documents.naming import is_nil
from linker.documents.nif_contexts import contexts_in, keys_of, shared_triples, text_of, with_named_contexts
from linker.documents.nif_origin import NifOrigin
from linker.documents.nif_spans import Span, index_of, is_mention, place
from linker.documents.unread import without_faults
from sparql.errors import InputError

MAX_TWINS = 300
"""DBpedia has about one for each language."""


def read_nif(graph: Descriptions, name: str) -> list[Document]:
    return without_faults(nif_outcomes(graph, name))


def nif_outcomes(graph: Descriptions, name: str) -> list[Document | InputError]:
    """Return each context's document or its first fault, and then the faults of spans without one."""
    outcomes = _NifFile(with_named_contexts(graph)).outcomes()
    return [
        InputError(f"{name}: {each}") if isinstance(each, str) else each
        for each in outcomes
        or ["the RDF holds no document. Add a nif:Context with its text as nif:isString."]
    ]


class _Placed(NamedTuple):
    mentions: tuple[Mention, ...]
    strings: Mapping[tuple[int, int], str]
    index_base: int


class _NifFile:
    def __init__(self, graph: Descriptions) -> None:
        self.graph, self.contexts = graph, dict.fromkeys(contexts_in(graph))
        self.faults: dict[str, str] = {}
        """By context or, for a span that has none, by span."""
        self.texts: dict[str, str] = {}
        self.begins: dict[str, int] = {}
        for context in self.contexts:
            try:
                self.texts[context] = text_of(context, graph[context])
                self._begin(context)
            except InputError as error:
                self.faults[context] = str(error)
        self.twins = self._twins()
        self.entities: dict[tuple[str, ...], tuple[str, ...]] = {}

    def outcomes(self) -> list[Document | str]:
        if not self.contexts:
            return []
        spans, owners = self._spans_and_owners()
        placed: dict[str, _Placed] = {}
        for context in filterfalse(self.faults.__contains__, self.contexts):
            try:
                placed[context] = self._placed(context, spans[context])
            except InputError as error:
                self.faults[context] = str(error)
        own, other = shared_triples(self.graph, owners, list(placed))
        keys, subjects = keys_of(self.texts, self.begins), frozenset(self.graph)

        def document(context: str) -> Document:
            name, (mentions, strings, base) = s.value_of(context), placed[context]
            others = described(other[context])
            origin = NifOrigin(NamedNode(name), keys[context], own[context], others, strings, base, subjects)
            return Document(self.texts[context], mentions or None, name, nif=origin)

        return [self.faults.get(node) or document(node) for node in self.contexts | self.faults]

    def _begin(self, node: str) -> int:
        if node not in self.begins:
            self.begins[node] = index_of(node, self.graph[node], s.BEGIN_INDEX) or 0
        return self.begins[node]

    def _twins(self) -> dict[str, list[str]]:
        twins: dict[str, list[str]] = defaultdict(list)
        for node, description in self.graph.items():
            for twin in description.get(s.SAME_AS, ()):
                twins[node].append(twin)
                twins[twin].append(node)
        return twins

    def _spans_and_owners(self) -> tuple[dict[str, list[Span]], dict[str, str]]:
        """The strings of each context, and the context of each node that is part of a document."""
        spans: dict[str, list[Span]] = defaultdict(list)
        owners = {context: context for context in self.contexts}
        for node, description in self.graph.items():
            if s.REFERENCE_CONTEXT not in description and s.ANCHOR_OF not in description:
                continue
            if node in self.contexts and node not in description.get(s.REFERENCE_CONTEXT, ()):
                continue
            context, sentence = _reference(description), None
            if context is not None and context not in self.contexts:
                context, sentence = _reference(self.graph.get(context, {})), context
            if context is None or context not in self.contexts:
                if is_mention(description):
                    self.faults[node] = (
                        f"the span {node} has no text. Give it exactly one nif:referenceContext, "
                        "which names a context of this input that has a nif:isString."
                    )
                continue
            owners[node] = context
            for unit in description.get(s.ANNOTATION_UNIT, ()):
                owners.setdefault(unit, context)
            if context in self.faults:
                continue
            try:
                begin, end = (
                    index_of(node, description, s.BEGIN_INDEX),
                    index_of(node, description, s.END_INDEX),
                )
                if begin is not None and end is not None:
                    spans[context].append(
                        Span(node, description, begin, end, self._begin(sentence) if sentence else 0)
                    )
                elif is_mention(description):
                    raise InputError(
                        f"the span {node} has no offsets. Give it nif:beginIndex and nif:endIndex."
                    )
            except InputError as error:
                self.faults.setdefault(context, str(error))
        return spans, owners

    def _placed(self, context: str, spans: list[Span]) -> _Placed:
        text, begin = self.texts[context], self.begins[context]
        given: list[Span] = []
        structure: list[Span] = []
        for span in spans:
            (given if is_mention(span.description) else structure).append(span)
        wider = place(given, text, begin)

        def offsets(span: Span) -> tuple[int, int]:
            shift = -begin if wider else span.sentence_begin
            return span.begin + shift, span.end + shift

        placed = sorted([(offsets(span), span) for span in given], key=itemgetter(0))
        mentions = tuple([self._mention(span, start, end) for (start, end), span in placed])
        # Later entries win: a found span reuses a mention before a word, and a linked mention before all.
        strings = {
            offsets(span): span.node
            for span in structure
            if span.fault(text, offsets(span)[0] - span.begin) is None
        }
        strings |= {at: span.node for at, span in placed if s.TA_IDENT_REF not in span.description}
        strings |= {at: span.node for at, span in placed if s.TA_IDENT_REF in span.description}
        return _Placed(mentions, strings, begin if wider else 0)

    def _mention(self, span: Span, start: int, end: int) -> Mention:
        links, node = tuple(span.description.get(s.TA_IDENT_REF, ())), s.node_of(span.node)
        if not links:
            return Mention(start, end, nif_node=node)
        if (entities := self.entities.get(links)) is None:
            if not all(map(s.is_node, links)):
                raise InputError(f"the itsrdf:taIdentRef of {span.node} is not an IRI. Write it as <IRI>.")
            names = list(filterfalse(is_nil, links))
            if sum(len(self.twins.get(link, ())) for link in links) > MAX_TWINS:
                raise InputError(f"the link of {span.node} has over {MAX_TWINS:,} owl:sameAs. Remove some.")
            if self.twins:
                names += [twin for link in names for twin in self.twins.get(link, ()) if not is_nil(twin)]
            entities = self.entities[links] = tuple(
                {sys.intern(name[1:-1]): None for name in names if s.is_iri(name)}
            )
        return Mention(start, end, entities=entities, settled=True, nif_node=node)


def _reference(description: Description) -> str | None:
    targets = description.get(s.REFERENCE_CONTEXT, ())
    return targets[0] if len(targets) == 1 else None
