"""OBO flat files, as the triples of their OWL form (OBO 1.4, section 5)."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from pyoxigraph import NamedNode

from kb_store.compression import plain_name
from kb_store.iris import mended_iri
from kb_store.readers.files import SourceFile
from kb_store.readers.obo_stanzas import URL, Stanza, stanzas_of, text_of
from kb_store.readers.reading import Rdf, Reading
from kb_store.readers.triples import DCT, OWL, RDF, RDFS, SKOS, TYPE, XSD, Triple, as_rdf, iri, literal

_OBO = "http://purl.obolibrary.org/obo/"
_OIO = "http://www.geneontology.org/formats/oboInOwl#"
_TRUE = f'"true"^^<{XSD}boolean>'
_PREFIXES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": DCT,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "oboInOwl": _OIO,
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
}
_KINDS = {"term": "Class", "typedef": "ObjectProperty", "instance": "NamedIndividual"}
_TEXTS = {
    "name": f"<{RDFS}label>",
    "comment": f"<{RDFS}comment>",
    "def": f"<{_OBO}IAO_0000115>",
    "namespace": f"<{_OIO}hasOBONamespace>",
}
_CODES = {
    "id": f"<{_OIO}id>",
    "alt_id": f"<{_OIO}hasAlternativeId>",
    "xref": f"<{_OIO}hasDbXref>",
    "xref_analog": f"<{_OIO}hasDbXref>",
    "consider": f"<{_OIO}consider>",
}
_LINKS = {
    "is_a": f"<{RDFS}subClassOf>",
    "equivalent_to": f"<{OWL}equivalentClass>",
    "disjoint_from": f"<{OWL}disjointWith>",
    "instance_of": TYPE,
    "replaced_by": f"<{_OBO}IAO_0100001>",
    "subset": f"<{_OIO}inSubset>",
    "domain": f"<{RDFS}domain>",
    "range": f"<{RDFS}range>",
    "inverse_of": f"<{OWL}inverseOf>",
}
_PROPERTY_LINKS = _LINKS | {
    "is_a": f"<{RDFS}subPropertyOf>",
    "equivalent_to": f"<{OWL}equivalentProperty>",
    "disjoint_from": f"<{OWL}propertyDisjointWith>",
}
_FLAGS = {
    "is_obsolete": (f"<{OWL}deprecated>", _TRUE),
    "is_transitive": (TYPE, f"<{OWL}TransitiveProperty>"),
    "is_symmetric": (TYPE, f"<{OWL}SymmetricProperty>"),
    "is_functional": (TYPE, f"<{OWL}FunctionalProperty>"),
}
_COMBINATIONS = {"intersection_of": f"<{OWL}intersectionOf>", "union_of": f"<{OWL}unionOf>"}
_SCOPES = {scope: f"<{_OIO}has{scope.title()}Synonym>" for scope in ("EXACT", "NARROW", "BROAD", "RELATED")}
# Before OBO 1.2, the tag gave the scope.
_SYNONYMS = {"synonym": _SCOPES["RELATED"]} | {f"{name.lower()}_synonym": _SCOPES[name] for name in _SCOPES}


def read(file: SourceFile, reading: Reading) -> Rdf:
    # Relations are defined after the terms that use them, so they need a pass of their own.
    ontology = _Ontology(plain_name(file.name).stem)
    ontology.survey(stanzas_of(file, Reading(reading.strict, reading.progress)))
    return as_rdf(triple for stanza in stanzas_of(file, reading) for triple in ontology.triples(stanza))


class _Ontology:
    def __init__(self, name: str) -> None:
        self._name = name
        self._namespace = ""
        self._prefixes = dict(_PREFIXES)
        self._shorthands: dict[str, str] = {}
        self._annotations: set[str] = set()
        self._defined: set[str] = set()
        self._blanks = (f"_:b{number}" for number in count())

    def survey(self, stanzas: Iterable[Stanza]) -> None:
        for stanza in stanzas:
            identifier = stanza.first("id")
            self._defined.add(identifier)
            if stanza.kind == "header":
                self._name = stanza.first("ontology") or self._name
                self._namespace = stanza.first("default-namespace")
                self._prefixes |= {
                    words[0]: text_of(words[1]) for words in stanza.clauses["idspace"] if URL.match(words[1])
                }
            elif stanza.kind == "typedef":
                if stanza.first("is_metadata_tag").lower() == "true":
                    self._annotations.add(identifier)
                codes = [text_of(words[0]) for words in stanza.clauses["xref"] if ":" in words[0]]
                if codes and ":" not in identifier:
                    self._shorthands[identifier] = min(codes, key=lambda c: not c.startswith(("BFO:", "RO:")))

    def triples(self, stanza: Stanza) -> Iterator[Triple]:
        identifier = stanza.first("id")
        if stanza.kind not in _KINDS or not identifier:
            return
        node = self._node(identifier)
        kind = f"<{OWL}{'AnnotationProperty' if identifier in self._annotations else _KINDS[stanza.kind]}>"
        yield node, TYPE, kind
        if self._namespace and "namespace" not in stanza.clauses:
            yield node, _TEXTS["namespace"], literal(self._namespace)
        for tag, lines in stanza.clauses.items():
            if tag not in _COMBINATIONS:
                for words in lines:
                    yield from self._statements(node, stanza.kind, tag, words)
            elif stanza.kind == "term":
                yield from self._combination(node, _COMBINATIONS[tag], lines)
        for words in stanza.clauses["alt_id"]:
            if text_of(words[0]) not in self._defined:
                merged = self._node(text_of(words[0]))
                yield merged, TYPE, kind
                yield merged, *_FLAGS["is_obsolete"]
                yield merged, _LINKS["replaced_by"], node

    def _statements(self, node: str, kind: str, tag: str, words: list[str]) -> Iterator[Triple]:
        value = text_of(words[0])
        if predicate := _TEXTS.get(tag) or _CODES.get(tag):
            yield node, predicate, literal(value)
        elif tag in _SYNONYMS:
            yield node, _SCOPES.get("".join(words[1:2]).upper(), _SYNONYMS[tag]), literal(value)
        elif tag in _LINKS:
            yield node, (_PROPERTY_LINKS if kind == "typedef" else _LINKS)[tag], self._node(value)
        elif tag in _FLAGS and value.lower() == "true":
            yield node, *_FLAGS[tag]
        elif tag == "relationship" and kind == "term" and value not in self._annotations:
            restriction = next(self._blanks)
            yield node, _LINKS["is_a"], restriction
            yield from self._restriction(restriction, words)
        elif tag in ("relationship", "property_value"):
            yield node, self._node(value), self._value(words[1:])

    def _value(self, words: list[str]) -> str:
        datatype = words[1] if words[1:] and words[1].startswith("xsd:") else ""
        if datatype and datatype != "xsd:string":
            return f"{literal(text_of(words[0]))}^^{self._node(datatype)}"
        return literal(text_of(words[0])) if datatype or words[0][0] == '"' else self._node(text_of(words[0]))

    def _restriction(self, node: str, words: list[str]) -> Iterator[Triple]:
        yield node, TYPE, f"<{OWL}Restriction>"
        yield node, f"<{OWL}onProperty>", self._node(text_of(words[0]))
        yield node, f"<{OWL}someValuesFrom>", self._node(text_of(words[1]))

    def _combination(self, node: str, operator: str, lines: list[list[str]]) -> Iterator[Triple]:
        holder, link = next(self._blanks), operator
        yield node, _LINKS["equivalent_to"], holder
        yield holder, TYPE, f"<{OWL}Class>"
        for words in lines:
            cell = next(self._blanks)
            member = next(self._blanks) if words[1:] else self._node(text_of(words[0]))
            if words[1:]:
                yield from self._restriction(member, words)
            yield holder, link, cell
            yield cell, f"<{RDF}first>", member
            holder, link = cell, f"<{RDF}rest>"
        yield holder, link, f"<{RDF}nil>"

    def _node(self, identifier: str) -> str:
        identifier = self._shorthands.get(identifier, identifier)
        prefix, colon, local = identifier.partition(":")
        if not colon:
            return iri(f"{_OBO}{self._name}#{identifier}")
        is_address = URL.match(identifier)
        if is_address or prefix in self._prefixes:
            with suppress(ValueError):  # no escape mends a host or a port
                return str(
                    NamedNode(mended_iri(identifier if is_address else self._prefixes[prefix] + local))
                )
        return iri(f"{_OBO}{prefix}_{local}")
