"""Cells that hold several values, no value, or one that a spreadsheet has altered."""

import re
from dataclasses import dataclass, field

from kb_store.readers.sheets import Day
from kb_store.readers.tables import Table
from sparql.errors import InputError

_BAR_OR_BREAK = re.compile(r"[|\r\n]")
_SEMICOLON = re.compile(";")
_COMMA = re.compile(r"(?<!\d),")  # not that of 1,2-diol
_IN_BRACKETS = re.compile(r"(?<![^(\[])[^(\[]*[)\]]")
_WORD = re.compile(r"\w+")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_DAY_AND_MONTH = re.compile(r"\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_RARE = 0.01

FAILED_FORMULAS = frozenset({"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"})
NO_VALUE = FAILED_FORMULAS | {"-", "--", "–", "—", "n/a", "N/A", "\\N", "<NA>"}
NO_VALUE_OR_A_WORD = frozenset({"NA", "NaN", "nan", "None", "none", "NULL", "null"})
"""What R, pandas and databases write for no value. NA is also Namibia."""


def items(cell: str) -> list[str]:
    pieces = _BAR_OR_BREAK.split(cell)
    if not pieces[1:] and ";" in cell:
        ends = [found.start() for found in _SEMICOLON.finditer(_masked(cell))]
        pieces = [cell[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(cell)], strict=True)]
    return [item for piece in pieces if (item := piece.strip())]


def _masked(cell: str) -> str:
    """Hide such punctuation as that of t(9;22)."""
    return _IN_BRACKETS.sub(lambda found: "x" * len(found[0]), cell)


def as_typed(cell: str) -> str:
    """Programs write ="007" to keep a spreadsheet from dropping the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell[3:].endswith('"') else cell


def check_unaltered(cell: str, table: Table, row: int, *, is_id: bool = False) -> None:
    """A spreadsheet takes the gene SEPT2 for a date, and rounds an id of many digits."""
    if not cell[:1].isdigit():
        return
    if isinstance(cell, Day) or _DAY_AND_MONTH.fullmatch(cell):
        altered = "a date"
    elif is_id and _ROUNDED.fullmatch(cell):
        altered = "a rounded number"
    else:
        return
    raise InputError(
        f"{table.place(row)}: {cell!r} is {altered}, which a spreadsheet has made of what was typed. "
        "Format the column as text, and fill it in again. If it is meant, write it in another way."
    )


@dataclass(slots=True)
class Placeholders:
    """Words such as NA in one column. They stand for no value if they are common where no cell is empty."""

    owners: dict[str, list[str]] = field(default_factory=dict)
    cells: int = 0
    has_empty_cell: bool = False

    def holds_back(self, cell: str, owner: str) -> bool:
        self.cells += 1
        self.has_empty_cell |= not cell
        if is_held := cell in NO_VALUE_OR_A_WORD:
            self.owners.setdefault(cell, []).append(owner)
        return is_held

    def words(self) -> list[tuple[str, str]]:
        """Return the owner and the text of the cells held back that are meant as they stand."""
        return [
            (owner, word)
            for word, owners in self.owners.items()
            if self.has_empty_cell or len(owners) <= max(1, self.cells * _RARE)
            for owner in owners
        ]


@dataclass(slots=True)
class Commas:
    """Whether a column of synonyms seems to be lists with commas, which no rule can split with safety."""

    cells: int = 0
    suspects: int = 0
    first: tuple[int, str] = (0, "")
    ruled_out: bool = False

    def note(self, row: int, name: str, cell: str) -> None:
        self.cells += 1
        if _COMMA.search(_masked(name)) or _BAR_OR_BREAK.search(cell) or ";" in (bare := _masked(cell)):
            self.ruled_out = True
        elif _COMMA.search(bare) and not {*_WORD.findall(cell.lower())} <= {*_WORD.findall(name.lower())}:
            self.first = self.first if self.suspects else (row, cell)
            self.suspects += 1

    def check(self, table: Table) -> None:
        if not self.ruled_out and self.suspects > max(1, self.cells / 2):
            raise InputError(
                f"{table.place(self.first[0])}: {self.first[1]!r} may be one synonym or several. Separate "
                "synonyms with | or, if the commas belong to the names, head the column 'synonym'."
            )
