"""Which character separates the cells of a CSV file."""

import re

from kb_store.readers.tables import SEPARATORS

DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[\t,;|]*(?=[\r\n]|\Z)', re.IGNORECASE)
"""Excel's first line."""
_CHARACTERS_SEEN = 100_000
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
