"""The KB's words that may stand for a word of the text: inflections, derivations and equivalents."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from marisa_trie import Trie
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import extract

from linker.index.arrays import Floats, Ints, best_of_groups, group_max, offsets_of
from linker.index.lexicon import NIL, Lexicon
from linker.index.ragged import Ragged, Strings
from linker.index.synonymy import Omissions
from linker.index.trigrams import Trigrams
from linker.index.words import letter_names

_SHORTEST_ROOT = 4
_LONGEST_ENDING = 3
_WORDS_PER_ROOT = 4
_EQUIVALENTS_PER_WORD = 5
_LEAST_RELIABILITY = 0.02
_RELATIVES_PER_WORD = 3
_LOOKALIKES_COMPARED = 12


def _roots(word: str) -> list[str]:
    """Cutting at every place near the end finds a common stem with no knowledge of the language."""
    shortest = max(_SHORTEST_ROOT, len(word) - _LONGEST_ENDING)
    return [word[:length] for length in range(shortest, len(word) + 1)] if word.isalpha() else []


@dataclass(frozen=True, slots=True)
class Thesaurus:
    words: Strings
    """The KB lexicon's, by their ids there."""
    roots: Trie
    root_words: Ragged
    equivalents: Ragged
    reliabilities: Floats
    trigrams: Trigrams

    @classmethod
    def of(cls, names: Lexicon, domains: Ints) -> Self:
        words = [names.words.restore_key(word) for word in range(len(names.words))]
        rooted = [_roots(word) for word in words]
        roots = Trie({root for found in rooted for root in found})
        of_word = Ragged.of_rows([[roots[root] for root in found] for found in rooted])
        uses = np.log(names.word_keys.lengths())
        fame = group_max(names.word_keys.owners(), names.prominence[names.word_keys.values], len(words))
        kept = best_of_groups(of_word.values, (uses + 8 * fame)[of_word.owners()], _WORDS_PER_ROOT)
        root_words = Ragged(offsets_of(np.bincount(of_word.values[kept])), of_word.owners()[kept])

        # Apart, because a word's many uses in one domain would dilute what another says of it.
        senses, of_sense = names.senses, domains[names.senses.values]
        by_domain = (
            Ragged(senses.offsets, np.where(of_sense == domain, senses.values, NIL))
            for domain in range(domains.max() + 1)
        )
        swaps = (Omissions.of(own, names.key_words, len(words)).swaps() for own in by_domain)
        ours, theirs, reliabilities = map(np.concatenate, zip(*swaps, strict=True))
        sound = (
            (reliabilities > _LEAST_RELIABILITY) & ~(names.word_marks[ours] & names.word_marks[theirs])
        ).nonzero()[0]
        kept = sound[best_of_groups(ours[sound], reliabilities[sound], _EQUIVALENTS_PER_WORD)]
        equivalents = Ragged(
            offsets_of(np.bincount(ours[kept], minlength=len(words))), theirs[kept].astype(np.int32)
        )
        return cls(
            Strings.of(words),
            roots,
            root_words,
            equivalents,
            reliabilities[kept].astype(np.float32),
            Trigrams.of([word + " " for word in words]),
        )

    def relatives(self, word: str) -> dict[str, float]:
        """Return the words with the same root, the most alike first."""
        roots = (root for root in map(self.roots.get, _roots(word)) if root is not None)
        related = {self.words[other] for root in roots for other in self.root_words[root].tolist()} - {word}
        likeness = [
            (2 * Prefix.similarity(word, other) / (len(word) + len(other)), other) for other in related
        ]
        return {
            other: 0.92 * alike**1.5 for alike, other in sorted(likeness, reverse=True)[:_RELATIVES_PER_WORD]
        }

    def variants(self, word: str, number: int | None) -> dict[str, float]:
        """Return the word and its stand-ins, with likenesses from 0 to 1. `number` is its id, if any."""
        found = self.relatives(word)
        if number is not None:
            rows = slice(*self.equivalents.offsets[number : number + 2].tolist())
            pairs = zip(
                self.equivalents.values[rows].tolist(), self.reliabilities[rows].tolist(), strict=True
            )
            stand_ins = [
                (self.words[other], 0.95 * min(3 * reliability, 1) ** 0.25) for other, reliability in pairs
            ]
        elif len(word) > _SHORTEST_ROOT:
            lookalikes = self.words.take(self.trigrams.nearest([word + " "], _LOOKALIKES_COMPARED)[0])
            closest = extract(word, lookalikes, scorer=Indel.normalized_similarity, limit=2, score_cutoff=0.8)
            stand_ins = [(other, alike**2) for other, alike, _ in closest]
        else:
            stand_ins = []
        for other, alike in [*stand_ins, *((other, 0.9) for other in letter_names(word))]:
            found[other] = max(alike, found.get(other, 0))
        return found | {word: 1.0}
