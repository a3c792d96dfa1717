"""The corrections as a build takes them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from kb_store.journal import Journal
from kb_store.versions import Recorded
from linker.building.corrections import NO_CORRECTIONS, Corrected, Corrections
from linker.documents.naming import digest
from linker.stored.corrections import Cell, Correction, by_cell, placed
from linker.stored.editions import series_of
from linker.stored.overlay import corrected_triples
from linker.stored.reading import columns_in, is_table, texts_in

_ROWS_OF_CONTEXT = 200


def census(journal: Journal) -> tuple[int, str]:
    """Return the number of corrections and their digest."""
    contents = list(journal.all_corrections()) if journal.is_begun() else []
    return len(contents), digest("\n".join(contents).encode()) if contents else ""


def corrections_in(journal: Journal) -> Corrections:
    # The digest is taken first: a correction that slips in between then asks for another build.
    count, of_all = census(journal)
    if not count:
        return NO_CORRECTIONS
    documents: list[Corrected] = []
    counted_in: dict[tuple[str, Correction], str] = {}
    for _, group in groupby(journal.corrected(), key=lambda recorded: recorded.version.key):
        versions = list(group)
        first, corrections = versions[0], by_cell(versions[0].corrections)
        if series := series_of(whole := first.version.whole):
            # The editions of a file each have a copy of a correction, which counts once.
            for made in corrections.values():
                for number, each in list(made.items()):
                    if counted_in.setdefault((series, replace(each, cell=None)), whole) != whole:
                        del made[number]
        if not is_table(first.version):
            documents += _texts(versions, corrections.get(None, {}))
        elif any(corrections.values()):
            documents.append(_table(first, corrections, journal))
    return Corrections(of_all, documents)


def _texts(versions: Sequence[Recorded], corrections: Mapping[int, Correction]) -> Iterator[Corrected]:
    """A correction counts once, in the text that it was made in or, if that has another key, in the current.

    One that a later text did not inherit gives way to what the user says of the same name there.
    """
    digests = {recorded.version.text_digest for recorded in versions}
    current = next((each.version.text_digest for each in versions if each.is_current), None)
    homes = {n: c.text_digest if c.text_digest in digests else current for n, c in corrections.items()}
    last_homes = {corrections[number].link.surface: home for number, home in homes.items()}
    for recorded in versions:
        own = {
            number: each
            for number, each in corrections.items()
            if homes[number] == recorded.version.text_digest == last_homes[each.link.surface]
        }
        for stored in texts_in(recorded.version, corrected_triples(recorded)) if own else ():
            links = placed(own, stored.text).items()
            if said := {(link.start, link.end): (link.entity, own[n].rejected) for n, link in links}:
                yield Corrected(said, stored.text, [(link.start, link.end) for link in stored.links])


def _table(
    part: Recorded, corrections: Mapping[Cell, Mapping[int, Correction]], journal: Journal
) -> Corrected:
    """A corrected cell counts even if its column was not linked when the table was last stored."""
    latest = {cell: made[max(made)] for cell, made in corrections.items() if cell and made}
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
