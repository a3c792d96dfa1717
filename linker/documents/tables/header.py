"""Which of a table's first rows is its header, if any is."""

import re
from collections.abc import Sequence
from itertools import dropwhile, islice, pairwise
from statistics import median_low

from linker.documents.tables.answers import headed_answers

_ROWS_SEEN = 80
_ROWS_COMPARED = 40
_RIVALS = 10
_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*(?:\s?[^\W\d]{1,3}\W?)?")
"""Also a date, a price or a measure."""
_WITH_DIGIT = re.compile(r"\D*\d.*", re.DOTALL)
_YEAR = re.compile(r"(?:19|20)\d\d")
_HEADING = re.compile(
    r"(?:(?:\w+[ _])?(?:names?|title|label|id|code|type|category|description|notes?|comments?|date|year|rank"
    r"|entity|term|item|author|director|species|symbol|location|nom|titre|nombre|titel)"
    r"|#|city|cities|town|place|country|state|region|capital|person|people|company|organi[sz]ation|product"
    r"|site|home|area|county|province|village|district|origin|destination|team|club|player|winner|subject"
    r"|topic|concept|keyword|animal|plant|organism|protein|marker|tissue|phenotype|diagnosis|condition"
    r"|syndrome|disorder|compound"
    r"|gene|disease|drug|chemical|film|movie|genre|address|text|value|stadt|ort|land|ville|pays|ciudad|país)"
    r"(?: ?\(.*\))?:?",
    re.IGNORECASE,
)

_Row = dict[int, str]
"""The cells that are not blank, by column."""


def find_header(rows: Sequence[Sequence[str]]) -> tuple[int | None, int]:
    """Return the header's row and 0 or, where there is no header, None and the first row of data."""
    filled = ((number, row) for number, row in enumerate(rows) if any(map(str.strip, row)))
    top = {
        number: {column: cell.strip() for column, cell in enumerate(row) if cell.strip()}
        for number, row in islice(filled, _ROWS_SEEN)
    }
    if not top:
        return None, 0
    if ours := [number for number in top if headed_answers(rows[number])]:
        return ours[0], 0
    first = _first_of_table(top)
    evidence = _evidence(first, top)
    if evidence <= 0 and min(top) == 1 and len(rows[0]) > 1:
        return 0, 0  # separators alone, as programs write a header without names
    if evidence >= 0:
        return first, 0
    above = top.get(first - 1, {})
    is_title = len(above) == 1 and min(above) <= min(top[first]) and _evidence(first - 1, top) <= 0
    return (first - 1, 0) if above and not is_title else (None, first)


def is_surely_a_header(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return not cells or any(map(_HEADING.fullmatch, cells)) or bool(headed_answers(row))


def _first_of_table(top: dict[int, _Row]) -> int:
    """Pass over a title and notes, which are narrower than the table or stand apart from it."""
    usual = median_low([len(row) for row in top.values()][len(top) // 3 :])
    wide = [number for number, row in top.items() if len(row) > max(1, usual // 2)]
    wide = list(dropwhile(lambda number: _is_a_note(top[number]), wide)) or wide
    if not wide or (usual == 1 and wide[0] != min(top) and _evidence(wide[0], top) <= 0):
        return _first_of_list(top)
    first = wide[0]
    for rival in wide[1:_RIVALS]:
        above = [row for number, row in top.items() if number < rival]
        are_notes = all(len(row) < len(top[rival]) or _is_a_note(row) for row in above)
        is_as_wide, stands_apart = len(top[rival]) >= len(top[first]), rival - 1 not in top
        may_follow = are_notes or (is_as_wide and (stands_apart or rival == wide[1]))
        to_beat = 0 if stands_apart and _is_a_sentence(top[first]) else max(_evidence(first, top), 0)
        if may_follow and _evidence(rival, top) > to_beat:
            first = rival
    return first


def _is_a_note(row: _Row) -> bool:
    """Such as "Source:" beside "census"."""
    return [cell.endswith(":") for cell in row.values()] == [True, False]


def _is_a_sentence(row: _Row) -> bool:
    """A title with commas in it is split like a row."""
    start, *rest = row.values()
    return start[0].isupper() and all(cell[0].islower() for cell in rest)


def _first_of_list(top: dict[int, _Row]) -> int:
    numbers = list(top)
    for number in numbers[:4]:
        if any(map(_HEADING.fullmatch, top[number].values())) and all(
            len(cell.split()) > 1 for above in numbers if above < number for cell in top[above].values()
        ):
            return number
    has_title = len(numbers) > 2 and numbers[0] + 1 < numbers[1] == numbers[2] - 1
    return numbers[1] if has_title else numbers[0]


def _evidence(number: int, top: dict[int, _Row]) -> int:
    """Positive if the row looks like a header, negative if it looks like the rows below it."""
    row = top[number]
    below = [other for later, other in top.items() if later > number and other != row][:_ROWS_COMPARED]
    if below and _counts_up(row) and not any(map(_counts_up, below)):
        row = {column: cell for column, cell in row.items() if not cell.isdecimal()}
    return sum(
        _cell_evidence(cell, [other[column] for other in below if column in other])
        for column, cell in row.items()
    )


def _counts_up(row: _Row) -> bool:
    """Headings such as 2019, 2020, 2021 are numbers, and yet no sign of data."""
    numbers = [int(cell) for cell in row.values() if cell.isdecimal() and len(cell) < 5]
    return len(numbers) > 1 and all(later - earlier == 1 for earlier, later in pairwise(numbers))


def _cell_evidence(cell: str, below: list[str]) -> int:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(other)) for other in below) > 0.7 * len(below)

    if cell in below:
        return -1
    if _HEADING.fullmatch(cell):
        return 0 if mostly(_HEADING) else 1
    if not mostly(_NUMBER):
        if mostly(_WITH_DIGIT):
            return -1 if _WITH_DIGIT.fullmatch(cell) else 1
        start = cell.partition(" ")[0] + " "
        return -(cell.startswith(start) and sum(other.startswith(start) for other in below) > len(below) / 2)
    if _YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, below)):
        return 0
    return -1 if _NUMBER.fullmatch(cell) else int(not cell[0].isdigit() and any(map(str.isalpha, cell)))
