"""How common a word is in everyday text, which no knowledge base can tell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from marisa_trie import Trie

from linker.index.arrays import Floats
from linker.index.cutting import words_in
from linker.index.words import stem

_MOST_LANGUAGES = 3
_LEAST_FREQUENCY = 1e-6


@dataclass(frozen=True)
class EverydayWords:
    stems: Trie
    zipfs: Floats
    """log10 of the uses in a billion words, in the language where that is highest."""

    @classmethod
    def of(cls, language_tags: Iterable[str]) -> Self:
        """Take the words of the KB's main languages from wordfreq. Untagged names count as English."""
        import wordfreq

        languages = dict.fromkeys(tag.partition("-")[0] or "en" for tag in language_tags)
        known = [language for language in languages if language in wordfreq.available_languages("small")]
        return cls(*_most_frequent(tuple(known[:_MOST_LANGUAGES] or ["en"])))

    @cached_property
    def commonness(self) -> Callable[[str], float]:
        """Of a stem: 0 for a rare or unknown word, about 0.5 for "police", and 1 for "the"."""

        @lru_cache(maxsize=1 << 16)
        def of_stem(word_stem: str) -> float:
            number = self.stems.get(word_stem)
            return 0.0 if number is None else min((self.zipfs.item(number) - 2.7) / 4.5, 1.0)

        return of_stem


@lru_cache(maxsize=1)
def _most_frequent(languages: tuple[str, ...]) -> tuple[Trie, Floats]:
    import wordfreq

    highest: dict[str, float] = {}
    for language in languages:
        for word, frequency in wordfreq.get_frequency_dict(language, "small").items():
            if frequency >= _LEAST_FREQUENCY and words_in(word) == [word]:
                highest[stem(word)] = max(frequency, highest.get(stem(word), 0))
    stems = Trie(highest)
    frequencies = [highest[stems.restore_key(number)] for number in range(len(stems))]
    return stems, (np.log10(frequencies) + 9).astype(np.float32)
