"""What the rest of its row says about each candidate of a cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import (
    Bools,
    Floats,
    Ints,
    among,
    distinct,
    group_max,
    group_sum,
    numbered,
    places_in,
)
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME, Lexicon
from linker.index.ragged import Ragged
from linker.index.text import Text
from linker.index.traits import LABEL_WORD
from linker.index.words import key_of
from linker.methods.auto.context import description_overlap
from linker.methods.auto.links import Links
from linker.methods.auto.qualifying import qualifier_log_odds
from linker.methods.auto.slate import Slate
from linker.methods.auto.wording import Wording

BETWEEN_CELLS = " | "
# In log odds, set by judgement.
_DESCRIPTION = 4.0
_LABEL_WORDS = 4.0
_UNRELATED = 4.5
_SENSES_OF_A_NAME = 8
_NEIGHBOURS_READ = 40
_BETWEEN_NAMES = re.compile(r"[,;()]")


@dataclass(frozen=True, slots=True)
class Cells:
    """A column's slate laid out by cell: an entry for each row of the table and each of its candidates."""

    slate: Slate
    """Of the column's distinct values."""
    table_rows: Ints
    places: Ints
    """In the slate."""

    @property
    def entities(self) -> Ints:
        return self.slate.entities[self.places]


def row_passages(rows: Sequence[Sequence[str]]) -> list[Passage]:
    return [Passage(Text(BETWEEN_CELLS.join(cell[: 4 * LONGEST_NAME] for cell in row)), []) for row in rows]


class RowWords:
    """The words of each row, read once for all the columns."""

    def __init__(self, passages: Sequence[Passage], index: Index) -> None:
        self._index, self._wording, known = (
            index,
            Wording(passages, index.everyday_words),
            index.kb_names.words,
        )
        words = Ragged.of_rows(
            [[known[w] for w in p.text.stems if len(w) > 2 and w in known] for p in passages]
        )
        self._links = distinct(words.codes() + index.traits.channel_starts[1])

    def log_odds(self, cells: Cells, values: Ints) -> Floats:
        """`values` has each row's form in the column's slate, or -1."""
        index, size, keys = self._index, len(values), [*cells.slate.keys, ""]
        slate = Slate(
            self._wording,
            keys=[keys[value] for value in values.tolist()],
            passage_of_form=np.arange(size),
            containers=np.full(size, -1),
            forms=cells.table_rows,
            entities=cells.entities,
            columns={"similarity": cells.slate.columns["similarity"][cells.places]},
        )
        links = Links.of(slate, index)
        log_odds = _LABEL_WORDS * links.mean(among(self._links, links.in_passage) * 1.0)[:, LABEL_WORD]
        log_odds += _DESCRIPTION * np.sqrt(description_overlap(slate, index))
        return log_odds + qualifier_log_odds(slate, index.qualifiers) if index.qualifiers else log_odds


class Named(NamedTuple):
    """The entities that a row's cells name exactly, whole or between commas and brackets."""

    codes: Ints
    """row << 32 | entity, sorted."""
    columns: Ints
    """For each, the only column whose cell begins with the name; -1 if it also stands anywhere else."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], names: Lexicon) -> Self:
        @cache
        def keys_in(cell: str) -> list[tuple[int, bool]]:
            pieces = enumerate(map(key_of, _BETWEEN_NAMES.split(cell[:LONGEST_NAME])))
            return [
                (names.keys[key], not n) for n, key in pieces if key in names.keys and not key[0].isdigit()
            ]

        found = [
            (number, column if is_first else -1, key)
            for number, row in enumerate(rows)
            for column, cell in enumerate(row)
            for key, is_first in keys_in(cell)
        ]
        numbers, columns, keys = np.array(found, np.int64).reshape(-1, 3).T
        owners, entities = names.senses.gather(keys, _SENSES_OF_A_NAME)
        codes, places = numbered(numbers[owners] << 32 | entities)
        last, first = (group_max(places, sign * columns[owners], len(codes), -np.inf) for sign in (1, -1))
        return cls(codes, np.where(last == -first, last, -1).astype(np.int64))

    def outside(self, column: int, codes: Ints) -> Bools:
        places = places_in(self.codes, codes)
        is_named: Bools = places >= 0
        is_named[is_named] = self.columns[places[is_named]] != column
        return is_named


def by_neighbours(cells: Cells, column: int, named: Named, size: int, index: Index) -> Floats:
    """Set back the namesakes of a candidate that has an edge to something else in its row."""
    owners, neighbours = index.entities.graph.gather(cells.entities, _NEIGHBOURS_READ)
    is_named = named.outside(column, cells.table_rows[owners] << 32 | neighbours)
    related = group_sum(owners, is_named, len(cells.places)).clip(max=2)
    closeness = cells.slate.columns["similarity"][cells.places].clip(0, 1) ** 6
    best = group_max(cells.table_rows, related * closeness, size)[cells.table_rows]
    log_odds: Floats = -_UNRELATED * (best - related).clip(0, 1)
    return log_odds
