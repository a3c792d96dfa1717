"""From names to the entities that they may mean, across the KB's, the user's and the corpus's names."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linker.candidates.relatives import with_counterparts, with_parents
from linker.candidates.resemblance import NAME_SHARE, QUERY_SHARE, SIMILARITY
from linker.candidates.search import KeyMatches, Search
from linker.candidates.senses import (
    COLUMNS,
    PARENTHOOD,
    QUERY_COLUMNS,
    Senses,
    by_entity,
    senses_of,
    unmatched,
)
from linker.index.arrays import LOW, Bools, Floats, Ints, best_of_groups, group_max, offsets_of
from linker.index.index import KB, Index
from linker.index.ragged import Ragged
from linker.index.words import Spelling

MOST_CANDIDATES = 100
_WEAK_MATCHES_KEPT = 35


class Matches(NamedTuple):
    entities: Ragged
    """For each query."""
    columns: Floats
    """For each of those entities, COLUMNS."""
    wanted: Bools
    """False where an entity is there only because it was required."""
    query_columns: Floats


class Matcher:
    def __init__(self, index: Index, unseen: Set[str] = frozenset()) -> None:
        """For practice, the KB's names that have just the words of an `unseen` key are not found by it."""
        self._unseen = unseen
        self._index, self._traits = index, index.traits
        variants = lru_cache(maxsize=1 << 16)(
            lambda word: index.thesaurus.variants(word, index.kb_names.words.get(word))
        )
        self._searches = [
            (source, Search(names, variants)) for source, names in index.sourced_lexicons if len(names)
        ]

    def match(self, queries: Sequence[Spelling], required: Ints, allowed: Bools | None) -> Matches:
        """Return each query's best entities. The `required` (query << 32 | entity) are among them."""
        keys, size = [query.key for query in queries], len(queries)
        checksums = np.array([query[1:] for query in queries], np.uint32)
        exact = [search.exact(keys) for _, search in self._searches]
        misspelt = np.array([len(key) > 4 for key in keys])
        for pairs in exact:
            misspelt[pairs >> 32] = False
        unseen = np.array([key in self._unseen for key in keys])
        misspelt |= unseen
        label_keys = self._traits.label_keys[required & LOW]
        labels = (required >> 32 << 32 | label_keys)[label_keys >= 0]
        query_columns = np.zeros((size, len(QUERY_COLUMNS)), np.float32)
        found = [unmatched(required)]
        for (source, search), pairs in zip(self._searches, exact, strict=True):
            known = np.concatenate([pairs, labels]) if source == KB else pairs
            matches = search.matches(keys, known, misspelt.nonzero()[0])
            if unseen.any():
                seen = ~unseen[matches.queries] | (
                    matches.measures[:, [QUERY_SHARE, NAME_SHARE]].min(axis=1) < 0.999
                )
                matches = KeyMatches._make(column[seen] for column in matches)
            found.append(senses_of(search.lexicon, matches, checksums, source, query_columns))
        senses = Senses(*map(np.concatenate, zip(*found, strict=True)))
        pairs, columns = with_counterparts(self._index, *by_entity(senses, query_columns))
        pairs, columns = with_parents(self._index, pairs, columns, size)
        query_columns[:, 2] /= query_columns[:, 1] + 0.5
        query_columns[:, :2] = np.log1p(query_columns[:, :2]) / 4
        wanted = self._best(pairs, columns, size, allowed)
        kept = np.union1d(wanted.nonzero()[0], pairs.searchsorted(required)) if len(required) else wanted
        entities = Ragged(offsets_of(np.bincount(pairs[kept] >> 32, minlength=size)), pairs[kept] & LOW)
        return Matches(entities, columns[kept], wanted[kept], query_columns)

    def _best(self, pairs: Ints, columns: Floats, size: int, allowed: Bools | None) -> Bools:
        queries, entities = pairs >> 32, pairs & LOW
        similarity = (
            columns[:, SIMILARITY]
            if allowed is None
            else np.where(allowed[entities], columns[:, SIMILARITY], -1)
        )
        used = columns[:, COLUMNS.index("corpus_votes")] + columns[:, COLUMNS.index("listed_votes")]
        fit = np.maximum(similarity, 0.7 * columns[:, QUERY_SHARE]) + 0.4 * columns[:, PARENTHOOD]
        fit[similarity == -1] = 0
        promise = fit + 0.05 * self._traits.fame[entities].sum(axis=1) + 0.3 * np.minimum(used, 1)
        kept = best_of_groups(queries, np.where(fit > 0, promise, -1), MOST_CANDIDATES)
        strong = similarity[kept] > 0.9 * group_max(queries, similarity, size)[queries[kept]]
        weak_so_far = (~strong).cumsum()
        rank = weak_so_far - np.append(0, weak_so_far)[queries[kept].searchsorted(queries[kept])]
        chosen = np.zeros(len(pairs), bool)
        chosen[kept[(fit[kept] > 0) & (strong | (rank <= _WEAK_MATCHES_KEPT))]] = True
        return chosen
