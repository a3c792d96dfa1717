"""What a correction is remembered by: the name in its letter case, in a text or in a cell."""

import re

from linker.candidates.passages import Form, Span
from linker.index.lexicon import LONGEST_NAME
from linker.index.words import checksum

_REACH = 40
# A capital says nothing at the start of a sentence.
_WORD_BEFORE = re.compile(r"(?<=[\w,] )(\w+) \Z")
_WORD_AFTER = re.compile(r" (\w+)")


def name_code(surface: str, *, in_cell: bool) -> int:
    return checksum("|" * in_cell + " ".join(surface[:LONGEST_NAME].split())) >> 1


def setting_code(text: str, form: Form, *, in_cell: bool) -> int:
    """Take in the capitalised words that always adjoin it: "Berlin" may be NIL only in "Berlin Wall"."""
    runs = {_run(text, span) for span in form.spans}
    return name_code(runs.pop() if len(runs) == 1 else form.surface, in_cell=in_cell)


def _run(text: str, span: Span) -> str:
    beside = (
        _WORD_BEFORE.search(text, max(span.start - _REACH, 0), span.start),
        _WORD_AFTER.match(text, span.end),
    )
    before, after = (found[1] if found and found[1][0].isupper() else "" for found in beside)
    return f"{before} {text[span.start : span.end]} {after}"
