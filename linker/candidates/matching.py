"""From names to the entities that they may mean, across the KB's, the user's and the corpus's names."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linker.candidates.search import MEASURES, KeyMatches, Search
from linker.index.arrays import (
    Bools,
    Floats,
    Ints,
    Ragged,
    best_of_groups,
    group_max,
    group_sum,
    numbered,
    offsets_of,
)
from linker.index.index import Index
from linker.index.lexicon import NIL, Kind, Lexicon
from linker.index.words import Spelling

MOST_CANDIDATES = 100
_SENSES_OF_A_NEAR_MATCH = 12
_SENSES_OF_AN_EXACT_MATCH = 300
_WEAK_MATCHES_KEPT = 35
_PARENTS_OF_A_NEAR_MATCH = 3

_BY_SPELLING = ("same_folded", "same_case", "same_verbatim", "is_label", "is_whole_name", "label_similarity")
_BY_USE = ("similarity", "votes", "count", "share")
COLUMNS = (
    *MEASURES,
    *_BY_SPELLING,
    "kb_similarity",
    "support",
    *(f"{source}_{name}" for source in ("listed", "corpus") for name in _BY_USE),
    "parenthood",
    "borrowed",
)
_PARENTHOOD = COLUMNS.index("parenthood")
QUERY_COLUMNS = ("listed_total", "corpus_total", "corpus_nil_share")


class Matches(NamedTuple):
    entities: Ragged
    """For each query."""
    columns: Floats
    """For each of those entities, COLUMNS."""
    wanted: Bools
    """False where an entity is there only because it was required."""
    query_columns: Floats


class _Senses(NamedTuple):
    pairs: Ints
    """query << 32 | entity"""
    measures: Floats
    spelling: Floats
    counts: Floats
    source: Ints


class Matcher:
    def __init__(self, index: Index, unseen: Set[str] = frozenset()) -> None:
        """For practice, the KB's names that have just the words of an `unseen` key are not found by it."""
        self._unseen = unseen
        self._traits, self._graph = index.traits, index.entities.graph
        variants = lru_cache(maxsize=1 << 16)(
            lambda word: index.thesaurus.variants(word, index.kb_names.words.get(word))
        )
        lexicons = (index.kb_names, index.listed_names, index.corpus_names)
        self._searches = [
            (source, Search(names, variants)) for source, names in enumerate(lexicons) if len(names)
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
        label_keys = self._traits.label_keys[required & 0xFFFFFFFF]
        labels = (required >> 32 << 32 | label_keys)[label_keys >= 0]
        query_columns = np.zeros((size, len(QUERY_COLUMNS)), np.float32)
        found = [_unmatched(required)]
        for (source, search), pairs in zip(self._searches, exact, strict=True):
            known = pairs if source else np.concatenate([pairs, labels])
            matches = search.matches(keys, known, misspelt.nonzero()[0])
            if unseen.any():
                seen = ~unseen[matches.queries] | (matches.measures[:, 2:4].min(axis=1) < 0.999)
                matches = KeyMatches(*(column[seen] for column in matches))
            found.append(_senses(search.lexicon, matches, checksums, source, query_columns))
        senses = _Senses(*map(np.concatenate, zip(*found, strict=True)))
        pairs, columns = self._with_counterparts(*_by_entity(senses, query_columns))
        pairs, columns = self._with_parents(pairs, columns, size)
        query_columns[:, 2] /= query_columns[:, 1] + 0.5
        query_columns[:, :2] = np.log1p(query_columns[:, :2]) / 4
        wanted = self._best(pairs, columns, size, allowed)
        kept = np.union1d(wanted.nonzero()[0], pairs.searchsorted(required)) if len(required) else wanted
        entities = Ragged(
            offsets_of(np.bincount(pairs[kept] >> 32, minlength=size)), pairs[kept] & 0xFFFFFFFF
        )
        return Matches(entities, columns[kept], wanted[kept], query_columns)

    def _with_counterparts(self, pairs: Ints, columns: Floats) -> tuple[Ints, Floats]:
        """A name of one member of a family also names its counterparts."""
        lenders = (columns[:, 0] > 0.7).nonzero()[0]
        owners, counterparts = self._traits.counterparts.gather(pairs[lenders] & 0xFFFFFFFF)
        if not len(owners):
            return pairs, columns
        lenders = lenders[owners]
        merged, table, borrowing = _extended(pairs, columns, pairs[lenders] >> 32 << 32 | counterparts)
        best = best_of_groups(borrowing, columns[lenders, 0], 1)
        best = best[columns[lenders[best], 0] > table[borrowing[best], 0] + 0.05]
        table[borrowing[best], : len(MEASURES)] = columns[lenders[best], : len(MEASURES)]
        table[borrowing[best], -1] = 1
        return merged, table

    def _with_parents(self, pairs: Ints, columns: Floats, size: int) -> tuple[Ints, Floats]:
        """A name that many siblings nearly match, and nothing quite does, often means their parent."""
        queries, similarity = pairs >> 32, columns[:, 0]
        best = group_max(queries, similarity, size)[queries]
        children = ((best < 0.9) & (similarity > 0.7 * best) & (similarity > 0.25)).nonzero()[0]
        owners, parents = self._graph.gather(pairs[children] & 0xFFFFFFFF, _PARENTS_OF_A_NEAR_MATCH)
        children = children[owners]
        above = (parents < len(self._traits.fame)) & (
            self._graph.lengths(parents) > self._graph.lengths(pairs[children] & 0xFFFFFFFF)
        )
        children, parents = children[above], parents[above]
        claims, places = numbered(queries[children] << 32 | parents)
        support = group_sum(places, similarity[children] * self._traits.link_weights[parents], len(claims))
        shared = np.bincount(places) > 1
        merged, table, rows = _extended(pairs, columns, claims[shared])
        table[rows, _PARENTHOOD] = np.log1p(support[shared])
        return merged, table

    def _best(self, pairs: Ints, columns: Floats, size: int, allowed: Bools | None) -> Bools:
        queries, entities = pairs >> 32, pairs & 0xFFFFFFFF
        similarity = columns[:, 0] if allowed is None else np.where(allowed[entities], columns[:, 0], -1)
        used = columns[:, COLUMNS.index("corpus_votes")] + columns[:, COLUMNS.index("listed_votes")]
        fit = np.maximum(similarity, 0.7 * columns[:, 2]) + 0.4 * columns[:, _PARENTHOOD]
        fit[similarity == -1] = 0
        promise = fit + 0.05 * self._traits.fame[entities].sum(axis=1) + 0.3 * np.minimum(used, 1)
        kept = best_of_groups(queries, np.where(fit > 0, promise, -1), MOST_CANDIDATES)
        strong = similarity[kept] > 0.9 * group_max(queries, similarity, size)[queries[kept]]
        weak_so_far = (~strong).cumsum()
        rank = weak_so_far - np.append(0, weak_so_far)[queries[kept].searchsorted(queries[kept])]
        chosen = np.zeros(len(pairs), bool)
        chosen[kept[(fit[kept] > 0) & (strong | (rank <= _WEAK_MATCHES_KEPT))]] = True
        return chosen


def _extended(pairs: Ints, columns: Floats, more: Ints) -> tuple[Ints, Floats, Ints]:
    """Add empty rows for the pairs that are new. Return the table, and the row of each of `more`."""
    merged, places = numbered(np.concatenate([pairs, more]))
    table = np.zeros((len(merged), len(COLUMNS)), np.float32)
    table[places[: len(pairs)]] = columns
    return merged, table, places[len(pairs) :]


def _unmatched(pairs: Ints) -> _Senses:
    measures, spelling = (
        np.zeros((len(pairs), len(names)), np.float32) for names in (MEASURES, _BY_SPELLING)
    )
    return _Senses(
        pairs, measures, spelling, np.zeros(len(pairs), np.float32), np.zeros(len(pairs), np.int64)
    )


def _senses(lexicon: Lexicon, matches: KeyMatches, checksums: Ints, source: int, totals: Floats) -> _Senses:
    """Expand keys to their senses, and add the uses of each query's own key to `totals`."""
    same_key = matches.measures[:, 1] > 0
    limits = np.where(same_key, _SENSES_OF_AN_EXACT_MATCH, _SENSES_OF_A_NEAR_MATCH)
    owners, rows = lexicon.senses.places(matches.keys, limits)
    queries, entities, counts = matches.queries[owners], lexicon.senses.values[rows], lexicon.counts[rows]
    if source:
        totals[:, source - 1] = group_sum(queries, counts * same_key[owners], len(totals))
        totals[:, 2] = group_sum(queries, counts * same_key[owners] * (entities == NIL), len(totals))
        named = entities != NIL
        owners, rows, queries, entities, counts = (
            c[named] for c in (owners, rows, queries, entities, counts)
        )
    measures, kinds, same_key = matches.measures[owners], lexicon.kinds[rows], same_key[owners]
    measures[:, 0] -= np.array([0, 0, 0.02, 0.1], np.float32)[kinds]
    spelling = np.empty((len(rows), len(_BY_SPELLING)), np.float32)
    spelling[:, :3] = lexicon.spellings[rows] == checksums[queries]
    spelling[:, 3] = same_key & (kinds == Kind.LABEL)
    spelling[:, 4] = same_key & (kinds <= Kind.ALIAS)
    spelling[:, 5] = measures[:, 0] * ((kinds == Kind.LABEL) | (kinds == Kind.UNBRACKETED))
    return _Senses(queries << 32 | entities, measures, spelling, counts, np.full(len(rows), source))


def _by_entity(senses: _Senses, totals: Floats) -> tuple[Ints, Floats]:
    """Return the distinct pairs, each measured by its best name, with what all its names add."""
    similarity = senses.measures[:, 0].clip(min=0)
    pairs, places = numbered(senses.pairs)
    size, queries = len(pairs), pairs >> 32
    best = np.empty(size, np.int64)
    highest = (similarity == group_max(places, similarity, size)[places]).nonzero()[0]
    best[places[highest]] = highest
    closeness, same_key = similarity**6, senses.measures[:, 1]
    columns = [group_max(places, column, size) for column in senses.spelling.T]
    from_kb = senses.source == 0
    columns += [
        group_max(places, similarity * from_kb, size),
        np.log1p(group_sum(places, closeness * from_kb, size)),
    ]
    for source in (1, 2):
        counts = senses.counts * (senses.source == source)
        exact = group_sum(places, counts * same_key, size)
        columns += [
            group_max(places, similarity * (senses.source == source), size),
            np.log1p(group_sum(places, counts * closeness, size)) / 3,
            np.log1p(exact) / 3,
            exact / (totals[queries, source - 1] + 0.5),
        ]
    return pairs, np.column_stack([senses.measures[best], *columns, np.zeros((size, 2))]).astype(np.float32)
