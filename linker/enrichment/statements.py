"""What is said about one resource: compact statements, NIF, or both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from linker.documents import vocabulary as v
from linker.documents.naming import ANNOTATOR_NAMESPACE, digest, entity_node, is_nil
from linker.documents.nif_origin import Node
from linker.documents.rdf_parsing import rename_nodes, subject_of
from linker.enrichment import vocabulary as e
from linker.enrichment.defaults import FORMS
from linker.stored.model import StoredDocument, StoredLink
from sparql.errors import InputError

_CONFIDENCE_DIGITS = 3
_OF_A_LINK = (v.TA_IDENT_REF, v.TA_CONFIDENCE, v.TA_IDENT_CONF, v.TA_CLASS_REF, v.TA_SOURCE)


@dataclass(frozen=True, slots=True)
class Wording:
    graph: NamedNode
    form: str
    predicate: NamedNode
    min_confidence: float

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise InputError(f"There is no form {self.form!r}. Use one of: {', '.join(FORMS)}.")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"The least confidence is {self.min_confidence}. Use a number from 0 to 1.")

    def record_of(self, resource: str) -> NamedNode:
        """The activity that wrote what the graph says about a resource."""
        return self._minted("record", resource)

    def keeps(self, link: StoredLink) -> bool:
        return link.entity is not None and link.confidence >= self.min_confidence

    def triples(
        self, resource: str, documents: Sequence[StoredDocument]
    ) -> tuple[list[Triple], list[Triple]]:
        """Return the triples about our own nodes, and the plain links that some of those nodes reify."""
        record, node = self.record_of(resource), entity_node(resource)
        own: list[Triple] = []
        plain = self._plain_links(node, documents) if self.form != "nif" else {}
        for triple, links in plain.items():
            own += self._reified(triple, links, record)
        if self.form != "compact":
            own += (triple for document in documents for triple in self._nif(document, node, record))
        if own:
            own[:0] = [Triple(record, v.TYPE, e.ACTIVITY), Triple(record, e.USED, node)]
        return list(dict.fromkeys(own)), list(plain)

    def _plain_links(
        self, resource: NamedNode, documents: Sequence[StoredDocument]
    ) -> dict[Triple, list[StoredLink]]:
        found: dict[Triple, list[StoredLink]] = {}
        for text in (text for document in documents for text in document.texts):
            subject = entity_node(text.context) if text.cell else resource
            for link in text.links:
                # A resource with a name, such as an article with its headline, may be an entity itself.
                if link.entity and self.keeps(link) and (entity := entity_node(link.entity)) != subject:
                    found.setdefault(Triple(subject, self.predicate, entity), []).append(link)
        return found

    def _reified(self, triple: Triple, links: list[StoredLink], record: NamedNode) -> Iterator[Triple]:
        node = self._minted("link", str(triple))
        confidence = round(max(link.confidence for link in links), _CONFIDENCE_DIGITS)
        yield Triple(node, v.TYPE, e.STATEMENT)
        yield Triple(node, e.SUBJECT, triple.subject)
        yield Triple(node, e.PREDICATE, triple.predicate)
        yield Triple(node, e.OBJECT, triple.object)
        yield Triple(node, v.TA_CONFIDENCE, Literal(float(confidence)))
        yield Triple(node, e.WAS_GENERATED_BY, record)
        for annotator in sorted({link.annotator for link in links if link.annotator}):
            yield Triple(node, e.WAS_ATTRIBUTED_TO, entity_node(annotator))

    def _nif(self, document: StoredDocument, resource: NamedNode, record: NamedNode) -> Iterator[Triple]:
        """A document without a link to write is left out, and so its text stays at home."""
        links = {subject_of(triple) for triple in document.triples if triple.predicate == v.TA_IDENT_REF}
        unfit = self._unfit_links(document.triples) & links
        if links == unfit:
            return
        contexts = {t.subject for t in document.triples if (t.predicate, t.object) == (v.TYPE, v.CONTEXT)}
        dropped = unfit - contexts
        kept = [
            triple
            for triple in document.triples
            if triple.predicate.value.startswith(e.OWN_NAMESPACES)
            and not isinstance(triple.object, Triple)
            and not (triple.subject in dropped or triple.object in dropped)
            # A cell, or a text that is one name, is its own mention.
            and not (triple.subject in unfit and triple.predicate in _OF_A_LINK)
        ]
        kept += [Triple(node, e.WAS_GENERATED_BY, record) for node in links - unfit]
        if e.is_text_key(document.key):
            kept.append(Triple(entity_node(document.texts[0].context), e.SOURCE_URL, resource))

        def named(node: Node) -> Node:
            return self._minted("node", f"{document.key} {node}") if isinstance(node, BlankNode) else node

        yield from sorted(rename_nodes(kept, named), key=str)

    def _unfit_links(self, triples: Sequence[Triple]) -> set[Node]:
        """Those to NIL, those of ours under the threshold, and the rivals of a link."""
        unfit: set[Node] = set()
        ours: set[Node] = set()
        confidences: dict[Node, Literal] = {}
        for triple in triples:
            predicate, value = triple.predicate, triple.object
            if predicate == v.RANK or (predicate == v.TA_IDENT_REF and is_nil(str(value))):
                unfit.add(subject_of(triple))
            elif predicate == v.TA_ANNOTATORS_REF and str(value).startswith(f"<{ANNOTATOR_NAMESPACE}"):
                ours.add(subject_of(triple))
            elif isinstance(value, Literal) and predicate == v.TA_IDENT_CONF:
                confidences[subject_of(triple)] = value
            elif isinstance(value, Literal) and predicate == v.TA_CONFIDENCE:
                confidences.setdefault(subject_of(triple), value)
        return unfit | {node for node in ours & confidences.keys() if self._is_too_low(confidences[node])}

    def _is_too_low(self, confidence: Literal) -> bool:
        try:
            return float(confidence.value) < self.min_confidence
        except ValueError:  # the caller's own NIF may say anything
            return False

    def _minted(self, kind: str, name: str) -> NamedNode:
        return NamedNode(f"urn:doser:{kind}:{digest(f'{self.graph} {name}'.encode())}")
