"""What confidence is worth: how often each level is right, and what each threshold gains and costs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from linker.evaluation.measures import confidence_bin
from linker.evaluation.trials import Case

_STEPS = 20


@dataclass(frozen=True, slots=True)
class ConfidenceBin:
    answers: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class Threshold:
    min_confidence: float
    precision: float
    recall: float


def reliability(cases: Sequence[Case]) -> list[ConfidenceBin]:
    bins: dict[int, list[Case]] = defaultdict(list)
    for case in cases:
        if case.forced.entity:
            bins[confidence_bin(case.forced.confidence)].append(case)
    return [
        ConfidenceBin(
            len(members),
            fmean(case.forced.confidence for case in members),
            fmean(case.gold.accepts(case.forced.entity) for case in members),
        )
        for _, members in sorted(bins.items())
    ]


def thresholds(cases: Sequence[Case]) -> list[Threshold]:
    """The list ends where no answer is left."""
    answered = [case for case in cases if case.forced.entity]
    confidences = np.array([case.forced.confidence for case in answered])
    right = np.array([case.gold.accepts(case.forced.entity) for case in answered])
    wanted = max(sum(bool(case.gold.iris) for case in cases), 1)
    kept = {step / _STEPS: right[confidences >= step / _STEPS] for step in range(_STEPS + 1)}
    return [
        Threshold(least, float(hits.mean()), float(hits.sum() / wanted))
        for least, hits in kept.items()
        if len(hits)
    ]
