"""The rows of a workbook's sheets."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kb_store.readers.delimited import Rows
from kb_store.readers.formulas import check_formulas
from sparql.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_DIGITS_KEPT = 15


class Day(str):
    """The text of a cell that holds a date."""


@contextmanager
def opened_workbook(content: bytes, place: str) -> Iterator[CalamineWorkbook]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            check_formulas(content, place)
            yield workbook
    except CalamineError as error:
        raise unreadable_workbook(place, error) from error


def unreadable_workbook(place: str, cause: Exception) -> InputError:
    is_too_large = "Cell limit exceeded" in str(cause)
    mend = "Delete stray cells far from the others" if is_too_large else "Save it as .xlsx, with no password"
    return InputError(f"{place}: this workbook cannot be read ({cause}). {mend}.")


def sheet_rows(workbook: CalamineWorkbook, name: str) -> Rows:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    values = sheet.to_python(skip_empty_area=False)
    filled_to: dict[int, int] = {}  # by column, since a damaged file's merges may overlap
    for (top, left), (bottom, _) in sorted(sheet.merged_cell_ranges or ()):
        start = max(top, filled_to.get(left, 0))
        for row in values[start + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
            row[left : left + 1] = values[top][left : left + 1]
        filled_to[left] = max(start, bottom)
    return enumerate((list(map(as_shown, row)) for row in values), 1)


def as_shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # Any further digits are not the ones that were typed.
        return str(int(value)) if abs(value) < 10**_DIGITS_KEPT else f"{value:.{_DIGITS_KEPT - 1}E}"
    return Day(value) if isinstance(value, datetime.date) else str(value)
