"""How closely a name resembles a key of a lexicon, by their words and by their letters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from linker.index.arrays import Bools, Floats, Ints, group_max, group_sum, numbered
from linker.index.lexicon import Lexicon

MEASURES = (
    "similarity",
    "same_key",
    "query_share",
    "name_share",
    "edit",
    "marks_added",
    "marks_lost",
    "same_head",
)
SIMILARITY, SAME_KEY, QUERY_SHARE, NAME_SHARE = range(4)


class QueryWords(NamedTuple):
    """The queries' words, and the lexicon's words that may stand for them."""

    query_weights: Floats
    query_lengths: Ints
    query_marks: Floats
    queries: Ints
    words: Ints
    likeness: Floats
    weights: Floats
    """Of the query's word."""
    marks: Bools
    is_last: Bools
    origins: Ints
    """Which of all the queries' words each stands for."""


def measured(lexicon: Lexicon, keys: Sequence[str], words: QueryWords, queries: Ints, found: Ints) -> Floats:
    """Return MEASURES for each pair of a query, among `keys`, and a key that was found."""
    size = len(found)
    owners, name_words = lexicon.key_words.gather(found)
    codes = words.queries << 32 | words.words
    order = np.lexsort((-words.likeness, codes))
    wanted = queries[owners] << 32 | name_words
    places = np.append(codes[order], 1 << 62).searchsorted(wanted)
    hits = (np.append(codes[order], -1)[places] == wanted).nonzero()[0]
    entries, pairs = order[places[hits]], owners[hits]
    alike = words.likeness[entries]
    name_share = (
        group_sum(pairs, alike * lexicon.word_weights[name_words[hits]], size) / lexicon.key_weights[found]
    )
    # Two words of the name may stand for one word of the query, which must count once.
    covered, of_hit = numbered(pairs << 32 | words.origins[entries])
    covering = group_max(of_hit, alike * words.weights[entries], len(covered))
    query_share = group_sum(covered >> 32, covering, size) / words.query_weights[queries]
    name_marks = lexicon.word_marks[name_words]
    marks_added = group_sum(owners, name_marks, size) - group_sum(pairs, name_marks[hits] * alike, size)
    marks_lost = words.query_marks[queries] - group_sum(pairs, words.marks[entries] * alike, size)
    ends_name = np.append(owners[1:] != owners[:-1], True)[hits]
    same_head = group_sum(pairs, alike * (words.is_last[entries] & ends_name), size)

    numbers, of_pair = numbered(found)
    names = list(map(lexicon.keys.restore_key, numbers.tolist()))
    edit = (
        cpdist(_picked(_squeezed(keys), queries), _picked(_squeezed(names), of_pair), scorer=fuzz.ratio) / 100
    )
    same_key = edit == 1
    reordered = (lexicon.key_words.lengths(found) > 1) & (query_share > 0.4) & ~same_key
    ours, theirs = _picked(keys, queries[reordered]), _picked(names, of_pair[reordered])
    sorted_edit = cpdist(ours, theirs, scorer=fuzz.token_sort_ratio)
    edit[reordered] = np.maximum(edit[reordered], sorted_edit / 100 - 0.02)
    query_share, name_share = np.maximum(query_share, same_key), np.maximum(name_share, same_key)
    marks_added, marks_lost = (marks.clip(0, 2) / 2 * ~same_key for marks in (marks_added, marks_lost))
    by_words = 0.55 * query_share + 0.45 * name_share
    similarity = (
        0.7 * np.maximum(by_words, edit**3) + 0.2 * edit + 0.1 * same_key - 0.1 * (marks_added + marks_lost)
    )
    columns = (
        similarity,
        same_key,
        query_share,
        name_share,
        edit,
        marks_added,
        marks_lost,
        np.maximum(same_head, same_key),
    )
    return np.stack(columns, axis=1, dtype=np.float32)


def _picked(texts: Sequence[str], places: Ints) -> list[str]:
    return list(map(texts.__getitem__, places.tolist()))


def _squeezed(keys: Sequence[str]) -> list[str]:
    return "\n".join(keys).replace(" ", "").split("\n") if keys else []
