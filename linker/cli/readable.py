"""Links as lines for a person to read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linker.documents.model import LinkedDocument

_EXCERPT_LENGTH = 200
_WIDEST_COLUMN = 32


def _printable(text: str) -> str:
    """A document or a KB must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def readable_lines(result: "LinkedDocument") -> Iterator[str]:
    document = result.document
    excerpt = document.text[:_EXCERPT_LENGTH].strip() + "…" * (len(document.text) > _EXCERPT_LENGTH)
    yield _printable(f"{document.id}: {excerpt}" if document.id else excerpt)
    rows = []
    for link in result:
        entity = f"{link.entity}  [{link.source}]" if link.source else link.entity
        answer = (f"{link.confidence:.2f}", link.label or "", entity) if entity else ("", "NIL", "")
        rows.append((f"{link.start}-{link.end}", link.surface, *answer))
        for candidate in link.ranking or ():
            evidence = ", ".join(f"{kind} {weight:+.2f}" for kind, weight in candidate.evidence.items())
            rows.append(
                ("", "", f"{candidate.confidence:.2f}", candidate.label, f"{candidate.entity}  ({evidence})")
            )
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + _printable("  ".join(map(str.ljust, row, widths))).rstrip()
    if not rows:
        yield "  No links."
    yield ""
