"""What the terminal and the page both say of a report."""

from collections.abc import Iterator

from linker.evaluation.bootstrap import Estimate
from linker.evaluation.causes import Cause
from linker.evaluation.report import Measures, Report

GROUPS = {
    "forced": "Spans given, answer forced",
    "given": "Spans given, NIL allowed",
    "nil": "Spans given, NIL answers alone",
    "d2kb": "GERBIL D2KB",
    "a2kb_strong_in_kb": "GERBIL A2KB, strong, in KB",
    "a2kb_weak_in_kb": "GERBIL A2KB, weak, in KB",
    "a2kb_strong": "GERBIL A2KB, strong, with NIL",
    "a2kb_weak": "GERBIL A2KB, weak, with NIL",
}
TASKS = {"given": "spans given", "found": "spans found"}
CAUSES = {
    Cause.GOLD_NOT_IN_KB: "gold not in the KB",
    Cause.NOT_SPOTTED: "not spotted",
    Cause.GOLD_NOT_A_CANDIDATE: "gold not a candidate",
    Cause.OUTRANKED: "outranked",
    Cause.WRONG_NIL: "NIL, but the gold led",
    Cause.MISSED_NIL: "linked, but gold is NIL",
    Cause.SPURIOUS_SPAN: "spurious span",
}


def measure_title(name: str, k: int) -> str:
    title = name.replace("_at_k", f" at {k}").replace("_", " ")
    return title.replace("f1", "F1").replace("mrr", "MRR").replace("map", "MAP")


def introduction(report: Report) -> Iterator[str]:
    gold = report.gold
    yield f"Documents: {gold.documents:,}. Annotated mentions: {gold.mentions:,}, of which NIL: {gold.nil:,}."
    if gold.in_corpus:
        yield (
            f"Documents that are also in the linker's corpus: {gold.in_corpus:,}. "
            "The figures are higher than new text would get."
        )
    if gold.not_in_kb:
        yield (
            f"Mentions whose gold the KB lacks, each counted as an error: {gold.not_in_kb:,}, "
            f"such as {', '.join(gold.not_in_kb_examples)}"
        )
    if report.min_confidence is not None:
        yield f"Unless forced, an answer under a confidence of {report.min_confidence:g} is NIL."
    yield f"Figures are in percent, with 95% intervals from {report.resamples:,} resamples of the documents."


def columns(report: Report) -> dict[str, dict[str, dict[str, str]]]:
    """Return the table of measures: each method, then each difference from the first."""
    first, methods = next(iter(report.methods)), report.methods.items()
    return {name: _cells(method.measures, "") for name, method in methods} | {
        f"{name} - {first}": _cells(method.difference, "+") for name, method in methods if method.difference
    }


def in_percent(estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None:
        return "n/a"
    figures = (f"{100 * x:{sign}z.1f}" for x in (estimate.value, estimate.low, estimate.high))
    return "{} [{}, {}]".format(*figures)


def _cells(measures: Measures, sign: str) -> dict[str, dict[str, str]]:
    return {
        title: {name: in_percent(one, sign) for name, one in group.items()}
        for title, group in measures.items()
    }
