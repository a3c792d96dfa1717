"""Finding the KB's names in a text."""

from itertools import accumulate

from linker.candidates.passages import Span
from linker.index.index import Index
from linker.index.lexicon import Kind
from linker.index.text import Text
from linker.index.words import checksum

_REACH = 120


def spot(text: Text, index: Index) -> list[Span]:
    """Return the longest matches. A single word must have the capitals that the KB gives it."""
    joined = " ".join(text.stems) + " "
    places = list(accumulate((len(stem) + 1 for stem in text.stems), initial=0))
    spans, first = [], 0
    while first < len(text.words):
        length = 0
        for names in (index.kb_names, index.listed_names, index.corpus_names):
            for key, number in names.keys.iter_prefixes_with_ids(
                joined[places[first] : places[first] + _REACH]
            ):
                rows = slice(*names.senses.offsets[number : number + 2].tolist())
                word, whole = text.words[first], names.kinds[rows] != Kind.COMMA_HEAD
                written = {checksum(word), checksum(word.lower())} if len(word) > 1 else set()
                if key.count(" ") > 1 or written & set(names.spellings[rows, 1][whole].tolist()):
                    length = max(length, key.count(" "))
        if length:
            spans.append(Span(text.starts[first], text.ends[first + length - 1]))
        first += length or 1
    return spans
