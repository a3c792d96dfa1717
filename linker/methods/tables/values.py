"""A column's distinct values, and the names under which each is looked for."""

import re
from collections.abc import Iterable
from itertools import product

from linker.candidates.passages import Form, Passage, Span
from linker.candidates.rewrites import Rewrite, Rewriter
from linker.index.english import english
from linker.index.lexicon import LONGEST_NAME
from linker.index.text import Text
from linker.index.words import key_of

_FOOTNOTES = re.compile(r"\s*\[[^\[\]]{1,12}\]|[*†‡]+")
_BRACKETED = re.compile(r"\s*[(\[][^()\[\]]*[)\]]?")
_LOST_LETTER = re.compile(r"(?<=\w)[?\ufffd]")
_SHORTENED = re.compile(r"\b([A-Z][A-Za-z]{1,3})\b\.?")
_INVERTED = re.compile(r"([^,]+), *([^,]+)")
_NO_NAME = re.compile(
    r"[\W\d_]*|[\W\d_]*\d ?[a-zµ]{1,3}[\W\d_]*|[A-Za-z]|https?://\S+|[^\s@]+@\S+"
    r"|(?i:n/?a|none|null|unknown|yes|no|true|false)"
)
_DATE = re.compile(r"(?i)[\W\d_]*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\W+\d[\W\d_]*")


def looks_like_a_name(value: str) -> bool:
    """Numbers with their units, dates, addresses, ticks and whole paragraphs do not."""
    return len(value) <= LONGEST_NAME and not _NO_NAME.fullmatch(value) and not _DATE.fullmatch(value)


def passage_of(heading: str, values: Iterable[str]) -> Passage:
    """Return the heading and the values as lines of one text, with a form for each value."""
    lines, forms = [" ".join(heading.split())], []
    start = len(lines[0]) + 1
    for value in values:
        lines.append(value[:LONGEST_NAME])
        forms.append(Form(lines[-1], None, [Span(start, start + len(lines[-1]))]))
        start += len(lines[-1]) + 1
    return Passage(Text("\n".join(lines)), forms)


class CellRewriter(Rewriter):
    """In a text, "Guinea" may be short for "Equatorial Guinea". In a column it is another row."""

    is_for_cells = True

    def rewrites(self, passage: Passage, keys: list[str]) -> list[list[tuple[Rewrite, str]]]:
        return [self._of_cell(form.surface, key) for form, key in zip(passage.forms, keys, strict=True)]

    def _restored(self, name: str) -> str:
        """An export that lacked "ä" wrote "?". It was a vowel as a rule, and keys have no accents."""
        pieces = _LOST_LETTER.split(name)
        if not 1 < len(pieces) <= 3 or key_of(name) in self._names.keys:
            return name
        for vowels in product("eaoui", repeat=len(pieces) - 1):
            guess = "".join(map(str.__add__, pieces, (*vowels, ""), strict=True))
            if key_of(_BRACKETED.sub("", guess)) in self._names.keys:
                return guess
        return "e".join(pieces)

    def _of_cell(self, value: str, key: str) -> list[tuple[Rewrite, str]]:
        plain = self._restored(_FOOTNOTES.sub("", value)).replace("&", " and ")
        if " " in plain:  # alone, "MT" or "CO" is a code
            plain = _SHORTENED.sub(lambda word: english()["shortened"].get(word[1].lower(), word[0]), plain)
        bare = _BRACKETED.sub("", plain).strip() or plain
        names = [value, plain, bare]
        if inverted := _INVERTED.fullmatch(bare):
            names.append(f"{inverted[2]} {inverted[1]}")
            if not any(key_of(name) in self._names.keys for name in names):  # as in "Houston, TX"
                names.append(inverted[1])
        found = [(Rewrite.NONE, name) for name in dict.fromkeys(names)]
        return found + (self._without_context(value, key) if value[0].isupper() else [])
