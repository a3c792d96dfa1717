"""The stored links that most need a person's eye."""

from kb_store.journal import Journal
from kb_store.versions import Recorded
from linker.stored.model import Doubt, StoredLink, StoredText
from linker.stored.overlay import corrected_triples
from linker.stored.places import likeness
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
        doubts = _doubts(recorded)
        least = min((doubt.link.confidence for doubt in doubts), default=None)
        if least != version.least_confidence:
            outdated[recorded.revision] = least
        queue = sorted(queue + doubts, key=lambda doubt: doubt.link.confidence)[:limit]
    if outdated:
        journal.set_least_confidences(outdated)
    return queue


def _doubts(recorded: Recorded) -> list[Doubt]:
    alike: dict[object, list[tuple[StoredText, StoredLink]]] = {}
    for text in texts_in(recorded.version, corrected_triples(recorded)):
        for link in text.links:
            if link.entity and link.annotator and not link.corrected:
                alike.setdefault(likeness(link), []).append((text, link))
    return [
        Doubt(recorded.version.whole, *min(repeats, key=lambda pair: pair[1].confidence), len(repeats))
        for repeats in alike.values()
    ]
