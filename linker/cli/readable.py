"""Links as lines for a person to read."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linker.documents.model import Link, LinkedDocument
    from linker.documents.tables.model import LinkedTable, Table

_EXCERPT_LENGTH = 200
_WIDEST_COLUMN = 32
_CELLS_SHOWN = 200
_NEAR = 0.25


def printable(text: str) -> str:
    """A document or a KB must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def readable(result: LinkedDocument | LinkedTable) -> bytes:
    from linker.documents.model import LinkedDocument

    lines = readable_lines(result) if isinstance(result, LinkedDocument) else table_lines(result)
    return "".join(f"{line}\n" for line in lines).encode()


def readable_lines(result: LinkedDocument) -> Iterator[str]:
    document = result.document
    excerpt = _excerpt(document.text)
    yield printable(f"{document.id}: {excerpt}" if document.id else excerpt)
    yield from _link_lines((f"{link.start}-{link.end}", link) for link in result)
    yield ""


def table_findings(result: LinkedTable) -> Iterator[str]:
    """Where the header was taken to be, each linked column's type, and each relation."""
    table = result.table
    if table.header is None:
        layout = f"no header, data from row {table.title_rows}"
    else:
        layout = (
            f"header in row {table.header} ({_excerpt(', '.join(filter(None, table.headings()))) or 'blank'})"
        )
    yield printable(f"{table.place}: {layout}; if not, use --header")
    names = {
        each.number: f"column {each.number}" + f" ({each.heading})" * bool(each.heading)
        for each in result.columns
    }
    cells = Counter(cell.column for cell in result)
    linked = Counter(cell.column for cell in result if cell.link.entity)
    for column in result.columns:
        kind = f"type {column.type} ({column.share:.0%})" if column.type else "no common type"
        counts = f"{linked[column.number]:,} of {cells[column.number]:,} cells linked"
        yield printable(f"  {names[column.number]}: {counts}, {kind}")
    for each in result.relations:
        yield printable(
            f"  {names[each.subject]} to {names[each.object]}: {each.predicate} ({each.share:.0%})"
        )
    if not result.columns:
        yield "  No column of entities was found. Name one with --columns."
    if near := sum(not cell.link.entity and cell.link.confidence >= _NEAR for cell in result):
        yield f"  Unlinked cells whose best candidate came near: {near:,}. See --min-confidence {_NEAR}."
    if hint := running_text_hint(table):
        yield printable(f"  {hint}")


def running_text_hint(table: Table) -> str | None:
    from linker.documents.tables.texts import columns_of_text

    if not (columns := ",".join(columns_of_text(table))):
        return None
    return (
        f"To find names in running text, a document a row, add --text-columns {shlex.quote(columns)} "
        "and, if the rows have ids, --id-column."
    )


def table_lines(result: LinkedTable) -> Iterator[str]:
    yield from table_findings(result)
    yield ""
    shown = result.cells[:_CELLS_SHOWN]
    yield from _link_lines((f"row {cell.row}, column {cell.column}", cell.link) for cell in shown)
    if rest := len(result.cells) - len(shown):
        yield f"  … and {rest:,} more. For the whole table, add -o FILE.csv or --format jsonl."
    yield ""


def _excerpt(text: str) -> str:
    return text[:_EXCERPT_LENGTH].strip() + "…" * (len(text) > _EXCERPT_LENGTH)


def _link_lines(links: Iterable[tuple[str, Link]]) -> Iterator[str]:
    rows = []
    for place, link in links:
        entity = f"{link.entity}  [{link.source}]" if link.source else link.entity
        answer = (f"{link.confidence:.2f}", link.label or "", entity) if entity else ("", "NIL", "")
        rows.append((place, link.surface, *answer))
        for candidate in link.ranking or ():
            evidence = ", ".join(f"{kind} {weight:+.2f}" for kind, weight in candidate.evidence.items())
            rows.append(
                ("", "", f"{candidate.confidence:.2f}", candidate.label, f"{candidate.entity}  ({evidence})")
            )
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + printable("  ".join(map(str.ljust, row, widths, strict=True))).rstrip()
    if not rows:
        yield "  No links."
