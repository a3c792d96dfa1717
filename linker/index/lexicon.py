"""Names and the entities that they stand for, found whole, by their words, or by their trigrams."""

import itertools
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from marisa_trie import Trie

from linker.index.arrays import Bools, Floats, Ints, group_max, group_sum, offsets_of, run_starts
from linker.index.blocks import numbered_words
from linker.index.occurrences import Finder
from linker.index.ragged import Ragged
from linker.index.synonymy import Omissions
from linker.index.trigrams import Trigrams
from linker.index.words import checksum, is_mark, spell

NIL = -1
"""The entity of a name that an annotator found in no KB."""
LONGEST_NAME = 300
"""In code points. What is longer is a description in the wrong place, and nobody types it."""


class Kind(IntEnum):
    LABEL = 0
    ALIAS = 1
    UNBRACKETED = 2
    """A name less its closing bracket: "Mercury" for "Mercury (planet)"."""
    COMMA_HEAD = 3
    """A label up to its comma: "Paris" for "Paris, Texas"."""
    RELATED = 4
    """A name that the KB says is broader, narrower or only related."""


class Case(IntEnum):
    LOWER = 0
    """No capitals, as in any script that has none."""
    MIXED = 1
    UPPER = 2


def _case(name: str) -> Case:
    return Case.UPPER if name.isupper() else Case.LOWER if name == name.lower() else Case.MIXED


def compact(key: str) -> str:
    """Drop the spaces of a key, except between numbers: "tnf alpha " and "tnfalpha " are one."""
    words = key.split()
    if len(words) > 1 and any(a[-1].isdigit() and b[0].isdigit() for a, b in itertools.pairwise(words)):
        return key
    return "".join(words)


def bag_code(words: Iterable[str]) -> int:
    ordered = " ".join(sorted(words))
    return checksum(ordered) << 31 ^ checksum(ordered[::-1])


@dataclass(frozen=True)
class Lexicon:
    """A key has senses: one for each spelling of it that names an entity, the likeliest entity first."""

    keys: Trie
    senses: Ragged
    """The entities of each key. The next four arrays have a row for each of its values."""
    kinds: Ints
    spellings: Ints
    """Spelling's three checksums."""
    capitals: Ints
    """Each name's Case."""
    counts: Floats
    prominence: Floats
    """For each key, that of its likeliest entity, from 0 to 1."""
    compacts: Trie
    compact_keys: Ragged
    words: Trie
    key_words: Ragged
    word_keys: Ragged
    """Short keys of prominent entities come first, so that a search may stop early."""
    word_weights: Floats
    """From 0 to 1: low for a word that is frequent among the keys, or that synonyms often do without."""
    word_marks: Bools
    word_heads: Ints
    """How many keys of several words end with each word."""
    key_weights: Floats
    bag_codes: Ints
    """Sorted codes of the keys' words, whatever their order."""
    bag_keys: Ints
    trigrams: Trigrams

    @classmethod
    def of(cls, entries: Iterable[tuple[str, int, int, float]], prominence: Floats) -> Self:
        """File (name, entity, kind, count) entries, given each entity's prominence."""
        by_id, keys, senses = _senses(entries, prominence)
        compacts, compact_keys = _compacts(by_id)
        words, key_words, word_marks = _words(by_id)
        owners = key_words.owners()
        word_keys = Ragged.of_pairs(
            key_words.values, owners, len(words), senses.prominence - 0.06 * key_words.lengths()
        )
        # A small lexicon says little about which words are rare, hence the added thousand.
        word_weights = 1 - np.log(word_keys.lengths()) / np.log(len(keys) + 1000)
        word_weights *= 1 - 0.8 * np.sqrt(Omissions.of(senses.senses, key_words, len(words)).droppable())
        bag_codes = np.fromiter((bag_code(key.split()) for key in by_id), np.int64, len(keys))
        bag_keys = bag_codes.argsort(kind="stable").astype(np.int32)
        heads = key_words.values[key_words.offsets[1:] - 1][key_words.lengths() > 1]
        return cls(
            keys=keys,
            **senses._asdict(),
            bag_codes=bag_codes[bag_keys],
            bag_keys=bag_keys,
            word_heads=np.bincount(heads, minlength=len(words)).astype(np.int32),
            word_marks=word_marks,
            compacts=compacts,
            compact_keys=compact_keys,
            words=words,
            key_words=key_words,
            word_keys=word_keys,
            word_weights=word_weights.astype(np.float32),
            key_weights=group_sum(owners, word_weights[key_words.values], len(keys)).astype(np.float32),
            trigrams=Trigrams.of(by_id),
        )

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.keys, self.words, self.key_words)

    def loosely(self, words: Sequence[str]) -> int:
        """Return a key that has these words but for spaces or order, or -1."""
        if (number := self.compacts.get(compact(" ".join(words)))) is not None:
            return int(self.compact_keys[number][0])
        if len(words) > 1:
            place = self.bag_codes.searchsorted(code := bag_code(words))
            if place < len(self) and self.bag_codes[place] == code:
                return int(self.bag_keys[place])
        return -1

    def __len__(self) -> int:
        return len(self.senses)


class _Senses(NamedTuple):
    """These fields of a Lexicon."""

    senses: Ragged
    kinds: Ints
    spellings: Ints
    capitals: Ints
    counts: Floats
    prominence: Floats


def _senses(
    entries: Iterable[tuple[str, int, int, float]], prominence: Floats
) -> tuple[list[str], Trie, _Senses]:
    """Also return the keys, by their ids and as a trie."""
    spelt: list[str] = []
    numbers, weights = array("q"), array("f")
    for name, entity, kind, count in entries:
        if len(name) <= LONGEST_NAME and (spelling := spell(name)).key:
            spelt.append(spelling.key)
            numbers.extend((entity, kind, *spelling[1:], _case(name)))
            weights.append(count)
    keys = Trie(spelt)
    key_ids = np.fromiter(map(keys.__getitem__, spelt), np.int64, len(spelt))
    rows = np.frombuffer(numbers, np.int64).reshape(-1, 6)
    entities, kinds = rows[:, 0], rows[:, 1]
    likelihood = np.where(entities == NIL, 0, prominence[entities])
    order = np.lexsort((kinds, rows[:, 4], entities, -likelihood, key_ids))
    firsts = run_starts(key_ids[order] * 0x9E3779B97F4A7C1 + (entities[order] << 32 | rows[order, 4]))
    kept = order[firsts]
    senses = _Senses(
        senses=Ragged(offsets_of(np.bincount(key_ids[kept])), entities[kept].astype(np.int32)),
        kinds=kinds[kept].astype(np.uint8),
        spellings=rows[kept, 2:5].astype(np.uint32),
        capitals=rows[kept, 5].astype(np.uint8),
        counts=np.add.reduceat(np.frombuffer(weights, np.float32)[order], firsts),
        prominence=group_max(key_ids, likelihood, len(keys)).astype(np.float32),
    )
    return list(map(spelt.__getitem__, kept[run_starts(key_ids[kept])].data)), keys, senses


def _compacts(keys: Sequence[str]) -> tuple[Trie, Ragged]:
    compacted = list(map(compact, keys))
    compacts = Trie(compacted)
    ids = np.fromiter(map(compacts.__getitem__, compacted), np.int64, len(keys))
    return compacts, Ragged.of_pairs(ids, np.arange(len(keys)), len(compacts))


def _words(keys: Sequence[str]) -> tuple[Trie, Ragged, Bools]:
    """Return the words, those of each key, and which words are marks."""
    vocabulary, places = numbered_words(dict.fromkeys(key.split()) for key in keys)
    words = Trie(vocabulary)
    ids = np.fromiter(map(words.__getitem__, vocabulary), np.int32, len(words))
    marks = np.zeros(len(words), bool)
    marks[ids] = list(map(is_mark, vocabulary))
    return words, Ragged(places.offsets, ids[places.values]), marks
