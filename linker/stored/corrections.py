"""A user's corrections, and where they fall in a text."""

import json
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Self

from kb_store.journal_file import DamagedJournalError
from linker.documents.model import Link
from linker.documents.naming import digest
from linker.stored.model import StoredText

_QUOTED = 32
"""Code points on each side, as in W3C Web Annotation's text quote selector."""

Pair = tuple[int, int]
Cell = Pair | None


@dataclass(frozen=True, slots=True)
class Correction:
    link: Link
    cell: Cell
    text_digest: str
    before: str
    after: str
    rejected: str | None
    """The linker's own answer at the time."""

    @classmethod
    def of(cls, link: Link, stored: StoredText, text_digest: str, rejected: str | None) -> Self:
        text = stored.text
        before, after = text[max(link.start - _QUOTED, 0) : link.start], text[link.end : link.end + _QUOTED]
        return cls(link, stored.cell, text_digest, before, after, rejected)

    @classmethod
    def from_json(cls, content: str) -> Self:
        try:
            fields = json.loads(content)
            link = fields["link"] | {name: tuple(fields["link"][name]) for name in ("types", "twins")}
            return cls(**fields | {"link": Link(**link), "cell": fields["cell"] and tuple(fields["cell"])})
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedJournalError(
                Path("DIR/results/journal.sqlite"), "a correction is garbled"
            ) from error

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def in_edited(self, text: str) -> Link | None:
        """It holds in another text of its document if the words around it are there, once."""
        quote = self.before + self.link.surface + self.after
        if (found := text.find(quote)) < 0 or text.find(quote, found + 1) >= 0:
            return None
        start = found + len(self.before)
        end = start + len(self.link.surface)
        # At the edge of the old text there was nothing to quote, and a word may have grown there.
        grew = (not self.before and text[start - 1 : start].isalnum()) or (
            not self.after and text[end : end + 1].isalnum()
        )
        return None if grew else replace(self.link, start=start, end=end)


def by_cell(contents: Mapping[int, str]) -> dict[Cell, dict[int, Correction]]:
    grouped: dict[Cell, dict[int, Correction]] = {}
    for number, content in contents.items():
        correction = Correction.from_json(content)
        grouped.setdefault(correction.cell, {})[number] = correction
    return grouped


def placed(corrections: Mapping[int, Correction], text: str) -> dict[int, Link]:
    """Return those that hold in this text, by number. Of two on one span, the later comes later."""
    text_digest = digest(text.encode()) if corrections else ""
    links = {
        number: correction.link if correction.text_digest == text_digest else correction.in_edited(text)
        for number, correction in corrections.items()
    }
    return {number: link for number, link in links.items() if link}


def latest(links: Iterable[Link]) -> dict[tuple[int, int], Link]:
    return {(link.start, link.end): link for link in links}


def in_force(links: Iterable[Link], spans: Collection[Pair]) -> dict[Pair, Link]:
    """NIL said of "Berlin" lapses once the linker has "Berlin Wall" there."""
    ordered = sorted(spans)
    reach = [0, *accumulate((end for _, end in ordered), max)]
    return {
        (link.start, link.end): link
        for link in links
        if link.entity
        or (link.start, link.end) in spans
        or reach[bisect_left(ordered, (link.start + 1, 0))] < link.end
    }


def displaced(corrected: Iterable[Pair], spans: Collection[Pair]) -> set[Pair]:
    """A correction replaces the link on its span or, if it adds a mention, all that it overlaps."""
    corrected = set(corrected)
    added = sorted(span for span in corrected if span not in spans)
    reach = [0, *accumulate((end for _, end in added), max)]
    return {span for span in spans if span in corrected or reach[bisect_left(added, (span[1], 0))] > span[0]}
