"""Readable labels for classes and predicates, which the index holds only by IRI."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Store

from kb_store.identifiers import split_iri
from kb_store.layers import shipped_profiles
from kb_store.view import STORE_FAULTS
from linker.browsing.model import Term
from linker.index.entities import Entities
from linker.index.words import without_humps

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
    def __init__(self, entities: Entities, kb_store: Path) -> None:
        self._entities, self._kb_store = entities, kb_store
        self.term = lru_cache(maxsize=1 << 16)(self._term)

    def _term(self, iri: str) -> Term:
        labelled = iri.replace(_DIRECT_CLAIM, _PROPERTY)
        if (entity := self._entities.iris.get(labelled)) is not None:
            return Term(iri, self._entities.labels[entity])
        # A rebuild may have deleted the store, and a corpus may name a class by what is no IRI.
        with suppress(ValueError, *STORE_FAULTS):
            if labels := list(self._stated_labels(NamedNode(labelled))):
                return Term(iri, min(labels, key=self._preference).value)
        return Term(iri, spelt_out(iri))

    def _stated_labels(self, node: NamedNode) -> Iterator[Literal]:
        for quad in self._store.quads_for_pattern(node, None, None):
            label = quad.object
            if quad.predicate.value in self._labelling and isinstance(label, Literal) and label.value.strip():
                yield label

    def _preference(self, label: Literal) -> tuple[int, str]:
        """The language of most entities' labels, then none or English."""
        languages = [*list(self._entities.languages)[:1], "", "en"]
        return [*languages, label.language or ""].index(label.language or ""), label.value

    @cached_property
    def _labelling(self) -> set[str]:
        roles = (pair for profile in shipped_profiles() for pair in profile.role_of_predicate.items())
        return {predicate for predicate, role in roles if role == "label"}

    @cached_property
    def _store(self) -> Store:
        """Nothing writes to a built store, and a look-up by subject is bounded, so it needs no process."""
        return Store.read_only(str(self._kb_store))
