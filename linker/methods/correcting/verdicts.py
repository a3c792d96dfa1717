"""What the user said of each corrected name, beside what the ranker makes of it in the same place."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linker.candidates.passages import Span
from linker.candidates.sections import noted_passages
from linker.index.corpus import Annotated
from linker.index.everyday import EverydayWords
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME, NIL
from linker.index.network import Ranker
from linker.index.words import key_of
from linker.methods.auto.method import Auto
from linker.methods.auto.occasions import name_code, setting_code
from linker.methods.method import Ranking, Request
from linker.methods.tables.classes import Classes
from linker.methods.tables.ranking import TableRanker

_BATCH = 100


class Said(NamedTuple):
    entity: int
    rejected: int
    """The linker's answer at the time. Either may be NIL."""


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A corrected text or table."""

    document: Annotated
    """The names that were given an entity. For a table, its text is those cells."""
    said: Mapping[tuple[int, int], Said]
    """By start and end, or by row and column."""
    mentions: Sequence[Span] = ()
    """All of a text's."""
    grid: Sequence[Sequence[str]] = ()
    """A table's headings and rows. `said` counts the headings as a row."""


class Verdict(NamedTuple):
    name: int
    key: str
    said: Said
    weight: float
    """A document's verdicts on one name add up to 1."""
    ranking: Ranking


def verdicts(reviewed: Sequence[Reviewed], index: Index, ranker: Ranker) -> Iterator[Verdict]:
    """The order is the same on every call."""
    auto, texts = Auto(index, ranker), [each for each in reviewed if not each.grid]
    for first in range(0, len(texts), _BATCH):
        yield from _in_texts(texts[first : first + _BATCH], auto, index.everyday_words)
    if tables := [each for each in reviewed if each.grid]:
        table_ranker = TableRanker(index, ranker, Classes(index.entities))
        for table in tables:
            yield from _in_table(table, table_ranker)


def _in_texts(texts: Sequence[Reviewed], auto: Auto, everyday: EverydayWords) -> Iterator[Verdict]:
    passages = [
        (passage, notes)
        for each in texts
        for said in [{span: each.said.get(span[:2]) for span in each.mentions}]
        for passage, notes in noted_passages(each.document.text, said, auto.most_forms, everyday)
        if any(map(any, notes))
    ]
    forms = ((p.text.string, *pair) for p, notes in passages for pair in zip(p.forms, notes, strict=True))
    rankings = auto.rank([passage for passage, _ in passages], Request())
    for (text, form, notes), ranking in zip(forms, rankings, strict=True):
        counts = Counter(filter(None, notes))
        for each, times in counts.items():
            is_nil = each.entity == NIL
            name = (
                setting_code(text, form, in_cell=False) if is_nil else name_code(form.surface, in_cell=False)
            )
            yield Verdict(name, key_of(form.surface[:LONGEST_NAME]), each, times / counts.total(), ranking)


def _in_table(table: Reviewed, ranker: TableRanker) -> Iterator[Verdict]:
    headings, *rows = ([" ".join(cell.split()) for cell in row] for row in table.grid)
    rankings = ranker.rank(rows, headings, range(len(headings)), Request())
    cells = {(row, column): rows[row - 1][column][:LONGEST_NAME] for row, column in table.said}
    times = Counter(cells.values())
    for (row, column), cell in cells.items():
        name, said = name_code(cell, in_cell=True), table.said[row, column]
        yield Verdict(name, key_of(cell), said, 1 / times[cell], rankings[column][row - 1])
