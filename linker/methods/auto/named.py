"""Evidence from the things that a text names outside its mentions, such as a species or a country."""

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, Tally, group_max, group_sum, spans
from linker.index.index import Index
from linker.index.lexicon import Case, Kind, Lexicon
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate
from linker.methods.auto.wording import Wording

_SENSES_OF_A_NAMED_THING = 3
_NEIGHBOURS_OF_A_NAMED_THING = 8


def named_columns(slate: Slate, links: Links, index: Index) -> dict[str, Floats]:
    names, size, wording = index.kb_names, len(slate.entities), slate.wording
    firsts, lasts, keys = _free_names(wording, names)
    passages = wording.offsets.searchsorted(firsts, "right") - 1
    is_lower = wording.words["lower"][firsts] & wording.words["lower"][lasts]
    is_common = wording.words["common"][firsts] & (firsts == lasts)
    owners, rows = names.senses.places(keys, _SENSES_OF_A_NAMED_THING)
    capitals = names.capitals[rows] != Case.LOWER
    fits = np.where(is_lower[owners], ~capitals, 1 - 0.7 * capitals * is_common[owners])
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


def _free_names(wording: Wording, names: Lexicon) -> tuple[Ints, Ints, Ints]:
    """Return the longest names outside the mentions: their first and last words in `wording`, and keys."""
    parts, edges = [], []
    for passage, offset in zip(wording.passages, wording.offsets.tolist(), strict=False):
        parts.append(names.finder.occurrences(passage.text) + np.array([offset, 0, 0]))
        mentions = (
            passage.text.words_of(span.start, span.end) for form in passage.forms for span in form.spans
        )
        edges += [edge + offset for pair in mentions for edge in pair]
    firsts, lengths, keys = np.concatenate(parts).T
    starts, ends = np.array(edges, np.int64).reshape(-1, 2).T
    is_taken = np.zeros(wording.offsets[-1], bool)
    is_taken[spans(starts, (ends - starts).clip(min=0))[1]] = True
    lasts = firsts + lengths - 1
    is_kept = ~is_taken[firsts] & ~is_taken[lasts] & ((lengths > 1) | wording.words["may_name"][firsts])
    is_kept[:-1] &= firsts[:-1] != firsts[1:]
    is_inside, free_from = np.zeros(len(is_taken), bool), 0
    several = is_kept & (lengths > 1)
    for first, last in zip(firsts[several].tolist(), lasts[several].tolist(), strict=True):
        if first >= free_from:
            is_inside[first + 1 : (free_from := last + 1)] = True
    is_kept &= ~is_inside[firsts]
    return firsts[is_kept], lasts[is_kept], keys[is_kept]
