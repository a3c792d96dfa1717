"""Each measure as one document's share of a ratio, so that any sample of documents is scored by adding."""

from collections.abc import Sequence
from typing import NamedTuple

from linker.evaluation.matching import Counts, match
from linker.evaluation.trials import Case, Trial

BINS = 10


class Share(NamedTuple):
    """Over documents, a measure is the sum of |the total of each part|, divided by the total of `whole`.

    Only the calibration error has several parts, or negative ones.
    """

    parts: Sequence[float]
    whole: float


def shares(trial: Trial, k: int) -> dict[str, dict[str, Share]]:
    """Return the measures by group, then by name."""
    counts = match(trial)
    groups = {"forced": _forced(trial.cases, k)} | {name: _retrieval(one) for name, one in counts.items()}
    groups["given"] = _accuracy(counts["d2kb"]) | groups["given"]
    return groups


def confidence_bin(confidence: float) -> int:
    return min(int(confidence * BINS), BINS - 1)


def _accuracy(counts: Counts) -> dict[str, Share]:
    """Equation 2.5 of the thesis."""
    return {
        "accuracy": Share([counts.hits], counts.gold),
        "macro_accuracy": Share([counts.hits / max(counts.gold, 1)], counts.gold > 0),
    }


def _retrieval(counts: Counts) -> dict[str, Share]:
    hits, answers, gold = counts
    micro = {"precision": (hits, answers), "recall": (hits, gold), "f1": (2 * hits, answers + gold)}
    # GERBIL gives full marks to a document with nothing to find and nothing found.
    without_hits = float(answers == gold == 0)
    return {name: Share([part], whole) for name, (part, whole) in micro.items()} | {
        f"macro_{name}": Share([part / whole if hits else without_hits], 1)
        for name, (part, whole) in micro.items()
    }


def _forced(cases: Sequence[Case], k: int) -> dict[str, Share]:
    in_kb = [case for case in cases if case.gold.iris]
    reciprocal_ranks = recalls = average_precisions = 0.0
    for case in in_kb:
        if ranks := [rank for rank in case.forced.gold_ranks if rank <= k]:
            wanted = len(case.gold.right)
            reciprocal_ranks += 1 / ranks[0]
            recalls += len(ranks) / wanted
            average_precisions += sum(hits / rank for hits, rank in enumerate(ranks, start=1)) / wanted
    totals = {
        "accuracy": sum(case.gold.accepts(case.forced.entity) for case in in_kb),
        "mrr_at_k": reciprocal_ranks,
        "recall_at_k": recalls,
        "map_at_k": average_precisions,
        "candidate_recall": sum(bool(case.forced.gold_ranks) for case in in_kb),
    }
    means = {name: Share([total], len(in_kb)) for name, total in totals.items()}
    return means | {"calibration_error": _calibration(cases)}


def _calibration(cases: Sequence[Case]) -> Share:
    answered = [case for case in cases if case.forced.entity]
    gaps = [0.0] * BINS
    for case in answered:
        confidence = case.forced.confidence
        gaps[confidence_bin(confidence)] += confidence - case.gold.accepts(case.forced.entity)
    return Share(gaps, len(answered))
