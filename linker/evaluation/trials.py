"""What one method answers for the gold's documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linker.api import Linker
from linker.documents.model import Link, LinkedDocument
from linker.evaluation.gold import Gold, GoldDocument

EVERY_CANDIDATE = 10_000


@dataclass(frozen=True, slots=True)
class Answer:
    """A link, with its ranking reduced to where the gold stands in it."""

    start: int
    end: int
    entity: str | None
    confidence: float
    gold_ranks: tuple[int, ...] = ()
    """From 1, in rising order."""


@dataclass(frozen=True, slots=True)
class Case:
    """An annotated mention, and the answers when its span is given."""

    gold: Gold
    forced: Answer
    """The best candidate, however unlikely."""
    chosen: str | None
    """The answer when NIL is allowed."""


@dataclass(frozen=True, slots=True)
class Trial:
    document: GoldDocument
    cases: tuple[Case, ...]
    found: tuple[Answer, ...]
    """The links when no span is given."""


def run_trials(
    linker: Linker, documents: Sequence[GoldDocument], method: str, min_confidence: float | None
) -> Iterator[Trial]:
    questions = [document.question for document in documents]
    texts = [question.text for question in questions]
    chosen = linker.link_all(questions, method=method, min_confidence=min_confidence)
    forced = linker.link_all(questions, method=method, min_confidence=0, explain=True, top=EVERY_CANDIDATE)
    found = linker.link_all(
        texts, method=method, min_confidence=min_confidence, explain=True, top=EVERY_CANDIDATE
    )
    return map(_trial, documents, forced, chosen, found, strict=True)


def _trial(
    document: GoldDocument, forced: LinkedDocument, chosen: LinkedDocument, found: LinkedDocument
) -> Trial:
    cases = tuple(
        Case(gold, _answer(best, gold), link.entity)
        for gold, best, link in zip(document.gold, forced, chosen, strict=True)
        if gold
    )
    gold_at = {(case.gold.start, case.gold.end): case.gold for case in cases}
    # Nobody has said what is right on a given span without an annotation.
    unjudged = {(link.start, link.end) for link in forced} - gold_at.keys()
    answers = tuple(
        _answer(link, gold_at.get((link.start, link.end)))
        for link in found
        if (link.start, link.end) not in unjudged
    )
    return Trial(document, cases, answers)


def _answer(link: Link, gold: Gold | None) -> Answer:
    ranking = enumerate(link.ranking or (), start=1)
    ranks = tuple(rank for rank, candidate in ranking if gold and candidate.entity in gold.right)
    return Answer(link.start, link.end, link.entity, link.confidence, ranks)
