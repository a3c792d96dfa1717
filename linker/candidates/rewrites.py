"""Other names to search for, beside a mention as it is written."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from linker.candidates.passages import Form, Passage
from linker.index.cutting import words_in
from linker.index.english import english
from linker.index.lexicon import LONGEST_NAME, Lexicon
from linker.index.traits import Traits
from linker.index.words import fold, key_of

_EXPANSIONS_KEPT = 3
_LONGER_MENTIONS_KEPT = 2
_SHORT_WORD = 3
_DOTTED = re.compile(r"(?:[A-Z][a-z]{0,5}\. ?){1,4}")
_PERSON_OR_ORIGIN = re.compile(r"(?<=...)(?:(?:wo)?m[ae]n| based| born| led| backed| made| owned) $")
_PIECE = re.compile(r"[^\s/-]+")
_BRACKETED = re.compile(r" ?\([^()]*\)")


class Rewrite(IntEnum):
    NONE = 0
    LONG_FORM = 1
    """The text defines the mention, or a word of it, as an abbreviation."""
    SHORT_FORM = 2
    """The text defines an abbreviation for the mention."""
    LONGER_MENTION = 3
    """Another mention begins or ends with this one, as a full name does with a surname."""
    PLACE = 4
    """The mention is the demonym of a place."""
    EXPANSION = 5
    """The mention could abbreviate a well-known label: "Calif.", "UN"."""
    SPELT_WITHIN = 6
    """The mention could abbreviate another mention, though the text does not say so."""


class Rewriter:
    is_for_cells = False

    def __init__(self, names: Lexicon, traits: Traits) -> None:
        self._names, self._prominent = names, traits.prominent
        self._demonyms = {key_of(demonym): places for demonym, places in english()["demonyms"].items()}
        self.places = lru_cache(maxsize=1 << 15)(self._places)
        self._without_context = lru_cache(maxsize=1 << 15)(self._rewrite_alone)

    def rewrites(self, passage: Passage, keys: list[str]) -> list[list[tuple[Rewrite, str]]]:
        """Return the names to search for each form, the form itself first."""
        long_forms = passage.text.long_forms
        short_forms = {key_of(long): short for short, long in long_forms.items()}
        long_forms = _bracketed_mentions(passage) | long_forms
        long_forms = {short.removesuffix("s"): long for short, long in long_forms.items()} | long_forms
        longer = _longer_mentions(passage.forms, keys)
        rewrites = []
        for form, key in zip(passage.forms, keys, strict=True):
            surface = form.surface[:LONGEST_NAME]
            found = [(Rewrite.NONE, surface)]
            if "(" in surface:
                found.append((Rewrite.NONE, _BRACKETED.sub("", surface)))
            elif long_forms and (spelled_out := _spelled_out(surface, long_forms)) != surface:
                found.append((Rewrite.LONG_FORM, spelled_out))
            if key in short_forms:
                found.append((Rewrite.SHORT_FORM, short_forms[key]))
            found += [
                (Rewrite.LONGER_MENTION, other) for other in longer.get(key, [])[:_LONGER_MENTIONS_KEPT]
            ]
            if surface[0].isupper() and surface not in long_forms:
                has_dot = passage.text.string.startswith(".", form.spans[0].end) and "." in surface
                found += self._without_context(surface + "." * has_dot, key)
                if (
                    key not in longer
                    and 1 < len(surface) < 7
                    and (len(surface) < 3 or not surface[1:].islower())
                ):
                    found += [
                        (Rewrite.SPELT_WITHIN, other) for other in _spelt_within(surface, passage.forms)
                    ]
            rewrites.append(found)
        return rewrites

    def _rewrite_alone(self, surface: str, key: str) -> list[tuple[Rewrite, str]]:
        if _DOTTED.fullmatch(surface) or (surface.isupper() and 1 < len(surface) < 5 and surface.isalpha()):
            return [(Rewrite.EXPANSION, label) for label in self._expansions(surface)]
        return [(Rewrite.PLACE, place) for place in self.places(key)]

    def abbreviates(self, dotted: str) -> bool:
        """Whether "Calif." is short for a well-known label, rather than a whole word that ends a sentence."""
        return any(key_of(label) != key_of(dotted) for _, label in self._without_context(dotted, "")[:1])

    def _places(self, key: str) -> list[str]:
        """Return the KB's names that the key could be the demonym of."""
        if len(key) > LONGEST_NAME:
            return []
        if key in self._demonyms:
            return [place for place in self._demonyms[key] if key_of(place) in self._names.keys]
        if (shorter := _PERSON_OR_ORIGIN.sub(" ", key)) != key:
            return self.places(shorter) or self._prominent.label(shorter)
        roots = [
            key[: -len(ending) - 1] for ending in english()["demonym_endings"] if key.endswith(ending + " ")
        ]
        guesses = (
            f"{root}{ending} " for root in roots if len(root) > 2 for ending in english()["place_endings"]
        )
        return [
            label
            for guess in dict.fromkeys(guesses)
            if guess != key
            for label in self._prominent.label(guess)
        ]

    def _expansions(self, surface: str) -> list[str]:
        parts = [fold(part) for part in (words_in(surface) if "." in surface else surface)]
        return self._prominent.abbreviated_by(parts, _EXPANSIONS_KEPT)


def _spelled_out(surface: str, long_forms: dict[str, str]) -> str:
    if whole := long_forms.get(surface) or long_forms.get(surface.removesuffix("s")):
        surface = whole
    return _PIECE.sub(lambda piece: long_forms.get(piece[0], piece[0]), surface)[:LONGEST_NAME]


def _bracketed_mentions(passage: Passage) -> dict[str, str]:
    """A short mention in brackets right after a longer one stands for it, even in another letter order."""
    text, ending_at = (
        passage.text.string,
        {span.end: form.surface for form in passage.forms for span in form.spans},
    )
    return {
        form.surface: before
        for form in passage.forms
        if len(form.surface) < 10 and not form.surface[1:].islower()
        for span in form.spans
        if (before := ending_at.get(span.start - 2, "")) and text[span.start - 1] == "("
        if len(before) > 2 * len(form.surface) and fold(form.surface)[0] in fold(before)
    }


def _spelt_within(short: str, forms: list[Form]) -> list[str]:
    """Return the longer mentions that have the short one's letters: as initials, or else in order."""
    letters = sorted(filter(str.isalpha, fold(short.removesuffix("s"))))
    found = []
    for long in (
        form.surface[:LONGEST_NAME] for form in forms if len(form.surface) > 2 * len(short) and letters
    ):
        folded = fold(long)
        if folded[0] in letters and (
            sorted(piece[0] for piece in _PIECE.findall(folded)) == letters
            or (folded[0] == fold(short)[0] and LCSseq.similarity(fold(short), folded) == len(short))
        ):
            found.append(long)
    return found[:_LONGER_MENTIONS_KEPT]


def _longer_mentions(forms: list[Form], keys: list[str]) -> dict[str, list[str]]:
    """Map keys to the capitalised mentions that begin or end with them, or have them as initials."""
    longer = defaultdict(list)
    for key, form in dict(zip(keys, forms, strict=True)).items():
        words, surface = key.split(), form.surface[:LONGEST_NAME]
        if 1 < len(words) < 7 and surface[0].isupper():
            parts = [words[cut:] for cut in range(1, len(words))] + [
                words[:cut] for cut in range(1, len(words))
            ]
            initials = "".join(word[0] for word in surface.split() if word[0].isupper())
            for part in dict.fromkeys([*(" ".join(part) + " " for part in parts), fold(initials) + " "]):
                if len(part) > _SHORT_WORD:
                    longer[part].append(surface)
    return longer
