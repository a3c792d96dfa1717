"""A table, and what the linker finds in it. Rows and columns count from 0, over all of the file's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from linker.documents.model import Link


@dataclass(frozen=True, slots=True, eq=False)
class TableFile:
    """What tables were read from, so that it can be written back with nothing else changed."""

    content: bytes = field(repr=False)
    format: str
    place: str
    """What messages call it."""


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Sequence[str]]
    """All of them, with any title, the header and empty ones. They may differ in length."""
    name: str = "table"
    header: int | None = 0
    """The row of headings. Only the rows below it are linked."""
    sheet: str | None = None
    """In a workbook, the sheet's name; in a page, the table's number, from 1."""
    title_rows: int = 0
    """Without a header, how many rows stand above those that are linked."""
    file: TableFile | None = field(default=None, compare=False, repr=False)
    frame: Any = field(default=None, compare=False, repr=False)
    """The caller's DataFrame, if it came as one."""
    earlier: Sequence[Sequence[str]] | None = field(default=None, compare=False, repr=False)
    """The rows with the answers of an earlier run. In `rows` those are blank, and so no evidence."""
    is_header_a_guess: bool = field(default=False, compare=False, repr=False)
    """Whether the header may yet turn out to be data, once its cells are linked."""

    @property
    def place(self) -> str:
        """What messages call it."""
        whole = self.file.place if self.file else self.name
        part = "table" if self.file and self.file.format == "html" else "sheet"
        return whole if self.sheet is None else f"{whole}, {part} {self.sheet}"

    def headings(self) -> list[str]:
        """Return one for each column, empty where there is none."""
        given = [] if self.header is None or not self.rows else list(map(str.strip, self.rows[self.header]))
        return given + [""] * (max(map(len, self.rows), default=0) - len(given))

    def body(self) -> range:
        return range(self.title_rows if self.header is None else self.header + 1, len(self.rows))


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int
    link: Link
    """Its span is the cell's whole text."""


@dataclass(frozen=True, slots=True)
class Column:
    """A column that was linked."""

    number: int
    heading: str
    type: str | None
    """The most specific class that most of its entities have."""
    share: float
    """Of its linked cells, those that have the type."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A predicate that the KB has between two columns' entities, row by row."""

    subject: int
    object: int
    predicate: str
    share: float
    """Of the rows in which both cells are linked, those for which the KB states it."""


@dataclass(frozen=True, slots=True)
class LinkedTable:
    table: Table
    cells: tuple[Cell, ...]
    """One for each cell of `columns` that is not blank, NIL included, by row and then by column."""
    columns: tuple[Column, ...]
    relations: tuple[Relation, ...]
    method: str

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)
