"""One linked document as NIF: the caller's triples, and ours added to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pyoxigraph import NamedNode

from linker.documents import naming
from linker.documents import spelling as s
from linker.documents.descriptions import Descriptions
from linker.documents.model import Candidate, Document, Link, LinkedDocument, Mention
from linker.documents.nif_spans import index_of
from linker.documents.vocabulary import NIF

_About = dict[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class DescribedAnswer:
    key: str
    context: str
    own: Descriptions
    """About the context, its strings and their annotation units."""
    other: Descriptions
    """What else the caller sent with it."""


def described_answer(result: LinkedDocument) -> DescribedAnswer:
    document = result.document
    draft = _Draft(document, _annotator(result.method))
    given = [None] * len(result.links) if document.mentions is None else document.mentions
    for mention, link in zip(given, result.links, strict=True):
        draft.add_link(link, mention)
    other = document.nif.other if document.nif else {}
    return DescribedAnswer(naming.key_of(document), draft.context, draft.graph, other)


@lru_cache(maxsize=64)
def _annotator(method: str) -> str:
    return str(naming.annotator_node(method))


@lru_cache(maxsize=4096)
def _entity(name: str) -> str:
    return str(naming.entity_node(name))


def _index(offset: int) -> str:
    return f'"{offset}"^^{s.NON_NEGATIVE_INTEGER}'


def _double(number: float) -> str:
    return f'"{float(number)!r}"^^{s.DOUBLE}'


def _part_of(node: str, kind: str, number: int) -> str:
    return f"{node}{kind}{number}" if s.is_blank(node) else f"<{naming.inside(node[1:-1])}{kind}={number}>"


def _add(about: _About, predicate: str, value: str) -> None:
    if predicate not in about:
        about[predicate] = [value]
    elif value not in about[predicate]:
        about[predicate] = [*about[predicate], value]


class _Draft:
    """Adds only what a node lacks: a second offset, anchor or link would change what the caller said."""

    def __init__(self, document: Document, annotator: str) -> None:
        self.text = document.text
        self.origin = origin = document.nif
        self.annotator = annotator
        self.prefix, scheme = naming.prefix_and_scheme(document)
        self.scheme, self.scheme_class = naming.URI_SCHEMES[scheme], f"<{NIF}{scheme}>"
        self.graph: dict[str, _About] = {}
        if origin:
            self.graph = {node: dict(about) for node, about in origin.own.items()}
        whole = origin.context if origin else NamedNode(self._scheme_name(0, len(self.text))[1:-1])
        self.context = str(whole)
        self.index_base = origin.index_base if origin else 0
        self.repeats: dict[str, int] = {}
        self.answered: set[tuple[int, int, str | None]] = set()
        self._describe_context()
        if name := naming.shown_id(document):
            self.graph[self.context][s.ID] = [s.literal(name)]

    def _describe_context(self) -> None:
        about = self.graph.setdefault(self.context, {s.TYPE: [s.CONTEXT, s.STRING, self.scheme_class]})
        _add(about, s.TYPE, s.CONTEXT)
        begin = index_of(self.context, about, s.BEGIN_INDEX) or 0
        about.setdefault(s.BEGIN_INDEX, [_index(begin)])
        about.setdefault(s.END_INDEX, [_index(begin + len(self.text))])
        if s.IS_STRING not in about:
            about[s.IS_STRING] = [s.literal(self.text)]

    def add_link(self, link: Link, mention: Mention | None) -> None:
        answer = link.start, link.end, link.entity
        if mention and self.origin and mention.nif_node is not None:
            node = str(mention.nif_node)
            about = self.graph.setdefault(node, {})
        elif answer in self.answered:
            return
        else:
            node = (self.origin.strings.get(answer[:2]) if self.origin else None) or self._new_string(link)
            about = self.graph.setdefault(node, {})
            if s.TA_IDENT_REF not in about:
                _add(about, s.TYPE, s.PHRASE)
        self.answered.add(answer)
        if s.ANCHOR_OF not in about:
            about[s.ANCHOR_OF] = [s.literal(self.text[link.start : link.end])]
        if s.BEGIN_INDEX not in about:
            about[s.BEGIN_INDEX] = [_index(self.index_base + link.start)]
        if s.END_INDEX not in about:
            about[s.END_INDEX] = [_index(self.index_base + link.end)]
        about.setdefault(s.REFERENCE_CONTEXT, [self.context])
        if s.TA_IDENT_REF in about:
            return
        entity = str(naming.nil_node(link.surface)) if link.entity is None else _entity(link.entity)
        about[s.TA_IDENT_REF] = [entity]
        if not (mention and mention.settled):
            self._add_findings(node, about, link)

    def _add_findings(self, node: str, about: _About, link: Link) -> None:
        if link.entity is not None:
            # A recogniser before us may have used taConfidence for its class.
            _add(
                about,
                s.TA_IDENT_CONF if s.TA_CONFIDENCE in about else s.TA_CONFIDENCE,
                _double(link.confidence),
            )
            if link.types:
                classes = (*about.get(s.TA_CLASS_REF, ()), *map(_entity, link.types))
                about[s.TA_CLASS_REF] = list(dict.fromkeys(classes))
            if link.source is not None:
                about.setdefault(s.TA_SOURCE, [s.literal(link.source)])
        elif link.confidence > 0:
            _add(about, s.REJECTED_CONFIDENCE, _double(link.confidence))
        _add(about, s.TA_ANNOTATORS_REF, _annotator(naming.USER) if link.corrected else self.annotator)
        if link.ranking:
            units = [self._add_rival(node, *ranked) for ranked in enumerate(link.ranking, start=1)]
            about[s.ANNOTATION_UNIT] = list(dict.fromkeys((*about.get(s.ANNOTATION_UNIT, ()), *units)))

    def _add_rival(self, node: str, rank: int, candidate: Candidate) -> str:
        unit = self._unused(_part_of(node, "rank", rank))
        self.graph[unit] = {
            s.TYPE: [s.ANNOTATION_UNIT_CLASS],
            s.RANK: [f'"{rank}"^^{s.INTEGER}'],
            s.TA_IDENT_REF: [_entity(candidate.entity)],
            s.CONFIDENCE: [f'"{candidate.confidence:.6f}"^^{s.DECIMAL}'],
        }
        return unit

    def _new_string(self, link: Link) -> str:
        name = self._scheme_name(link.start, link.end)
        if name == self.context and self._can_be_own_mention(link):
            return name
        node = self._unused(name)
        self.graph[node] = {s.TYPE: [s.STRING, self.scheme_class] if node == name else [s.STRING]}
        return node

    def _can_be_own_mention(self, link: Link) -> bool:
        """As in GERBIL's own output, a mention of the whole text shares the context's node."""
        description = self.graph[self.context]
        return (
            s.REFERENCE_CONTEXT not in description
            and s.TA_IDENT_REF not in description
            and index_of(self.context, description, s.END_INDEX) == link.end
        )

    def _scheme_name(self, start: int, end: int) -> str:
        return f"<{self.prefix}{self.scheme(self.text, start, end)}>"

    def _unused(self, name: str) -> str:
        node = name
        while node in self.graph or (self.origin and node in self.origin.file_subjects):
            self.repeats[name] = self.repeats.get(name, 1) + 1
            node = _part_of(name, "n", self.repeats[name])
        return node
