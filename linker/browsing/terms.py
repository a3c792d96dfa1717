"""Readable labels for classes and predicates, which the index holds only by IRI."""

from functools import cached_property, lru_cache

from pyoxigraph import Literal, NamedNode

from kb_store.identifiers import split_iri
from kb_store.layers import shipped_profiles
from kb_store.term_labels import shipped_label
from linker.browsing.model import Term
from linker.browsing.statements import Statements, named_nodes
from linker.index.entities import Entities
from linker.index.words import without_humps
from sparql.errors import StorageError

_LABELS_READ = 1000
_SCHEMA_NAMES = {"http://schema.org/name", "https://schema.org/name"}
# Wikidata labels the property wd:P17, and states its facts with wdt:P17.
_DIRECT_CLAIM, _PROPERTY = "http://www.wikidata.org/prop/direct/", "http://www.wikidata.org/entity/"


def spelt_out(iri: str) -> str:
    """Return "birth place" for birthPlace and "Body of water" for BodyOfWater. A code stays as it is."""
    ending = split_iri(iri)[1]
    if any(map(str.isdigit, ending)) and "_" in ending:
        return ending
    first, *rest = without_humps(ending).replace("_", " ").split() or [iri]
    return " ".join([first, *(word.lower() if word.istitle() else word for word in rest)])


class Terms:
    def __init__(self, entities: Entities, statements: Statements) -> None:
        self._entities, self._statements = entities, statements
        self.stated_label = lru_cache(maxsize=1 << 16)(self._stated_label)

    def term(self, iri: str) -> Term:
        return Term(iri, self.stated_label(iri) or shipped_label(iri) or spelt_out(iri))

    def _stated_label(self, iri: str) -> str | None:
        iri = iri.replace(_DIRECT_CLAIM, _PROPERTY)
        if (entity := self._entities.iris.get(iri)) is not None:
            return self._entities.labels[entity]
        try:
            quads = [
                quad
                for predicate in self._labelling
                for quad in self._statements.about(named_nodes([iri]), predicate, _LABELS_READ)
            ]
        except StorageError:  # a rebuild has deleted the store, while the mapped index still answers
            return None
        labels = [quad.object for quad in quads if isinstance(quad.object, Literal)]
        return min(labels, key=self._preference).value if labels else None

    def _preference(self, label: Literal) -> tuple[int, str]:
        """The language of most entities' labels, then none or English."""
        languages = [self._entities.languages[0], "", "en", label.language or ""]
        return languages.index(label.language or ""), label.value

    @cached_property
    def _labelling(self) -> list[NamedNode]:
        roles = (pair for profile in shipped_profiles() for pair in profile.role_of_predicate.items())
        stated = {predicate for predicate, role in roles if role == "label"} | _SCHEMA_NAMES
        return [node for node in named_nodes(sorted(stated)) if self._statements.having(node, None, 1)]
