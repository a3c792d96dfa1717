"""NIF triples to documents, one for each context."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import filterfalse
from operator import itemgetter

from pyoxigraph import NamedNode

from linker.documents import spelling as s
from linker.documents.descriptions import (
    Description,
    Descriptions,
    Statement,
    described,
    from_triples,
    statements_of,
    to_triples,
)
from linker.documents.model import Document, Mention
from linker.documents.naming import DOCUMENT_NAMESPACE, digest, inside, is_nil, without_offsets
from linker.documents.nif_origin import NifOrigin, Node
from linker.documents.nif_spans import Span, index_of, is_mention, place
from linker.documents.rdf_parsing import rename_nodes
from sparql.errors import InputError


def read_nif(graph: Descriptions, name: str) -> list[Document]:
    try:
        return _NifFile(graph).documents()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _texts(graph: Descriptions) -> dict[str, str]:
    """The text of each context. A sentence that merely repeats its words in nif:isString is not one."""
    texts = {}
    for node, description in graph.items():
        strings = description.get(s.IS_STRING)
        if not strings:
            continue
        refers_elsewhere = any(target != node for target in description.get(s.REFERENCE_CONTEXT, ()))
        if refers_elsewhere and s.CONTEXT not in description.get(s.TYPE, ()):
            continue
        literals = [s.value_of(string) for string in strings if s.is_literal(string)]
        if len(literals) < len(strings):
            raise InputError(f"the nif:isString of {node} is not a literal. Give the text in quotes.")
        if len(set(literals)) > 1:
            raise InputError(f"the context {node} has more than one text. Give each text its own IRI.")
        texts[node] = literals[0]
    if not texts:
        raise InputError("the RDF holds no document. Add a nif:Context with its text as nif:isString.")
    return texts


def _name_blank_contexts(texts: Mapping[str, str]) -> dict[Node, Node]:
    """GERBIL and the journal both know a document by its IRI."""
    names: dict[Node, Node] = {}
    repeats: Counter[str] = Counter()
    for node, text in texts.items():
        if s.is_blank(node):
            repeats[text] += 1
            name = digest(text.encode()) + (f":{repeats[text]}" if repeats[text] > 1 else "")
            names[s.node_of(node)] = NamedNode(f"{DOCUMENT_NAMESPACE}{name}#char=0,{len(text)}")
    return names


class _NifFile:
    def __init__(self, graph: Descriptions) -> None:
        self.graph, self.texts = graph, _texts(graph)
        if any(map(s.is_blank, self.texts)):
            names = _name_blank_contexts(self.texts)
            self.graph = from_triples(rename_nodes(to_triples(graph), lambda node: names.get(node, node)))
            self.texts = _texts(self.graph)
        self.subjects = frozenset(self.graph)
        self.begins = {context: self._begin(context) for context in self.texts}
        self.twins = self._twins()
        self.entities: dict[tuple[str, ...], tuple[str, ...]] = {}

    def documents(self) -> list[Document]:
        spans, owners = self._spans_and_owners()
        own, other = self._share_triples(owners)
        keys = self._keys()
        return [
            self._document(node, keys[node], spans[node], own[node], described(other[node]))
            for node in self.texts
        ]

    def _begin(self, node: str) -> int:
        return index_of(node, self.graph[node], s.BEGIN_INDEX) or 0

    def _twins(self) -> dict[str, list[str]]:
        twins: dict[str, list[str]] = defaultdict(list)
        for node, description in self.graph.items():
            for twin in description.get(s.SAME_AS, ()):
                twins[node].append(twin)
                twins[twin].append(node)
        return twins

    def _keys(self) -> dict[str, str]:
        """Where contexts differ only in their ends, as a text and its first sentence do, the longest wins."""
        keys = {context: s.value_of(context) for context in self.texts}
        taken = {*keys.values(), *map(inside, keys.values())}
        for context in sorted(self.texts, key=lambda node: (-len(self.texts[node]), keys[node])):
            stem = without_offsets(keys[context])
            if self.begins[context] == 0 and stem not in taken:
                keys[context] = stem
                taken.add(stem)
        return keys

    def _spans_and_owners(self) -> tuple[dict[str, list[Span]], dict[str, str]]:
        """The strings of each context, and the context of each node that is part of a document."""
        spans: dict[str, list[Span]] = defaultdict(list)
        owners = {context: context for context in self.texts}
        for node, description in self.graph.items():
            if s.REFERENCE_CONTEXT not in description and s.ANCHOR_OF not in description:
                continue
            if node in self.texts and node not in description.get(s.REFERENCE_CONTEXT, ()):
                continue
            context, sentence_begin = _reference(description), 0
            if context is not None and context not in self.texts:
                context, sentence_begin = self._context_of_sentence(context)
            if context is None:
                if is_mention(description):
                    raise InputError(
                        f"the span {node} has no text. Give it exactly one nif:referenceContext, "
                        "which names a context of this input that has a nif:isString."
                    )
                continue
            owners[node] = context
            for unit in description.get(s.ANNOTATION_UNIT, ()):
                owners.setdefault(unit, context)
            begin, end = index_of(node, description, s.BEGIN_INDEX), index_of(node, description, s.END_INDEX)
            if begin is not None and end is not None:
                spans[context].append(Span(node, description, begin, end, sentence_begin))
            elif is_mention(description):
                raise InputError(f"the span {node} has no offsets. Give it nif:beginIndex and nif:endIndex.")
        return spans, owners

    def _context_of_sentence(self, sentence: str) -> tuple[str | None, int]:
        """The context that a sentence refers to, and where the sentence begins."""
        context = _reference(self.graph.get(sentence, {}))
        return (context, self._begin(sentence)) if context in self.texts else (None, 0)

    def _share_triples(
        self, owners: Mapping[str, str]
    ) -> tuple[Mapping[str, Descriptions], dict[str, list[Statement]]]:
        """Triples about something else go to the first document that leads to it, or to the first of all."""
        own: dict[str, dict[str, Description]] = defaultdict(dict)
        other: dict[str, list[Statement]] = defaultdict(list)
        unclaimed: dict[str, list[Statement]] = {}
        for subject, description in self.graph.items():
            if subject in owners:
                own[owners[subject]][subject] = description
                continue
            for statement in statements_of({subject: description}):
                if statement[1] == s.HAS_CONTEXT and statement[2] in owners:
                    other[owners[statement[2]]].append(statement)
                else:
                    unclaimed.setdefault(subject, []).append(statement)
        for context in self.texts:
            pending = list(statements_of(own[context])) if unclaimed else []
            while pending and unclaimed:
                reached = unclaimed.pop(pending.pop()[2], ())
                other[context] += reached
                pending += reached
        for statements in unclaimed.values():
            other[next(iter(self.texts))] += statements
        return own, other

    def _document(
        self, context: str, key: str, spans: list[Span], own: Descriptions, other: Descriptions
    ) -> Document:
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
        name = s.value_of(context)
        origin = NifOrigin(NamedNode(name), key, own, other, strings, begin if wider else 0, self.subjects)
        return Document(text, mentions or None, name, nif=origin)

    def _mention(self, span: Span, start: int, end: int) -> Mention:
        links, node = tuple(span.description.get(s.TA_IDENT_REF, ())), s.node_of(span.node)
        if not links:
            return Mention(start, end, nif_node=node)
        if (entities := self.entities.get(links)) is None:
            if not all(map(s.is_node, links)):
                raise InputError(f"the itsrdf:taIdentRef of {span.node} is not an IRI. Write it as <IRI>.")
            names = list(filterfalse(is_nil, links))
            if self.twins:
                names += [twin for link in names for twin in self.twins.get(link, ()) if not is_nil(twin)]
            entities = self.entities[links] = tuple({name[1:-1]: None for name in names if s.is_iri(name)})
        return Mention(start, end, entities=entities, settled=True, nif_node=node)


def _reference(description: Description) -> str | None:
    targets = description.get(s.REFERENCE_CONTEXT, ())
    return targets[0] if len(targets) == 1 else None
