"""What the studies found. `dataclasses.asdict` makes JSON of it."""

from dataclasses import dataclass

from linker.evaluation.bootstrap import Estimate

Level = float | str


@dataclass(frozen=True, slots=True)
class Figure:
    series: str
    """A method, a matcher, or a kind of embedding."""
    level: Level
    accuracy: Estimate
    """Of the mentions that have an entity, with an answer forced."""
    change: Estimate | None
    """From the series's figure at the study's reference level, on the same resamples."""


@dataclass(frozen=True, slots=True)
class Finding:
    title: str
    axis: str
    """What the levels are."""
    levels: list[Level]
    figures: list[Figure]
    answers: list[str]
    gaps: list[str]
    """What could not be measured, and why."""

    def by_series(self) -> dict[str, dict[Level, Figure]]:
        table: dict[str, dict[Level, Figure]] = {}
        for figure in self.figures:
            table.setdefault(figure.series, {})[figure.level] = figure
        return table


@dataclass(frozen=True, slots=True)
class Results:
    documents: int
    mentions: int
    seed: int
    warnings: list[str]
    studies: dict[str, Finding]


def shown(level: Level) -> str:
    return level if isinstance(level, str) else f"{level:g}"
