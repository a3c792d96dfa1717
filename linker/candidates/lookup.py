"""The thesis's candidates and priors (8.2.4): exact, else normalised, else by trigrams."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linker.candidates.passages import Form
from linker.index.arrays import Bools
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME, NIL, Kind, Lexicon, compact
from linker.index.trigrams import trigram_similarity
from linker.index.words import spell

TRIGRAM_THRESHOLD = 0.82
"""σ of section 6.3.2."""
_TRIGRAM_KEYS = 20
_LEGAL_FORM = re.compile(r"(?<= )(?:(?:inc|corp|corporation|co|ltd|plc|llc|gmbh|ag|sa|nv) )+$")
_ENTITY_PRIOR_WEIGHT = 0.5
"""In annotations: the entity prior orders the senses that nobody has seen, and breaks ties."""


class Senses(NamedTuple):
    """Entities with their prior probabilities, likeliest first."""

    entities: list[int]
    priors: list[float]


class Lookup:
    def __init__(self, index: Index) -> None:
        self._entities = index.entities
        self._kb_names = index.kb_names
        self._lexicons = [names for names in reversed(index.lexicons) if len(names)]
        self._similar = lru_cache(maxsize=1 << 14)(self._search_similar)

    def senses(self, form: Form, allowed: Bools | None) -> Senses:
        counts = self._counts(form.surface[:LONGEST_NAME], allowed)
        if form.given is not None:
            counts = {e: counts.get(e, 0.0) for e in form.given if allowed is None or allowed[e]}
        else:  # The senses that a name has been annotated with come before all others.
            counts = {entity: count for entity, count in counts.items() if count} or counts
        if len(counts) < 2:
            return Senses(list(counts), [1.0] * len(counts))
        entities = np.array(sorted(counts))
        popularity = self._entities.prior(entities)
        weights = (
            np.array([counts[e] for e in entities.tolist()])
            + _ENTITY_PRIOR_WEIGHT * popularity / popularity.sum()
        )
        order = np.argsort(-weights, kind="stable")
        return Senses(entities[order].tolist(), (weights[order] / weights.sum()).tolist())

    def _counts(self, surface: str, allowed: Bools | None) -> dict[int, float]:
        spelling = spell(surface)
        if not (key := spelling.key):
            return {}
        same = [(names, names.keys[key]) for names in self._lexicons if key in names.keys]
        return (
            self._tally(same, allowed, spelling.folded)
            or self._tally(self._normalised(key), allowed)
            or self._tally(self._normalised(_LEGAL_FORM.sub("", key)), allowed)
            or self._tally(self._similar(key), allowed)
        )

    def _normalised(self, key: str) -> Iterable[tuple[Lexicon, int]]:
        """A key already lacks plural and genitive endings; this also overlooks spaces."""
        for names in self._lexicons:
            if (compacted := names.compacts.get(compact(key))) is not None:
                yield from ((names, found) for found in names.compact_keys[compacted].tolist())

    def _search_similar(self, key: str) -> Iterable[tuple[Lexicon, int]]:
        scored = [
            (trigram_similarity(key, names.keys.restore_key(found)), names, found)
            for names in self._lexicons
            for found in names.trigrams.nearest([key], _TRIGRAM_KEYS)[0].tolist()
        ]
        return [(names, found) for similarity, names, found in scored if similarity >= TRIGRAM_THRESHOLD]

    def _tally(
        self, keys: Iterable[tuple[Lexicon, int]], allowed: Bools | None, folded: int | None = None
    ) -> dict[int, float]:
        """Return how often each sense of the keys was annotated. With `folded`, only exact names count."""
        counts: dict[int, float] = {}
        for names, key in keys:
            rows = slice(*names.senses.offsets[key : key + 2].tolist())
            columns = (names.senses.values, names.kinds, names.spellings[:, 0], names.counts)
            for entity, kind, spelling, count in zip(
                *(column[rows].tolist() for column in columns), strict=True
            ):
                exact = folded is None or (spelling == folded and kind <= Kind.UNBRACKETED)
                if exact and entity != NIL and (allowed is None or allowed[entity]):
                    counts[entity] = counts.get(entity, 0.0) + (0.0 if names is self._kb_names else count)
        return counts
