"""A text as the spotter sees it: its words, their capitals, and what is known of each."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from linker.index.index import Index
from linker.index.text import Text

FUNCTION_WORD = 0.72
"""The commonness above which a word in lower case, or at the start of a sentence, names nothing."""
CONTENT_WORD = 0.66
EVERYDAY = 0.42
"""The commonness of the few thousand most used words."""
_SENTENCE_END = re.compile(r"[.!?:]\W|[\n。]|[\"“]$")
_LEAST_LIKENESS_OF_AN_INFLECTION = 0.64


class WordFacts(NamedTuple):
    commonness: float
    headship: float
    """How many of the known names end with the word: 0 for none, about 1 for one in twenty."""
    familiarity: float
    """Likewise, how many have it anywhere."""
    is_common_noun: bool
    """Whether the KB writes it in lower case."""
    base: str
    """The KB's word that it is an inflection of, or else the word itself."""


def word_facts(index: Index) -> Callable[[str], WordFacts]:
    @lru_cache(maxsize=1 << 16)
    def facts(stem: str) -> WordFacts:
        heads = uses = 0.0
        for names in (index.kb_names, index.corpus_names):
            if (word := names.words.get(stem)) is not None:
                per_name = 20_000 / (len(names) + 3000)
                heads = max(heads, int(names.word_heads[word]) * per_name)
                uses = max(uses, len(names.word_keys[word]) * per_name)
        commonness, base = index.everyday_words.commonness(stem), stem
        if commonness < FUNCTION_WORD and stem not in index.kb_names.words:
            relatives = index.thesaurus.relatives(stem).items()
            base = next(
                (other for other, alike in relatives if alike > _LEAST_LIKENESS_OF_AN_INFLECTION), stem
            )
        return WordFacts(
            commonness,
            math.log1p(heads) / 7,
            math.log1p(uses) / 7,
            stem in index.traits.lower_case_words,
            base,
        )

    return facts


class Reading:
    def __init__(self, text: Text, facts: Callable[[str], WordFacts]) -> None:
        self.text = text
        self.facts = list(map(facts, text.stems))
        self.commonness = [word.commonness for word in self.facts]
        self.capital = [word[0].isupper() for word in text.words]
        self.opens = [True, *(gap != " " and bool(_SENTENCE_END.search(gap)) for gap in text.gaps[1:])]
        """Whether a word begins a sentence or a line, where its capital says nothing."""
        self.lower_stems = {stem for word, stem in zip(text.words, text.stems, strict=True) if word.islower()}
        inner = zip(text.stems, self.capital, self.opens, strict=False)
        self.proper_stems = {stem for stem, capital, opens in inner if capital and not opens}
