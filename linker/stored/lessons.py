"""The corrections as a build takes them."""

from collections.abc import Iterator

from kb_store.journal import Journal
from linker.building.corrections import NO_CORRECTIONS, Corrections
from linker.documents.model import Document, Mention
from linker.documents.naming import digest
from linker.stored.corrections import by_cell, latest
from linker.stored.overlay import corrected_triples
from linker.stored.reading import texts_in


def census(journal: Journal) -> tuple[int, str]:
    """Return the number of corrections and their digest."""
    contents = list(journal.all_corrections()) if journal.path.exists() else []
    return len(contents), digest("\n".join(contents).encode()) if contents else ""


def corrections_in(journal: Journal) -> Corrections:
    # The digest is taken first: a correction that slips in between then asks for another build.
    count, of_all = census(journal)
    return Corrections(of_all, list(_documents(journal))) if count else NO_CORRECTIONS


def _documents(journal: Journal) -> Iterator[Document]:
    """A correction counts once, in the text that it was made in, though later texts inherit it."""
    for recorded in journal.corrected():
        corrections = by_cell(recorded.corrections)
        for stored in texts_in(recorded.version, corrected_triples(recorded)):
            text_digest, made = digest(stored.text.encode()), corrections.get(stored.cell, {}).values()
            if own := latest(each.link for each in made if each.text_digest == text_digest):
                said = (
                    Mention(*span, entities=(link.entity,) if link.entity else ())
                    for span, link in own.items()
                )
                others = (
                    Mention(link.start, link.end)
                    for link in stored.links
                    if (link.start, link.end) not in own
                )
                yield Document(stored.text, (*said, *others))
