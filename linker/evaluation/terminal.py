"""A report as plain text."""

import io
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.table import Table

from linker.evaluation.causes import Example, Named
from linker.evaluation.report import Report
from linker.evaluation.wording import CAUSES, GROUPS, TASKS, columns, introduction, measure_title

_EXAMPLES_SHOWN = 3
_LEFT_TO_THE_PAGE = ("macro_precision", "macro_recall")
_UNWRAPPED = 10_000


def to_text(report: Report) -> str:
    tables = [*lines_of(_measures(report)), "", *lines_of(_error_counts(report))]
    return joined([*introduction(report), "", *tables, *_examples(report)])


def lines_of(table: Table) -> list[str]:
    text = io.StringIO()
    Console(file=text, width=_UNWRAPPED, markup=False, emoji=False, color_system=None).print(table)
    return text.getvalue().splitlines()


def joined(lines: Iterable[str]) -> str:
    return "".join(escaped(line.rstrip(" ")) + "\n" for line in lines)


def escaped(line: str) -> str:
    """Show control characters as escapes: a terminal would obey them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def _measures(report: Report) -> Table:
    cells = columns(report)
    table = Table("", *cells, box=None, pad_edge=False)
    for group, names in next(iter(cells.values())).items():
        table.add_row(GROUPS[group])
        for name in names:
            if name not in _LEFT_TO_THE_PAGE:
                title = measure_title(name, report.k)
                table.add_row(f"  {title}", *(column[group][name] for column in cells.values()))
    return table


def _error_counts(report: Report) -> Table:
    table = Table("", box=None, pad_edge=False)
    for name in report.methods:
        table.add_column(name, justify="right")
    for task, task_title in TASKS.items():
        table.add_row(f"Errors, {task_title}")
        for cause, title in CAUSES.items():
            counts = [method.errors[task][cause].count for method in report.methods.values()]
            if any(counts):
                table.add_row(f"  {title}", *(f"{count:,}" for count in counts))
    return table


def _examples(report: Report) -> Iterator[str]:
    for name, method in report.methods.items():
        for task, causes in method.errors.items():
            if made := {cause: errors for cause, errors in causes.items() if errors.count}:
                yield from ("", f"Most frequent errors of {name}, {TASKS[task]}")
            for cause, errors in made.items():
                yield f"  {CAUSES[cause]}"
                yield from map(_example, errors.examples[:_EXAMPLES_SHOWN])


def _example(example: Example) -> str:
    def shown(entity: Named) -> str:
        return f"{entity.label or ''} <{entity.iri}>".lstrip()

    answer = shown(example.answer) if example.answer else "no link"
    gold = f", not {' or '.join(map(shown, example.gold))}" if example.gold else ""
    return f'{example.count:>7,} × "{example.surface}": {answer}{gold}'
