"""One linked document as NIF: the caller's triples, and ours added to them."""

from dataclasses import dataclass

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from linker.documents import naming
from linker.documents import vocabulary as v
from linker.documents.descriptions import Descriptions
from linker.documents.model import Candidate, Document, Link, LinkedDocument, Mention
from linker.documents.nif_origin import Node
from linker.documents.nif_spans import index_of


@dataclass(frozen=True, slots=True)
class NifAnswer:
    key: str
    context: NamedNode
    own_triples: list[Triple]
    """About the context, its strings and their annotation units."""
    other_triples: tuple[Triple, ...]
    """What else the caller sent with it."""


def nif_answer(result: LinkedDocument) -> NifAnswer:
    document = result.document
    draft = _Draft(document, naming.annotator_node(result.method))
    given = [None] * len(result.links) if document.mentions is None else document.mentions
    for mention, link in zip(given, result.links, strict=True):
        draft.add_link(link, mention)
    return NifAnswer(
        key=naming.key_of(document),
        context=draft.context,
        own_triples=[triple for triples in draft.graph.triples.values() for triple in triples],
        other_triples=document.nif.other_triples if document.nif else (),
    )


def _index(offset: int) -> Literal:
    return Literal(str(offset), datatype=v.NON_NEGATIVE_INTEGER)


def _double(number: float) -> Literal:
    return Literal(repr(float(number)), datatype=v.DOUBLE)


def _part_of(node: Node, kind: str, number: int) -> Node:
    if isinstance(node, BlankNode):
        return BlankNode(f"{node.value}{kind}{number}")
    return NamedNode(f"{naming.inside(node.value)}{kind}={number}")


class _Draft:
    """Adds only what a node lacks: a second offset, anchor or link would change what the caller said."""

    def __init__(self, document: Document, annotator: NamedNode) -> None:
        self.text = document.text
        self.origin = document.nif
        self.annotator = annotator
        self.prefix, self.scheme = naming.prefix_and_scheme(document)
        self.scheme_class = NamedNode(v.NIF + self.scheme)
        self.graph = Descriptions(self.origin.own_triples if self.origin else ())
        self.context = self.origin.context if self.origin else self._scheme_name(0, len(self.text))
        self.index_base = self.origin.index_base if self.origin else 0
        self.repeats: dict[Node, int] = {}
        self.answered: set[tuple[int, int, str | None]] = set()
        self._describe_context()

    def _describe_context(self) -> None:
        graph, context = self.graph, self.context
        graph.add(context, v.TYPE, v.CONTEXT)
        if self.origin is None:
            graph.add(context, v.TYPE, v.STRING)
            graph.add(context, v.TYPE, self.scheme_class)
        begin = index_of(context, graph.properties[context], v.BEGIN_INDEX) or 0
        graph.add_if_missing(context, v.BEGIN_INDEX, _index(begin))
        graph.add_if_missing(context, v.END_INDEX, _index(begin + len(self.text)))
        graph.add_if_missing(context, v.IS_STRING, Literal(self.text))

    def add_link(self, link: Link, mention: Mention | None) -> None:
        node = mention.nif_node if mention and self.origin else None
        if node is None:
            if (link.start, link.end, link.entity) in self.answered:
                return
            node = self._callers_string(link) or self._new_string(link)
            if not self.graph.values(node, v.TA_IDENT_REF):
                self.graph.add(node, v.TYPE, v.PHRASE)
        self.answered.add((link.start, link.end, link.entity))
        self.graph.add_if_missing(node, v.ANCHOR_OF, Literal(self.text[link.start : link.end]))
        self.graph.add_if_missing(node, v.BEGIN_INDEX, _index(self.index_base + link.start))
        self.graph.add_if_missing(node, v.END_INDEX, _index(self.index_base + link.end))
        self.graph.add_if_missing(node, v.REFERENCE_CONTEXT, self.context)
        if self.graph.values(node, v.TA_IDENT_REF):
            return
        entity = naming.nil_node(link.surface) if link.entity is None else naming.entity_node(link.entity)
        self.graph.add(node, v.TA_IDENT_REF, entity)
        if not (mention and mention.settled):
            self._add_findings(node, link)

    def _add_findings(self, node: Node, link: Link) -> None:
        if link.entity is not None:
            # A recogniser before us may have used taConfidence for its class.
            taken = self.graph.values(node, v.TA_CONFIDENCE)
            self.graph.add(node, v.TA_IDENT_CONF if taken else v.TA_CONFIDENCE, _double(link.confidence))
            for class_iri in link.types:
                self.graph.add(node, v.TA_CLASS_REF, naming.entity_node(class_iri))
            if link.source is not None:
                self.graph.add_if_missing(node, v.TA_SOURCE, Literal(link.source))
        elif link.confidence > 0:
            self.graph.add(node, v.REJECTED_CONFIDENCE, _double(link.confidence))
        self.graph.add(
            node,
            v.TA_ANNOTATORS_REF,
            naming.annotator_node(naming.USER) if link.corrected else self.annotator,
        )
        for rank, candidate in enumerate(link.ranking or (), start=1):
            self._add_rival(node, rank, candidate)

    def _add_rival(self, node: Node, rank: int, candidate: Candidate) -> None:
        unit = self._unused(_part_of(node, "rank", rank))
        self.graph.add(node, v.ANNOTATION_UNIT, unit)
        self.graph.add(unit, v.TYPE, v.ANNOTATION_UNIT_CLASS)
        self.graph.add(unit, v.RANK, Literal(rank))
        self.graph.add(unit, v.TA_IDENT_REF, naming.entity_node(candidate.entity))
        self.graph.add(unit, v.CONFIDENCE, Literal(f"{candidate.confidence:.6f}", datatype=v.DECIMAL))

    def _callers_string(self, link: Link) -> Node | None:
        return self.origin.strings.get((link.start, link.end)) if self.origin else None

    def _new_string(self, link: Link) -> Node:
        name = self._scheme_name(link.start, link.end)
        if name == self.context and self._can_be_own_mention(link):
            return name
        node = self._unused(name)
        self.graph.add(node, v.TYPE, v.STRING)
        if node == name:
            self.graph.add(node, v.TYPE, self.scheme_class)
        return node

    def _can_be_own_mention(self, link: Link) -> bool:
        """As in GERBIL's own output, a mention of the whole text shares the context's node."""
        description = self.graph.properties[self.context]
        return (
            v.REFERENCE_CONTEXT not in description
            and v.TA_IDENT_REF not in description
            and index_of(self.context, description, v.END_INDEX) == link.end
        )

    def _scheme_name(self, start: int, end: int) -> NamedNode:
        return NamedNode(self.prefix + naming.URI_SCHEMES[self.scheme](self.text, start, end))

    def _unused(self, name: Node) -> Node:
        node = name
        while node in self.graph.properties or (self.origin and node in self.origin.file_subjects):
            self.repeats[name] = self.repeats.get(name, 1) + 1
            node = _part_of(name, "n", self.repeats[name])
        return node
