"""How each proposed span matches the known names, and how it lies among the others that do."""

import numpy as np

from linker.index.arrays import Floats, Ints, Numbers, group_max, group_sum
from linker.index.index import CORPUS, KB, LISTED, Index
from linker.index.lexicon import Case, Kind
from linker.index.traits import smallness
from linker.methods.spotting.reading import EVERYDAY

_SENSES_READ = 12


def name_columns(index: Index, keys: Ints, checksums: Ints, looks: dict[str, Floats]) -> dict[str, Floats]:
    size = len(keys)
    parts = []
    for place, (source, names) in enumerate(index.sourced_lexicons):
        known = (keys[:, place] >= 0).nonzero()[0]
        owners, rows = names.senses.places(keys[known, place], _SENSES_READ)
        same = names.spellings[rows] == checksums[known[owners]]
        details = (names.kinds[rows], names.capitals[rows], names.senses.values[rows], names.counts[rows])
        parts.append((known[owners], same, *details, np.full(len(rows), source)))
    owners, same, kinds, capitals, entities, counts, sources = map(np.concatenate, zip(*parts, strict=True))

    def any_sense(values: Numbers) -> Floats:
        return group_max(owners, values, size)

    is_known = any_sense(kinds != Kind.COMMA_HEAD)
    fame = index.traits.fame[entities] * (entities >= 0)[:, None] / 3
    return {
        "crowding": np.full(size, index.traits.crowding),
        "smallness": np.full(size, smallness(len(index.entities))),
        "known": is_known,
        "same_folded": any_sense(same[:, 0]),
        "same_case": any_sense(same[:, 1]),
        "same_verbatim": any_sense(same[:, 2]),
        "is_label": any_sense(kinds == Kind.LABEL),
        "is_whole_name": any_sense(kinds <= Kind.ALIAS),
        "lacks_capitals": looks["lower"] * is_known * (1 - any_sense(capitals == Case.LOWER)),
        "lacks_acronym": (1 - looks["acronym"]) * is_known * (1 - any_sense(capitals != Case.UPPER)),
        "prominence": any_sense(fame.mean(axis=1) * (kinds != Kind.ALIAS) * (kinds != Kind.RELATED)),
        "popularity": any_sense(fame[:, 0]),
        "degree": any_sense(fame[:, 1]),
        "name_count": any_sense(fame[:, 2]),
        "senses": np.log1p(group_sum(owners, sources == KB, size)) / 2,
        "listed": any_sense(sources == LISTED),
        "annotated": np.log1p(group_sum(owners, counts * (sources == CORPUS), size)) / 2,
        "corpus_size": np.full(size, np.log1p(len(index.precedents)) / 6),
    }


def misread(columns: dict[str, Floats]) -> Floats:
    """Return the proposals that are no names, whatever the weights say."""
    column = {name: values > 0 for name, values in columns.items()}
    word_for_acronym = column["lower"] & column["lacks_acronym"] & column["least_commonness"]
    across_clauses = column["punctuated"] & ~column["same_verbatim"]
    stray_article = column["weak_start"] & ~column["same_case"] & ~column["lower"]
    is_everyday = columns["least_commonness"] > EVERYDAY
    word_for_name = column["lacks_capitals"] & is_everyday & ~column["common_noun"] & ~column["several_words"]
    return np.asarray(word_for_acronym | word_for_name | across_clauses | stray_article, np.float32)


def nesting_columns(table: Ints, columns: dict[str, Floats]) -> dict[str, Floats]:
    """Say which proposals lie within a longer known name, and which have one within them."""
    starts, ends = table[:, 0] << 32 | table[:, 1], table[:, 0] << 32 | table[:, 2]
    order = np.lexsort((-ends, starts))

    def within(containers: Numbers) -> Floats:
        reach = np.maximum.accumulate(np.where(containers[order] > 0, ends[order], -1))
        inside = np.zeros(len(order), np.float32)
        inside[order[1:]] = reach[:-1] >= ends[order[1:]]
        return inside

    next_known_end = np.minimum.accumulate(np.where(columns["known"][order] > 0, ends[order], 1 << 62)[::-1])[
        ::-1
    ]
    nests = np.zeros(len(order), np.float32)
    nests[order[:-1]] = next_known_end[1:] <= ends[order[:-1]]
    return {
        "nested": within(columns["known"] > columns["misread"]),
        "nested_in_annotated": within(columns["annotated"]),
        "nests": nests,
    }
