"""The corrections as a build takes them."""

from collections.abc import Iterator, Mapping

from kb_store.journal import Journal
from kb_store.versions import Recorded
from linker.building.corrections import NO_CORRECTIONS, Corrected, Corrections
from linker.documents.naming import digest
from linker.stored.corrections import Cell, Correction, by_cell
from linker.stored.overlay import corrected_triples
from linker.stored.reading import columns_in, is_table, texts_in

_ROWS_OF_CONTEXT = 200


def census(journal: Journal) -> tuple[int, str]:
    """Return the number of corrections and their digest."""
    contents = list(journal.all_corrections()) if journal.path.exists() else []
    return len(contents), digest("\n".join(contents).encode()) if contents else ""


def corrections_in(journal: Journal) -> Corrections:
    # The digest is taken first: a correction that slips in between then asks for another build.
    count, of_all = census(journal)
    if not count:
        return NO_CORRECTIONS
    documents = []
    for recorded in journal.corrected():
        corrections = by_cell(recorded.corrections)
        if is_table(recorded.version):
            documents.append(_table(recorded, corrections, journal))
        else:
            documents += _text(recorded, corrections.get(None, {}))
    return Corrections(of_all, documents)


def _text(recorded: Recorded, corrections: Mapping[int, Correction]) -> Iterator[Corrected]:
    """A correction counts once, in the text that it was made in, though later texts inherit it.

    One that a later text did not inherit gives way to what the user says of the same name there.
    """
    last_texts = {each.link.surface: each.text_digest for each in corrections.values()}
    for stored in texts_in(recorded.version, corrected_triples(recorded)):
        own = (each for each in corrections.values() if each.text_digest == recorded.version.text_digest)
        said = {
            (each.link.start, each.link.end): (each.link.entity, each.rejected)
            for each in own
            if last_texts[each.link.surface] == each.text_digest
        }
        if said:
            yield Corrected(said, stored.text, [(link.start, link.end) for link in stored.links])


def _table(
    part: Recorded, corrections: Mapping[Cell, Mapping[int, Correction]], journal: Journal
) -> Corrected:
    """A corrected cell counts even if its column was not linked when the table was last stored."""
    latest = {cell: made[max(made)] for cell, made in corrections.items() if cell}
    cells = {text.cell: text.text for text in texts_in(part.version, part.version.own_triples) if text.cell}
    cells |= {cell: each.link.surface for cell, each in latest.items()}
    all_rows, columns = (sorted(set(numbers)) for numbers in zip(*cells, strict=True))
    rows = sorted({*all_rows[:_ROWS_OF_CONTEXT], *(row for row, _ in latest)})
    first = next(journal.first_parts(part.version.whole), part)
    headings = {column.number: column.heading for column in columns_in(first.version.own_triples)}
    grid = [
        [headings.get(n, "") for n in columns],
        *([cells.get((row, n), "") for n in columns] for row in rows),
    ]
    places = {row: place for place, row in enumerate(rows, 1)}
    said = {
        (places[row], columns.index(column)): (each.link.entity, each.rejected)
        for (row, column), each in latest.items()
    }
    return Corrected(said, grid=grid)
