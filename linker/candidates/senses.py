"""From matched keys to entities: a row for each (query, entity) pair, with what its names say."""

from typing import NamedTuple

import numpy as np

from linker.candidates.resemblance import MEASURES, NAME_SHARE, QUERY_SHARE, SAME_KEY, SIMILARITY
from linker.candidates.search import KeyMatches
from linker.index.arrays import Floats, Ints, group_max, group_sum, numbered
from linker.index.index import CORPUS, KB, LISTED
from linker.index.lexicon import NIL, Kind, Lexicon

_SENSES_OF_A_NEAR_MATCH = 12
_SENSES_OF_AN_EXACT_MATCH = 300
_PENALTY_BY_KIND = np.array([0, 0, 0.02, 0.1, 0.04], np.float32)

_BY_SPELLING = (
    "same_folded",
    "same_case",
    "same_verbatim",
    "is_label",
    "is_whole_name",
    "label_similarity",
    "best_by_words",
    "best_query_share",
    "best_name_share",
)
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
PARENTHOOD, BORROWED = COLUMNS.index("parenthood"), COLUMNS.index("borrowed")
QUERY_COLUMNS = ("listed_total", "corpus_total", "corpus_nil_share")


class Senses(NamedTuple):
    pairs: Ints
    """query << 32 | entity"""
    measures: Floats
    spelling: Floats
    counts: Floats
    source: Ints


def unmatched(pairs: Ints) -> Senses:
    measures, spelling = (
        np.zeros((len(pairs), len(names)), np.float32) for names in (MEASURES, _BY_SPELLING)
    )
    return Senses(pairs, measures, spelling, np.zeros(len(pairs), np.float32), np.zeros(len(pairs), np.int64))


def senses_of(lexicon: Lexicon, matches: KeyMatches, checksums: Ints, source: int, totals: Floats) -> Senses:
    """Expand keys to their senses, and add the uses of each query's own key to `totals`."""
    same_key = matches.measures[:, SAME_KEY] > 0
    limits = np.where(same_key, _SENSES_OF_AN_EXACT_MATCH, _SENSES_OF_A_NEAR_MATCH)
    owners, rows = lexicon.senses.places(matches.keys, limits)
    queries, entities, counts = matches.queries[owners], lexicon.senses.values[rows], lexicon.counts[rows]
    if source != KB:
        totals[:, source - 1] += group_sum(queries, counts * same_key[owners], len(totals))
        totals[:, 2] = group_sum(queries, counts * same_key[owners] * (entities == NIL), len(totals))
        named = entities != NIL
        owners, rows, queries, entities, counts = (
            c[named] for c in (owners, rows, queries, entities, counts)
        )
    measures, kinds, same_key = matches.measures[owners], lexicon.kinds[rows], same_key[owners]
    measures[:, SIMILARITY] -= _PENALTY_BY_KIND[kinds]
    query_share, name_share = measures[:, QUERY_SHARE], measures[:, NAME_SHARE]
    spelling = (
        *(lexicon.spellings[rows] == checksums[queries]).T,
        same_key & (kinds == Kind.LABEL),
        same_key & (kinds <= Kind.ALIAS),
        measures[:, SIMILARITY] * ((kinds == Kind.LABEL) | (kinds == Kind.UNBRACKETED)),
        query_share * name_share,
        query_share,
        name_share * np.sqrt(query_share),
    )
    return Senses(
        queries << 32 | entities,
        measures,
        np.array(spelling, np.float32).T,
        counts,
        np.full(len(rows), source),
    )


def by_entity(senses: Senses, totals: Floats) -> tuple[Ints, Floats]:
    """Return the distinct pairs, each measured by its best name, with what all its names add."""
    similarity = senses.measures[:, SIMILARITY].clip(min=0)
    pairs, places = numbered(senses.pairs)
    size, queries = len(pairs), pairs >> 32
    best = np.empty(size, np.int64)
    highest = (similarity == group_max(places, similarity, size)[places]).nonzero()[0]
    best[places[highest]] = highest
    closeness, same_key = similarity**6, senses.measures[:, SAME_KEY]
    columns = [group_max(places, column, size) for column in senses.spelling.T]
    from_kb = senses.source == KB
    columns += [
        group_max(places, similarity * from_kb, size),
        np.log1p(group_sum(places, closeness * from_kb, size)),
    ]
    for source in (LISTED, CORPUS):
        counts = senses.counts * (senses.source == source)
        exact = group_sum(places, counts * same_key, size)
        columns += [
            group_max(places, similarity * (senses.source == source), size),
            np.log1p(group_sum(places, counts * closeness, size)) / 3,
            np.log1p(exact) / 3,
            exact / (totals[queries, source - 1] + 0.5),
        ]
    return pairs, np.column_stack([senses.measures[best], *columns, np.zeros((size, 2))]).astype(np.float32)
