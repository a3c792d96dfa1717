"""A study as an SVG file that loads nothing."""

from math import ceil, floor

from linker.evaluation.page import templates_of
from linker.evaluation.terminal import escaped
from linker.studies.results import Finding, shown

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 370, 34, 270
_MARGIN = 28
_SERIES_APART = 3
"""Keeps the intervals of one level from hiding each other."""
_LONGEST_LABEL = 20
_MOST_GRID_LINES = 8


def to_svg(finding: Finding) -> str:
    lowest = 100 * min(figure.accuracy.low for figure in finding.figures)
    highest = 100 * max(figure.accuracy.high for figure in finding.figures)
    step = next(step for step in (1, 2, 5, 10, 20) if highest - lowest <= step * (_MOST_GRID_LINES - 1))
    bottom = min(floor(lowest / step) * step, 100 - step)
    top = max(ceil(highest / step) * step, bottom + step)
    table, room = finding.by_series(), (_RIGHT - _LEFT - 2 * _MARGIN) / max(len(finding.levels) - 1, 1)
    across = {level: round(_LEFT + _MARGIN + room * place) for place, level in enumerate(finding.levels)}

    def up(share: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (100 * share - bottom) / (top - bottom))

    marks = {
        series: [
            (
                across[level] + round(_SERIES_APART * (number - (len(table) - 1) / 2)),
                *map(up, (figure.accuracy.value, figure.accuracy.low, figure.accuracy.high)),
            )
            for level, figure in figures.items()
        ]
        for number, (series, figures) in enumerate(table.items())
    }
    return (
        templates_of("linker.studies")
        .get_template("plot.svg")
        .render(
            finding=finding,
            left=_LEFT,
            right=_RIGHT,
            bottom=_BOTTOM,
            grid={tick: up(tick / 100) for tick in range(bottom, top + 1, step)},
            labels=[(x, escaped(shown(level))[:_LONGEST_LABEL]) for level, x in across.items()],
            marks=marks,
        )
    )
