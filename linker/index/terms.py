"""Bags of weighted terms, for comparing a text with what the KB and the corpus say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from linker.index.arrays import (
    LOW,
    Floats,
    Ints,
    best_of_groups,
    distinct,
    group_sum,
    numbered,
    offsets_of,
    run_starts,
)
from linker.index.blocks import numbered_words
from linker.index.everyday import EverydayWords
from linker.index.ragged import Ragged
from linker.index.words import checksum

_ENDING = re.compile(r"(?<=...)(?:ing|ist|ian|ed|er|[aeiouy])$")
_TERM_LENGTH = 6
_BLOCK_ROWS = 10_000


@lru_cache(maxsize=1 << 17)
def term(word_stem: str) -> int:
    """Conflate crudely: "cellist" and "cello" are one term, and so are most inflections in any language."""
    return checksum(_ENDING.sub("", word_stem)[:_TERM_LENGTH]) >> 1


def informativeness(stems: Iterable[str], everyday: EverydayWords) -> Floats:
    """Return 0 for function words and single characters of Latin text, and up to 1 for rare words."""
    weights = [
        (len(stem) > 1 or not stem.isascii()) * (1 - 1.25 * everyday.commonness(stem)) for stem in stems
    ]
    return np.array(weights).clip(min=0)


@dataclass(frozen=True, slots=True)
class Bags:
    """Each row's most telling terms. Their TF-IDF weights, with binary frequencies, have length 1."""

    terms: Ragged
    weights: Floats

    @classmethod
    def of_texts(
        cls, rows: Ints, texts: Iterable[Sequence[str]], size: int, limit: int, everyday: EverydayWords
    ) -> Self:
        vocabulary, words = numbered_words(texts)
        return cls.of(rows[words.owners()], words.values, vocabulary, size, limit, everyday)

    @classmethod
    def of(
        cls,
        rows: Ints,
        words: Ints,
        vocabulary: Sequence[str],
        size: int,
        limit: int,
        everyday: EverydayWords,
    ) -> Self:
        terms, of_word = numbered(np.array([term(stem) for stem in vocabulary], np.int64))
        # A term is as common as the commonest word that gives it.
        rarity = np.ones(len(terms))
        np.minimum.at(rarity, of_word, informativeness(vocabulary, everyday))
        pairs = distinct(rows.astype(np.int64) << 32 | of_word[words])
        filled = len(run_starts(pairs >> 32)) + 20
        telling = rarity * np.log(filled / np.bincount(pairs & LOW, minlength=len(terms)).clip(min=1))
        blocks = np.split(pairs, pairs.searchsorted(np.arange(_BLOCK_ROWS, size, _BLOCK_ROWS) << 32))
        chosen = (_most_telling(block, telling, limit) for block in blocks)
        rows, places, weights = map(np.concatenate, zip(*chosen, strict=True))
        bags = Ragged(offsets_of(np.bincount(rows, minlength=size)), terms.astype(np.int32)[places])
        return cls(bags, weights)


def _most_telling(pairs: Ints, telling: Floats, limit: int) -> tuple[Ints, Ints, Floats]:
    """Of row << 32 | term, return the rows, terms and weights that the bags keep."""
    rows, places = pairs >> 32, pairs & LOW
    kept = best_of_groups(rows, telling[places], limit)
    kept = kept[telling[places[kept]] > 0]
    rows, places = rows[kept], places[kept]
    weights, in_block = telling[places], rows % _BLOCK_ROWS
    weights /= np.sqrt(group_sum(in_block, weights**2, 0))[in_block]
    return rows.astype(np.int32), places.astype(np.int32), weights.astype(np.float32)
