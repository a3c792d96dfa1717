"""Evidence from the things that a text names outside its mentions, such as a species or a country."""

from itertools import chain

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import LOW, Floats, Tally, group_max, group_sum
from linker.index.index import Index
from linker.index.lexicon import Case, Kind
from linker.index.occurrences import occurrences
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate

_SENSES_OF_A_NAMED_THING = 3
_NEIGHBOURS_OF_A_NAMED_THING = 8


def named_columns(
    slate: Slate, links: Links, index: Index, ranges: list[tuple[int, int]]
) -> dict[str, Floats]:
    names, size = index.kb_names, len(slate.entities)
    found = [
        _free_names(passage, words, index) for passage, words in zip(slate.passages, ranges, strict=True)
    ]
    passages = np.arange(len(found)).repeat([len(rows) for rows in found])
    keys, is_lower, commonness = np.array(list(chain.from_iterable(found))).reshape(-1, 3).T
    keys = keys.astype(np.int64)
    owners, rows = names.senses.places(keys, _SENSES_OF_A_NAMED_THING)
    capitals = names.capitals[rows] != Case.LOWER
    fits = np.where(
        is_lower[owners] > 0,
        ~capitals,
        1 - 0.7 * capitals * (commonness[owners] > 0.4),
    )
    kept = (fits * (names.kinds[rows] != Kind.COMMA_HEAD)).nonzero()[0]
    owners, entities = owners[kept], names.senses.values[rows[kept]]
    likelihood = 10 ** index.traits.fame[entities].mean(axis=1)
    weights = fits[kept] * likelihood / group_sum(owners, likelihood, len(keys))[owners]
    named = Tally.of(passages[owners] << 32 | entities, weights)
    holders, neighbours = index.entities.graph.gather(named.codes & LOW, _NEIGHBOURS_OF_A_NAMED_THING)
    around = Tally.of(named.codes[holders] >> 32 << 32 | neighbours, named.sums[holders].clip(max=1))

    own = slate.passage_of_row << 32 | slate.entities
    rows, codes, rarity = (
        links.rows[links.neighbours],
        links.in_passage[links.neighbours],
        links.rarity[links.neighbours],
    )
    above = named[codes]
    return {
        "named_itself": np.log1p(named[own]),
        "named_above": np.log1p(group_sum(rows, above.clip(max=1) * np.sqrt(rarity), size)),
        "named_hub": np.log1p(group_max(rows, above, size)),
        "named_below": np.log1p(around[own]),
        "named_beside": np.log1p(group_sum(rows, around[codes].clip(max=1) * rarity**2, size)),
    }


def _free_names(passage: Passage, words: tuple[int, int], index: Index) -> list[tuple[int, bool, float]]:
    """Return (key, whether it is in lower case, commonness) for the longest names outside the mentions."""
    text, matches = passage.text, occurrences(passage.text, index.kb_names)
    taken = {
        word
        for form in passage.forms
        for span in form.spans
        for word in range(*text.words_of(span.start, span.end))
    }
    longest = {
        first: (length, key)
        for first, length, key in matches[slice(*matches[:, 0].searchsorted(words))].tolist()
    }
    found, free_from = [], 0
    for first, (length, key) in longest.items():
        if first >= free_from and first not in taken and first + length - 1 not in taken:
            word = text.words[first]
            commonness = index.everyday_words.commonness(text.stems[first]) if length == 1 else 0.0
            if length > 1 or (commonness < 0.68 and len(word) > 1 and not word.isdigit()):
                found.append((key, word.islower() and text.words[first + length - 1].islower(), commonness))
                free_from = first + length
    return found
