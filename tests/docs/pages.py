"""The pages of the manual, and their fenced examples."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [
    str(path.relative_to(ROOT))
    for pattern in ("README.md", "docs/*.md", "ontologies/*/README.md")
    for path in sorted(ROOT.glob(pattern))
]


def examples(page):
    """Return (language, text) pairs. A block without a language shows output."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in blocks if language]


def commands(script):
    """A command goes on over the lines of an open quote, and after a backslash."""
    command = ""
    for line in script.replace("\\\n", "").splitlines():
        command += f"{line}\n"
        try:
            words = shlex.split(command, comments=True)
        except ValueError:
            continue
        if words:
            yield command.strip()
        command = ""
    assert not command, f"a quote is left open: {command}"
