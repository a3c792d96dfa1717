"""The results as plain text."""

from collections.abc import Iterator

from rich.table import Table

from linker.evaluation.bootstrap import RESAMPLES
from linker.evaluation.terminal import escaped, joined, lines_of
from linker.evaluation.wording import in_percent
from linker.studies.results import Finding, Results, shown


def to_text(results: Results) -> str:
    return joined(_lines(results))


def _lines(results: Results) -> Iterator[str]:
    yield f"Documents: {results.documents:,}. Mentions with an entity: {results.mentions:,}."
    yield f"Percent right, answer forced, with 95% intervals from {RESAMPLES:,} resamples of the documents."
    yield from (f"Warning: {warning}" for warning in results.warnings)
    for finding in results.studies.values():
        yield from ("", finding.title)
        if finding.figures:
            yield from lines_of(_table(finding))
        yield from finding.answers
        yield from (f"Not measured. {gap}" for gap in finding.gaps)


def _table(finding: Finding) -> Table:
    table = Table(
        finding.axis, *(escaped(shown(level)) for level in finding.levels), box=None, pad_edge=False
    )
    for series, figures in finding.by_series().items():
        cells = (in_percent(figures[level].accuracy) if level in figures else "" for level in finding.levels)
        table.add_row(series, *cells)
    return table
