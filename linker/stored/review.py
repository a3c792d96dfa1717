"""The stored links that most need a person's eye."""

from dataclasses import replace

from kb_store.journal import Journal
from kb_store.versions import Recorded
from linker.stored.model import Doubt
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
        queue = _merged(queue + doubts)[:limit]
    if outdated:
        journal.set_least_confidences(outdated)
    return queue


def _doubts(recorded: Recorded) -> list[Doubt]:
    return [
        Doubt(recorded.version.whole, text, link, 1)
        for text in texts_in(recorded.version, corrected_triples(recorded))
        for link in text.links
        if link.entity and link.annotator and not link.corrected
    ]


def _merged(doubts: list[Doubt]) -> list[Doubt]:
    """Return them by confidence. The least certain of a document's repeats stands for them all."""
    alike: dict[object, list[Doubt]] = {}
    for doubt in sorted(doubts, key=lambda doubt: doubt.link.confidence):
        alike.setdefault((doubt.key, likeness(doubt.link)), []).append(doubt)
    return [replace(repeats[0], times=sum(each.times for each in repeats)) for repeats in alike.values()]
