"""Entities as Spotlight describes and filters them: by their support and their types."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from linker.candidates.restriction import allowed_entities
from linker.index.index import Index
from linker.web.spotlight.asking import Asked

TYPE_PREFIXES = {
    "http://dbpedia.org/ontology/": "DBpedia:",
    "http://schema.org/": "Schema:",
    "https://schema.org/": "Schema:",
    "http://www.wikidata.org/entity/": "Wikidata:",
}


@dataclass(frozen=True, slots=True)
class Resource:
    number: int
    support: int
    """How prominent the entity is: its relations, plus any popularity that the KB states."""
    prior: float
    types: tuple[str, ...]


class Resources:
    def __init__(self, index: Index) -> None:
        self._entities = index.entities
        self._of_types = lru_cache(maxsize=16)(lambda types: allowed_entities(index, types, ()))
        self.get = lru_cache(maxsize=1 << 14)(self._describe)

    def filter_for(self, asked: Asked) -> Callable[[str], bool]:
        """As in Spotlight, it drops a link, and does not put a rival that would pass in its place."""
        listed = self._of_types(asked.types) if asked.types else None

        def passes(iri: str) -> bool:
            resource = self.get(iri)
            if listed is not None and listed[resource.number] != (asked.policy == "whitelist"):
                return False
            # Clients send 0 by default, and a KB may hold nothing but names.
            return asked.support == 0 or resource.support > asked.support

        return passes

    def _describe(self, iri: str) -> Resource:
        number = self._entities.number(iri)
        assert number is not None  # the linker answered with it
        prior = float(self._entities.prior(np.array([number]))[0])
        return Resource(number, round(prior) - 1, prior / self._total_prior, self._types(number))

    @cached_property
    def _total_prior(self) -> float:
        return float(self._entities.prior(np.arange(len(self._entities))).sum())

    def _types(self, entity: int) -> tuple[str, ...]:
        """With their superclasses, since clients look for DBpedia:Place among a city's types."""
        classes = self._entities.types[entity].tolist()
        for known in classes:
            classes.extend(n for n in self._entities.superclasses[known].tolist() if n not in classes)
        return tuple(_type_name(self._entities.classes[number]) for number in classes)


def _type_name(iri: str) -> str:
    namespace = iri[: iri.rfind("/") + 1]
    return TYPE_PREFIXES.get(namespace, namespace) + iri.removeprefix(namespace)
