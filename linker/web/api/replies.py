"""From the linker's values to the API's."""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict

from kb_store.versions import Outcome, Receipt
from linker.api import Linker
from linker.documents.model import Candidate, Link, LinkedDocument
from linker.documents.tables.model import Column, LinkedTable, Table
from linker.stored.model import Doubt, StoredDocument, StoredLink, StoredText
from linker.web.api.shapes import results as shapes
from linker.web.api.shapes import stored as stored_shapes

_AROUND = 120
"""Code points on each side of a link under review."""

Label = Callable[[str], str | None]


def document(result: LinkedDocument, receipt: Receipt | None) -> shapes.Document:
    links = [_link(link, link.label, link.ranking) for link in result]
    return shapes.Document(result.document.id, result.document.text, links, *_storage(receipt))


def table(result: LinkedTable, receipt: Receipt | None) -> shapes.Table:
    given = result.table
    return shapes.Table(
        given.name,
        given.sheet,
        given.header,
        list(map(list, given.rows)),
        [_cell(_link(c.link, c.link.label, c.link.ranking), c.row, c.column) for c in result],
        list(map(_column, result.columns)),
        [shapes.Relation(r.subject, r.object, r.predicate, float(r.share)) for r in result.relations],
        *_storage(receipt),
    )


def stored(found: StoredDocument, linker: Linker, *, explain: bool = False) -> shapes.Results:
    label = linker.kb.label
    if found.table_name is None:
        (text,) = found.texts
        spans = [(link.start, link.end) for link in text.links]
        ranked = linker.link(text.text, spans, explain=True) if explain else ()
        rankings = {(link.start, link.end): link.ranking for link in ranked}
        links = [_stored(link, label, rankings.get((link.start, link.end))) for link in text.links]
        return shapes.Results([shapes.Document(None, text.text, links, found.key, None)], [])
    rankings = _cell_rankings(found.texts, linker) if explain and found.texts else {}
    cells = [
        _cell(_stored(link, label, rankings.get(text.cell)), *text.cell)
        for text in found.texts
        for link in text.links
        if text.cell
    ]
    columns = list(map(_column, found.columns))
    return shapes.Results(
        [], [shapes.Table(found.table_name, None, None, [], cells, columns, [], found.key, None)]
    )


def doubt(found: Doubt, label: Label) -> stored_shapes.Doubt:
    link, text = found.link, found.text.text
    before, after = text[max(link.start - _AROUND, 0) : link.start], text[link.end : link.end + _AROUND]
    row, column = found.text.cell or (None, None)
    return stored_shapes.Doubt(found.key, _stored(link, label, None), found.times, before, after, row, column)


def _cell_rankings(
    texts: Sequence[StoredText], linker: Linker
) -> dict[tuple[int, int], tuple[Candidate, ...] | None]:
    cells = {text.cell: text.text for text in texts if text.cell}
    rows, columns = (sorted(set(numbers)) for numbers in zip(*cells, strict=True))
    grid = Table([[cells.get((row, column), "") for column in columns] for row in rows], header=None)
    linked = linker.link_table(grid, range(len(columns)), explain=True)
    return {(rows[cell.row], columns[cell.column]): cell.link.ranking for cell in linked}


def _stored(link: StoredLink, label: Label, ranking: Sequence[Candidate] | None) -> shapes.Link:
    return _link(link, label(link.entity) if link.entity else None, ranking)


def _link(link: Link | StoredLink, label: str | None, ranking: Sequence[Candidate] | None) -> shapes.Link:
    rivals = None if ranking is None else list(map(_candidate, ranking))
    return shapes.Link(
        link.start,
        link.end,
        link.surface,
        link.entity,
        label,
        float(link.confidence),
        link.corrected,
        rivals,
    )


def _cell(link: shapes.Link, row: int, column: int) -> shapes.Cell:
    return shapes.Cell(**asdict(link), row=row, column=column)


def _candidate(candidate: Candidate) -> shapes.Candidate:
    evidence = {kind: float(weight) for kind, weight in candidate.evidence.items()}
    return shapes.Candidate(candidate.entity, candidate.label, float(candidate.confidence), evidence)


def _column(column: Column) -> shapes.Column:
    return shapes.Column(column.number, column.heading, column.type, float(column.share))


def _storage(receipt: Receipt | None) -> tuple[str | None, Outcome | None]:
    return (receipt.key, receipt.outcome) if receipt else (None, None)
