"""Which of a document's answers count as right, by each way of matching them with the gold."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from linker.evaluation.gold import Gold
from linker.evaluation.trials import Answer, Case, Trial


class Counts(NamedTuple):
    hits: int
    answers: int
    gold: int


def match(trial: Trial) -> dict[str, Counts]:
    cases = trial.cases
    gold = [case.gold for case in cases]
    in_kb = [mention for mention in gold if mention.iris]
    right = sum(case.gold.accepts(case.chosen) for case in cases)
    return {
        "given": _class_counts(cases, nil=False),
        "nil": _class_counts(cases, nil=True),
        # Every given span is answered, if only with NIL, and GERBIL matches any NIL with any NIL.
        "d2kb": Counts(right, len(cases), len(cases)),
        "a2kb_strong_in_kb": _found_counts(in_kb, trial.found, weak=False),
        "a2kb_weak_in_kb": _found_counts(in_kb, trial.found, weak=True),
        "a2kb_strong": _found_counts(gold, trial.found, weak=False),
        "a2kb_weak": _found_counts(gold, trial.found, weak=True),
    }


def _class_counts(cases: Sequence[Case], *, nil: bool) -> Counts:
    """Count only entities, as equations 2.2 and 2.3 of the thesis do, or only NIL."""
    answered = [case for case in cases if (case.chosen is None) == nil]
    hits = sum(case.gold.accepts(case.chosen) for case in answered)
    return Counts(hits, len(answered), sum((not case.gold.iris) == nil for case in cases))


def _found_counts(gold: Sequence[Gold], found: Sequence[Answer], *, weak: bool) -> Counts:
    """As in GERBIL, each gold mention in turn takes the first unused answer that matches it."""
    used: set[int] = set()
    for mention in gold:
        # Found spans are in order and apart, so those that overlap a mention are a run.
        first = bisect_right(found, mention.start, key=lambda answer: answer.end)
        for position in range(first, bisect_left(found, mention.end, key=lambda answer: answer.start)):
            answer = found[position]
            fits = weak or (answer.start, answer.end) == (mention.start, mention.end)
            if fits and position not in used and mention.accepts(answer.entity):
                used.add(position)
                break
    return Counts(len(used), len(found), len(gold))
