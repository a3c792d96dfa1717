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
    Ragged,
    best_of_groups,
    distinct,
    group_sum,
    numbered,
    offsets_of,
)
from linker.index.everyday import EverydayWords
from linker.index.words import checksum

_ENDING = re.compile(r"(?<=...)(?:ing|ist|ian|ed|er|[aeiouy])$")
_TERM_LENGTH = 6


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
        vocabulary: dict[str, int] = {}
        words = Ragged.of_rows(
            [[vocabulary.setdefault(stem, len(vocabulary)) for stem in text] for text in texts]
        )
        return cls.of(rows[words.owners()], words.values, list(vocabulary), size, limit, everyday)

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
        rows, places = pairs >> 32, pairs & LOW
        filled = len(distinct(rows)) + 20
        weights = (rarity * np.log(filled / np.bincount(places, minlength=len(terms)).clip(min=1)))[places]
        kept = best_of_groups(rows, weights, limit)
        kept = kept[weights[kept] > 0]
        rows, weights = rows[kept], weights[kept]
        weights /= np.sqrt(group_sum(rows, weights**2, size))[rows]
        bags = Ragged(offsets_of(np.bincount(rows, minlength=size)), terms[places[kept]].astype(np.int32))
        return cls(bags, weights.astype(np.float32))
