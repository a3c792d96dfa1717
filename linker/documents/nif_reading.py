"""NIF triples to documents, one for each context."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from linker.documents import vocabulary as v
from linker.documents.descriptions import Descriptions
from linker.documents.model import Document, Mention
from linker.documents.naming import DOCUMENT_NAMESPACE, digest, inside, is_nil, without_offsets
from linker.documents.nif_origin import NifOrigin, Node, Term
from linker.documents.nif_spans import Span, index_of, is_mention, place
from linker.documents.rdf_parsing import rename_nodes
from sparql.errors import InputError


def read_nif(triples: Sequence[Triple], name: str) -> list[Document]:
    try:
        return _NifFile(triples).documents()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _texts(graph: Descriptions) -> dict[Node, str]:
    """The text of each context. A sentence that merely repeats its words in nif:isString is not one."""
    texts = {}
    for node, description in graph.properties.items():
        strings = description.get(v.IS_STRING)
        if not strings:
            continue
        refers_elsewhere = any(target != node for target in description.get(v.REFERENCE_CONTEXT, ()))
        if refers_elsewhere and v.CONTEXT not in description.get(v.TYPE, ()):
            continue
        literals = [string.value for string in strings if isinstance(string, Literal)]
        if len(literals) < len(strings):
            raise InputError(f"the nif:isString of {node} is not a literal. Give the text in quotes.")
        if len(set(literals)) > 1:
            raise InputError(f"the context {node} has more than one text. Give each text its own IRI.")
        texts[node] = literals[0]
    if not texts:
        raise InputError("the RDF holds no document. Add a nif:Context with its text as nif:isString.")
    return texts


def _name_blank_contexts(texts: Mapping[Node, str]) -> dict[Node, Node]:
    """GERBIL and the journal both know a document by its IRI."""
    names: dict[Node, Node] = {}
    repeats: Counter[str] = Counter()
    for node, text in texts.items():
        if isinstance(node, BlankNode):
            repeats[text] += 1
            name = digest(text.encode()) + (f":{repeats[text]}" if repeats[text] > 1 else "")
            names[node] = NamedNode(f"{DOCUMENT_NAMESPACE}{name}#char=0,{len(text)}")
    return names


class _NifFile:
    def __init__(self, triples: Sequence[Triple]) -> None:
        self.graph = Descriptions(triples)
        self.texts = _texts(self.graph)
        if names := _name_blank_contexts(self.texts):
            self.graph = Descriptions(rename_nodes(triples, lambda node: names.get(node, node)))
            self.texts = _texts(self.graph)
        self.subjects = frozenset(self.graph.properties)
        self.begins = {context: self._begin(context) for context in self.texts}
        self.twins = self._twins()
        self.entities: dict[tuple[Term, ...], tuple[str, ...]] = {}

    def documents(self) -> list[Document]:
        spans, owners = self._spans_and_owners()
        own, other = self._share_triples(owners)
        keys = self._keys()
        return [
            self._document(NamedNode(node.value), keys[node], spans[node], own[node], other[node])
            for node in self.texts
        ]

    def _begin(self, node: Node) -> int:
        return index_of(node, self.graph.properties[node], v.BEGIN_INDEX) or 0

    def _twins(self) -> dict[Term, list[Term]]:
        twins: dict[Term, list[Term]] = defaultdict(list)
        for node, description in self.graph.properties.items():
            for twin in description.get(v.SAME_AS, ()):
                twins[node].append(twin)
                twins[twin].append(node)
        return twins

    def _keys(self) -> dict[Node, str]:
        """Where contexts differ only in their ends, as a text and its first sentence do, the longest wins."""
        keys = {context: context.value for context in self.texts}
        taken = {*keys.values(), *map(inside, keys.values())}
        for context in sorted(self.texts, key=lambda node: (-len(self.texts[node]), node.value)):
            stem = without_offsets(context.value)
            if self.begins[context] == 0 and stem not in taken:
                keys[context] = stem
                taken.add(stem)
        return keys

    def _spans_and_owners(self) -> tuple[dict[Node, list[Span]], dict[Term, Node]]:
        """The strings of each context, and the context of each node that is part of a document."""
        spans: dict[Node, list[Span]] = defaultdict(list)
        owners: dict[Term, Node] = {context: context for context in self.texts}
        for node, description in self.graph.properties.items():
            if v.REFERENCE_CONTEXT not in description and v.ANCHOR_OF not in description:
                continue
            if node in self.texts and node not in description.get(v.REFERENCE_CONTEXT, ()):
                continue
            context, sentence_begin = self._context_of(node)
            if context is None:
                if is_mention(description):
                    raise InputError(
                        f"the span {node} has no text. Give it exactly one nif:referenceContext, "
                        "which names a context of this input that has a nif:isString."
                    )
                continue
            owners[node] = context
            for unit in description.get(v.ANNOTATION_UNIT, ()):
                owners.setdefault(unit, context)
            begin, end = index_of(node, description, v.BEGIN_INDEX), index_of(node, description, v.END_INDEX)
            if begin is not None and end is not None:
                spans[context].append(Span(node, description, begin, end, sentence_begin))
            elif is_mention(description):
                raise InputError(f"the span {node} has no offsets. Give it nif:beginIndex and nif:endIndex.")
        return spans, owners

    def _context_of(self, node: Node) -> tuple[Node | None, int]:
        """The context that a string refers to, and where the sentence in between begins, if there is one."""
        target = self._reference(node)
        if target is None or target in self.texts:
            return target, 0
        context = self._reference(target)
        return (context, self._begin(target)) if context in self.texts else (None, 0)

    def _reference(self, node: Node) -> Node | None:
        targets = self.graph.values(node, v.REFERENCE_CONTEXT)
        return targets[0] if len(targets) == 1 and isinstance(targets[0], Node) else None

    def _share_triples(
        self, owners: Mapping[Term, Node]
    ) -> tuple[dict[Node, list[Triple]], dict[Node, list[Triple]]]:
        """Triples about something else go to the first document that leads to it, or to the first of all."""
        own: dict[Node, list[Triple]] = defaultdict(list)
        other: dict[Node, list[Triple]] = defaultdict(list)
        unclaimed: dict[Term, list[Triple]] = {}
        for subject, triples in self.graph.triples.items():
            if subject in owners:
                own[owners[subject]] += triples
                continue
            for triple in triples:
                if triple.predicate == v.HAS_CONTEXT and triple.object in owners:
                    other[owners[triple.object]].append(triple)
                else:
                    unclaimed.setdefault(subject, []).append(triple)
        for context in self.texts:
            pending = list(own[context])
            while pending and unclaimed:
                reached = unclaimed.pop(pending.pop().object, ())
                other[context] += reached
                pending += reached
        for triples in unclaimed.values():
            other[next(iter(self.texts))] += triples
        return own, other

    def _document(
        self, context: NamedNode, key: str, spans: list[Span], own: list[Triple], other: list[Triple]
    ) -> Document:
        text, begin = self.texts[context], self.begins[context]
        given = [span for span in spans if is_mention(span.description)]
        wider = place(given, text, begin)

        def offsets(span: Span) -> tuple[int, int]:
            shift = -begin if wider else span.sentence_begin
            return span.begin + shift, span.end + shift

        given.sort(key=offsets)
        mentions = tuple(self._mention(span, *offsets(span)) for span in given)
        structure = [span for span in spans if span.fault(text, offsets(span)[0] - span.begin) is None]
        # Later entries win: a found span reuses a mention before a word, and a linked mention before all.
        reusable = [*structure, *sorted(given, key=lambda span: v.TA_IDENT_REF in span.description)]
        origin = NifOrigin(
            context=context,
            key=key,
            own_triples=tuple(own),
            other_triples=tuple(other),
            strings={offsets(span): span.node for span in reusable},
            index_base=begin if wider else 0,
            file_subjects=self.subjects,
        )
        return Document(text, mentions or None, context.value, nif=origin)

    def _mention(self, span: Span, start: int, end: int) -> Mention:
        links = tuple(span.description.get(v.TA_IDENT_REF, ()))
        if not links:
            return Mention(start, end, nif_node=span.node)
        if not all(isinstance(link, Node) for link in links):
            raise InputError(f"the itsrdf:taIdentRef of {span.node} is not an IRI. Write it as <IRI>.")
        if links not in self.entities:
            known = [link for link in links if not (isinstance(link, NamedNode) and is_nil(link.value))]
            names = [*known, *(twin for link in known for twin in self.twins.get(link, ()))]
            iris = (name.value for name in names if isinstance(name, NamedNode) and not is_nil(name.value))
            self.entities[links] = tuple(dict.fromkeys(iris))
        return Mention(start, end, entities=self.entities[links], settled=True, nif_node=span.node)
