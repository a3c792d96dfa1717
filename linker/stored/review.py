"""The stored links that most need a person's eye."""

from kb_store.journal import Journal
from linker.stored.model import Doubt
from linker.stored.overlay import corrected_triples
from linker.stored.reading import texts_in


def least_certain(journal: Journal, limit: int) -> list[Doubt]:
    """Read documents in the order of their least confidence, until no later one can have a place."""
    queue: list[Doubt] = []
    # A correction leaves its document's figure too low. Mending it here keeps that one from being read again.
    outdated: dict[int, float | None] = {}
    for recorded in journal.least_certain():
        version = recorded.version
        if len(queue) == limit and (version.least_confidence or 0) >= queue[-1].link.confidence:
            break
        doubts = [
            Doubt(version.whole, text, link)
            for text in texts_in(version, corrected_triples(recorded))
            for link in text.links
            if link.entity and link.annotator and not link.corrected
        ]
        least = min((doubt.link.confidence for doubt in doubts), default=None)
        if least != version.least_confidence:
            outdated[recorded.revision] = least
        queue = sorted(queue + doubts, key=lambda doubt: doubt.link.confidence)[:limit]
    if outdated:
        journal.set_least_confidences(outdated)
    return queue
