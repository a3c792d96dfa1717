"""Why an answer is wrong. Each error has one cause: the earliest step that failed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from linker.evaluation.gold import Gold
from linker.evaluation.trials import Trial
from linker.index.entities import Entities

_EXAMPLES_KEPT = 10
_CONTEXT_LENGTH = 50


class Cause(StrEnum):
    GOLD_NOT_IN_KB = "gold_not_in_kb"
    NOT_SPOTTED = "not_spotted"
    GOLD_NOT_A_CANDIDATE = "gold_not_a_candidate"
    OUTRANKED = "outranked"
    WRONG_NIL = "wrong_nil"
    MISSED_NIL = "missed_nil"
    SPURIOUS_SPAN = "spurious_span"


class Mistake(NamedTuple):
    cause: Cause
    start: int
    end: int
    gold: Gold | None
    answer: str | None


@dataclass(frozen=True, slots=True)
class Named:
    iri: str
    label: str | None


@dataclass(frozen=True, slots=True)
class Example:
    """A mistake that was made `count` times, and the first place where it was."""

    count: int
    surface: str
    gold: tuple[Named, ...]
    answer: Named | None
    document: str
    start: int
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Errors:
    count: int
    examples: list[Example]
    """The most frequent first."""


def given_mistakes(trial: Trial) -> Iterator[Mistake]:
    for case in trial.cases:
        gold = case.gold
        if not gold.accepts(case.chosen):
            cause = _cause(gold, case.chosen, case.forced.gold_ranks)
            yield Mistake(cause, gold.start, gold.end, gold, case.chosen)


def found_mistakes(trial: Trial) -> Iterator[Mistake]:
    """Spans must be exact, so one with a wrong boundary is both not spotted and spurious."""
    found = {(answer.start, answer.end): answer for answer in trial.found}
    for gold in (case.gold for case in trial.cases):
        answer = found.get((gold.start, gold.end))
        entity = answer.entity if answer else None
        if not gold.accepts(entity):
            cause = _cause(gold, entity, answer.gold_ranks if answer else None)
            yield Mistake(cause, gold.start, gold.end, gold, entity)
    for span in sorted(found.keys() - {(case.gold.start, case.gold.end) for case in trial.cases}):
        yield Mistake(Cause.SPURIOUS_SPAN, *span, None, found[span].entity)


def _cause(gold: Gold, entity: str | None, gold_ranks: tuple[int, ...] | None) -> Cause:
    if not gold.iris:
        return Cause.MISSED_NIL
    if gold.is_lacking:
        return Cause.GOLD_NOT_IN_KB
    if gold_ranks is None:
        return Cause.NOT_SPOTTED
    if not gold_ranks:
        return Cause.GOLD_NOT_A_CANDIDATE
    return Cause.WRONG_NIL if entity is None and gold_ranks[0] == 1 else Cause.OUTRANKED


def by_cause(
    trials: Iterable[Trial], mistakes: Callable[[Trial], Iterable[Mistake]], entities: Entities
) -> dict[Cause, Errors]:
    counts: dict[Cause, Counter[object]] = {cause: Counter() for cause in Cause}
    first: dict[object, tuple[Trial, Mistake]] = {}
    for trial in trials:
        for mistake in mistakes(trial):
            cause, start, end, gold, answer = mistake
            kind = (
                cause,
                trial.document.question.text[start:end],
                gold and (gold.right or gold.iris),
                answer,
            )
            counts[cause][kind] += 1
            first.setdefault(kind, (trial, mistake))
    return {
        cause: Errors(
            kinds.total(),
            [_example(count, *first[kind], entities) for kind, count in kinds.most_common(_EXAMPLES_KEPT)],
        )
        for cause, kinds in counts.items()
    }


def _example(count: int, trial: Trial, mistake: Mistake, entities: Entities) -> Example:
    def named(iri: str) -> Named:
        number = entities.number(iri)
        return Named(iri, None if number is None else entities.labels[number])

    _, start, end, gold, answer = mistake
    text = trial.document.question.text
    return Example(
        count,
        text[start:end],
        tuple(map(named, sorted(gold.right or gold.iris))) if gold else (),
        named(answer) if answer else None,
        trial.document.name,
        start,
        text[max(start - _CONTEXT_LENGTH, 0) : start],
        text[end : end + _CONTEXT_LENGTH],
    )
