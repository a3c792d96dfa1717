"""The result of an evaluation. `dataclasses.asdict` gives its JSON form."""

from dataclasses import dataclass

from linker.evaluation.bootstrap import Estimate
from linker.evaluation.causes import Cause, Errors
from linker.evaluation.curves import ConfidenceBin, Threshold

Measures = dict[str, dict[str, Estimate | None]]
"""By group, then by name, from 0 to 1; None where there is nothing to count."""


@dataclass(frozen=True, slots=True)
class GoldSummary:
    documents: int
    mentions: int
    nil: int
    not_in_kb: int
    """Mentions annotated only with IRIs that the KB lacks. No answer is right for them."""
    not_in_kb_examples: list[str]
    in_corpus: int
    """Documents that the linker has learned from."""


@dataclass(frozen=True, slots=True)
class MethodReport:
    measures: Measures
    difference: Measures | None
    """This method minus the first, on the same resamples; None for the first."""
    reliability: list[ConfidenceBin]
    thresholds: list[Threshold]
    errors: dict[str, dict[Cause, Errors]]
    """With the spans "given", and with the spans "found"."""


@dataclass(frozen=True, slots=True)
class Report:
    gold: GoldSummary
    min_confidence: float | None
    k: int
    seed: int
    resamples: int
    methods: dict[str, MethodReport]
