"""Names made of real words, with the skew of an encyclopedia's titles."""

from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import wordfreq

KINDS = ("Person", "Place", "Organisation", "Work")
_SHARES_OF_KINDS = (0.35, 0.2, 0.1, 0.35)
_LANGUAGES = ("en", "de", "fr", "es", "it", "pl")
_COMMON_WORDS = 30_000
_GIVEN_NAMES = 20_000
_REGIONS = 2000


def zipf(random: np.random.Generator, size: int, count: int, flatness: float = 1) -> np.ndarray:
    """Draw `count` ranks under `size`, each with odds of 1 / (rank + flatness)."""
    ranks = flatness * (1 + size / flatness) ** random.random(count) - flatness
    return ranks.astype(np.int64).clip(max=size - 1)


def _real_words(language: str) -> list[str]:
    return [word for word in wordfreq.iter_wordlist(language, "large") if word.isalpha() and len(word) > 1]


class Names:
    """Each stream is endless, and draws in bulk."""

    def __init__(self, entities: int, random: np.random.Generator) -> None:
        self._random = random
        lists = [_real_words(language) for language in _LANGUAGES]
        common = lists[0][:_COMMON_WORDS]
        # Past its common words, a language's list is largely proper names.
        tails = zip_longest(*(words[_COMMON_WORDS:] for words in lists))
        rare = [
            word.capitalize() for word in islice(filter(None, (w for row in tails for w in row)), entities)
        ]
        halves = random.integers(len(rare), size=(entities - len(rare), 2)).tolist()
        rare += [rare[a][: len(rare[a]) // 2 + 1] + rare[b][len(rare[b]) // 2 :].lower() for a, b in halves]
        self.prose = self._stream(common, 2)
        self._common = self._stream([word.capitalize() for word in common], 30)
        self._rare = self._stream(rare, entities / 400)
        self._given = self._stream(rare[:_GIVEN_NAMES], 10)
        self._regions = self._stream(rare[-_REGIONS:], 10)
        self._heads = self._stream([word.capitalize() for word in common[300:1500]], 3)
        self._dice = self._stream(range(100), 1e9)

    def _stream(self, values, flatness: float) -> Iterator:
        while True:
            yield from map(values.__getitem__, zipf(self._random, len(values), 20_000, flatness).tolist())

    def kinds(self, count: int) -> list[int]:
        return self._random.choice(len(KINDS), count, p=_SHARES_OF_KINDS).tolist()

    def name(self, kind: int) -> str:
        die = next(self._dice)
        match KINDS[kind]:
            case "Person":
                middle = f" {next(self._given)}" if die < 15 else ""
                return f"{next(self._given)}{middle} {next(self._rare)}"
            case "Place":
                return next(self._rare) + (f" {next(self._heads)}" if die < 40 else "")
            case "Organisation":
                middle = f" {next(self._common)}" if die < 60 else ""
                return f"{next(self._rare)}{middle} {next(self._heads)}"
        words = list(islice(self._common, 1 + die % 4))
        if die < 15:
            return f"{1920 + next(self._dice)} {' '.join(words)}"
        return f"{' '.join(words)} of {next(self._rare)}" if die < 40 else " ".join(words)

    def qualified(self, name: str, kind: int) -> str:
        if KINDS[kind] == "Place":
            return f"{name}, {next(self._regions)}"
        return f"{name} ({next(self._heads).lower()} {next(self.prose)})"

    def variant(self, name: str, kind: int) -> str:
        """Return another name for the same thing, as a redirect or an infobox gives it."""
        die, words = next(self._dice), name.split()
        if die < 25 or (die < 70 and len(words) == 1):
            return f"{name} {next(self._heads)}"
        if die < 40:
            return f"{words[-1]}, {' '.join(words[:-1])}"
        if die < 52:
            return f"{words[0][0]}. {' '.join(words[1:])}"
        if die < 66:
            return f"{words[0]} {next(self._given)} {' '.join(words[1:])}"
        if die < 70:
            return "".join(word[0] for word in words).upper() if len(words) > 2 else words[-1]
        return self.misspelt(name) if die < 85 else self.name(kind)

    def misspelt(self, name: str) -> str:
        """Drop, add, change or swap a letter, though not the first."""
        place, letter = 1 + next(self._dice) * (len(name) - 1) // 100, next(self.prose)[-1]
        before, here, after = name[:place], name[place : place + 1], name[place + 1 :]
        edits = (after, letter + here + after, letter + after, after[:1] + here + after[1:])
        return (before + edits[next(self._dice) % 4]).strip()
