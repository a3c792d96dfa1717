"""Search as you type: from the start of a name, its words or a misspelling, to entities."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from marisa_trie import Trie
from rapidfuzz.distance import OSA

from linker.index.arrays import Bools, Floats, Ints, among, distinct, group_sum
from linker.index.cutting import words_in
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME, NIL, Kind, Lexicon, compact
from linker.index.words import fold, spell, stem

# Added to an entity's prominence, which runs from 0 to 1. Only the two kinds of partial match compete.
_EXACT, _SAME_KEY, _BEGINS, _INSIDE, _MISSPELT = 8.0, 6.0, 4.0, 3.8, 0.0
_AS_LABEL = 0.15
_COMPLETIONS = 5000
_KEYS_READ = 50_000
_LOOKALIKES = 60
_LEAST_LIKENESS = 0.7


class Completion:
    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def prominence(self) -> Floats:
        return self._index.prominence()

    def entities(self, text: str, allowed: Bools | None, limit: int) -> list[int]:
        """Return the best first. The last word counts as unfinished unless a space follows it."""
        text = text[:LONGEST_NAME]
        if not (words := words_in(text)):
            return []
        lexicons = [names for names in self._index.lexicons if len(names)]
        found = [
            self._scored(names, keys, bonus, text)
            for names in lexicons
            for keys, bonus in self._keys(names, words, is_finished=text[-1].isspace())
        ]
        if len(best := _best(found, allowed, limit)) == limit:
            return best
        found += [self._scored(names, *_lookalikes(names, spell(text).key), text) for names in lexicons]
        return _best(found, allowed, limit)

    def _keys(self, names: Lexicon, words: list[str], *, is_finished: bool) -> Iterator[tuple[Ints, float]]:
        *whole, last = stems = list(map(stem, words))
        if (compacted := names.compacts.get(compact(" ".join(stems) + " "))) is not None:
            yield names.compact_keys[compacted], _SAME_KEY
        # Stemming may have changed a word that was only begun: "Vi" is not yet a six.
        beginnings = [] if is_finished else [fold(words[-1])]
        for ending in (*beginnings, last + " "):
            prefix = " ".join([*whole, ending])
            yield _beginning_with(names.keys, prefix), _BEGINS
            # A short prefix has too many completions to read, so the best known are looked up apart.
            prominent = map(names.keys.get, self._index.traits.prominent.keys.iterkeys(prefix))
            yield np.array([key for key in prominent if key is not None], np.int64), _BEGINS
        lasts = [_numbers(names.words, [last]), *(_beginning_with(names.words, b) for b in beginnings)]
        choices = [*(_numbers(names.words, [word]) for word in set(whole)), distinct(np.concatenate(lasts))]
        yield _holding(names, choices), _INSIDE

    def _scored(self, names: Lexicon, keys: Ints, bonus: float | Floats, text: str) -> tuple[Ints, Floats]:
        owners, places = names.senses.places(keys)
        entities, kinds = names.senses.values[places], names.kinds[places]
        scores = np.broadcast_to(bonus, len(keys))[owners].astype(float)
        is_exact = (names.spellings[places, 0] == spell(text).folded) & (kinds <= Kind.COMMA_HEAD)
        scores[is_exact] = _EXACT
        scores += self.prominence[entities] + _AS_LABEL * (kinds == Kind.LABEL)
        return entities[entities != NIL], scores[entities != NIL]


def _numbers(trie: Trie, keys: list[str]) -> Ints:
    return np.array([trie[key] for key in keys if key in trie], np.int64)


def _beginning_with(trie: Trie, prefix: str) -> Ints:
    return np.array([number for _, number in islice(trie.iteritems(prefix), _COMPLETIONS)], np.int64)


def _holding(names: Lexicon, choices: list[Ints]) -> Ints:
    """Return keys that hold a word of each of the sorted choices."""
    rarest, *others = sorted(choices, key=lambda words: names.word_keys.lengths(words).sum())
    keys: Ints = names.word_keys.gather(rarest, _KEYS_READ // max(len(rarest), 1))[1]
    for words in others:
        owners, held = names.key_words.gather(keys)
        keys = keys[group_sum(owners, among(words, held), len(keys)) > 0]
    return keys


def _lookalikes(names: Lexicon, key: str) -> tuple[Ints, Floats]:
    # Two letters swapped leave a short name hardly a trigram.
    swapped = [key[:n] + key[n + 1] + key[n] + key[n + 2 :] for n in range(len(key) - 2)]
    keys = np.append(names.trigrams.nearest([key], _LOOKALIKES)[0], _numbers(names.keys, swapped))
    likeness = np.array([OSA.normalized_similarity(key, names.keys.restore_key(k)) for k in keys.tolist()])
    is_close = likeness >= _LEAST_LIKENESS
    return keys[is_close], _MISSPELT + 2.5 * likeness[is_close]


def _best(found: list[tuple[Ints, Floats]], allowed: Bools | None, limit: int) -> list[int]:
    entities, scores = map(np.concatenate, zip(*found, strict=True))
    if allowed is not None:
        entities, scores = entities[allowed[entities]], scores[allowed[entities]]
    return list(dict.fromkeys(entities[np.lexsort((entities, -scores))].tolist()))[:limit]
