"""The IRI, label and confidence columns: where they go, and how those of an earlier run are known."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from linker.documents.tables.model import LinkedTable, Table

KINDS = ("IRI", "label", "confidence")

Value = str | float
Additions = dict[int, dict[int, Value]]
"""What to write, by row and then by column."""


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.3f}"


def headed_answers(header: Sequence[str]) -> dict[str, int]:
    """Return where each three of our columns start, by the name that their headings share."""
    # In CSV, an apostrophe keeps a heading from being a formula.
    headings = [heading.strip().lstrip("'") for heading in header]
    names = ((heading.removesuffix(" IRI"), start) for start, heading in enumerate(headings))
    return {name: start for name, start in names if headings[start : start + 3] == _headings(name)}


def set_aside_answers(table: Table) -> Table:
    """Blank the columns that an earlier run added. Without headings, nothing tells them from the user's."""
    starts = [] if table.header is None else list(headed_answers(table.rows[table.header]).values())
    if not starts:
        return table
    ours = {start + offset for start in starts for offset in range(3)}
    rows = [["" if column in ours else cell for column, cell in enumerate(row)] for row in table.rows]
    return replace(table, rows=rows, earlier=table.rows)


def given_rows(table: Table) -> Sequence[Sequence[str]]:
    return table.earlier or table.rows


def additions(result: LinkedTable, min_width: int = 0) -> Additions:
    """The answers go to the right of the table, which moves no cell, or else where the earlier ones were."""
    table, rows = result.table, given_rows(result.table)
    added: Additions = {}
    if table.header is None:
        end = max(_filled_width(table.rows), min_width)
        starts = {column.number: end + 3 * order for order, column in enumerate(result.columns)}
    else:
        end, earlier = max(len(table.headings()), min_width), headed_answers(rows[table.header])
        starts, names = {}, column_names(table)
        for column in result.columns:
            name = names[column.number]
            start = starts[column.number] = earlier.get(name, end)
            end = max(end, start + 3)
            added.setdefault(table.header, {}).update(enumerate(_headings(name), start))
    blank = dict.fromkeys((start + offset for start in sorted(starts.values()) for offset in range(3)), "")
    added |= {row: dict(blank) for row in table.body() if blank and any(map(str.strip, rows[row]))}
    for cell in result.cells:
        if (link := cell.link).entity is not None:
            answer: list[Value] = [link.entity, link.label or "", round(float(link.confidence), 3)]
            added[cell.row].update(enumerate(answer, starts[cell.column]))
    return added


def _headings(name: str) -> list[str]:
    return [f"{name} {kind}" for kind in KINDS]


def column_names(table: Table) -> list[str]:
    """A column goes by its heading, unless that would not tell its answers from all other columns."""
    headings = [" ".join(heading.split()).lstrip("'") for heading in table.headings()]
    uses = Counter(headings)
    return [
        heading
        if heading and uses[heading] == 1 and not any(map(uses.get, _headings(heading)))
        else f"{heading} column {number}".strip()
        for number, heading in enumerate(headings)
    ]


def _filled_width(rows: Sequence[Sequence[str]]) -> int:
    width = 0
    for row in rows:
        width = next((end for end in range(len(row), width, -1) if row[end - 1].strip()), width)
    return width
