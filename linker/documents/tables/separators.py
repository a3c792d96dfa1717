"""Which character separates the cells of a CSV file."""

import re

from kb_store.readers.delimited import SEPARATORS
from linker.documents.tables.model import Table
from sparql.errors import InputError

DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[\t,;|]*(?=[\r\n]|\Z)', re.IGNORECASE)
"""Excel's first line."""
_CHARACTERS_SEEN = 100_000
_ROWS_SEEN = 50
_QUOTED_CELL = re.compile(rf'(?<![^{SEPARATORS}\r\n ])"(?:[^"]|"")*+"(?![^{SEPARATORS}\r\n])')
# Prose has a space after its punctuation, and numbers hold commas. Of equals the first wins.
_UNLIKE_PROSE = {
    "\t": re.compile("\t"),
    ";": re.compile(";(?! )"),
    "|": re.compile(r"\|(?! )"),
    ",": re.compile(r"(?<!\d),(?! )|,(?![ \d])"),
}


def find_separator(text: str) -> str | None:
    """Return None for a single column, whose cells may hold any of the separators."""
    if declared := DECLARATION.match(text):
        return declared[1]
    all_lines = re.split(r"\r\n?|\n", _QUOTED_CELL.sub("x", text[:_CHARACTERS_SEEN]).strip("\r\n"))
    lines = [line for line in all_lines if line.strip()]

    def plain_uses(separator: str) -> int:
        return sum(bool(_UNLIKE_PROSE[separator].search(line)) for line in lines)

    def uses(separator: str) -> int:
        return sum(separator in line for line in lines)

    best = max(_UNLIKE_PROSE, key=lambda separator: uses(separator) + plain_uses(separator))
    if not uses(best):
        return None
    from_first_use = lines[next(number for number, line in enumerate(lines) if best in line) :]
    counts = {line.count(best) for line in from_first_use}
    if plain_uses(best):
        is_stray = best not in lines[0] and uses(best) < max(2, len(from_first_use) / 2)
        return None if is_stray else best
    if best in lines[0]:
        return best if uses(best) >= 0.9 * len(lines) else None
    # "City" above "Paris, Texas" is a heading. A title stands apart, or above more columns.
    is_regular = len(counts) == 1 and len(from_first_use) > 1
    return best if is_regular and (min(counts) > 1 or best != "," or not all_lines[1].strip()) else None


def refuse_unsplit_rows(table: Table) -> None:
    """A spreadsheet that expected another separator puts each row into one cell, and saves it so."""
    rows = [[cell for cell in row if cell.strip()] for row in table.rows[:_ROWS_SEEN]]
    cells = [row[0] for row in rows if row]
    if len(cells) < 3 or any(len(row) > 1 for row in rows):
        return
    for separator, plain in (*_UNLIKE_PROSE.items(), *((each, re.compile(each)) for each in "，；")):
        if (
            all(map(plain.search, cells))
            and len({_QUOTED_CELL.sub("", cell).count(separator) for cell in cells}) == 1
        ):
            raise InputError(
                f"{table.place}: each row is one cell, such as {cells[0][:60]!r}. Split the cells at "
                f"{separator!r}, as a spreadsheet's Text to Columns does, or name a CSV file .csv. "
                "If they are whole names, give --header 0 or --header none."
            )
