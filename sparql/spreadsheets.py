"""Keep a spreadsheet from taking a text for a formula."""

import re

FORMULA = re.compile(r"(?![+-][\d.,]*%?\Z)\s*[=+@-]")
"""What a spreadsheet would compute, which a signed number is not."""

_CSV_FIELD = re.compile(r'"((?:[^"]++|"")*+)"|([^",\r\n]++)')


def inert_csv(body: bytes) -> bytes:
    """Put an apostrophe before such fields. That changes them: CSV has no second spelling of a text."""

    def marked(found: re.Match[str]) -> str:
        if not FORMULA.match(found[1] or found[2] or ""):
            return found[0]
        return f"'{found[2]}" if found[2] else f'"\'{found[1]}"'

    return _CSV_FIELD.sub(marked, body.decode()).encode()
