"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from kb_store.progress import Progress

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def shown_progress(*, quiet_start: bool = False) -> Iterator[Progress]:
    """With `quiet_start`, work that ends soon leaves no trace in a log."""
    if not sys.stderr.isatty():
        yield _Lines(quiet_start)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:

        def report(step: str, done: int = 0, total: int | None = None, /) -> None:
            if not display.tasks or _name(display.tasks[0].description) != _name(step):
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(step, total=total)
            display.update(display.task_ids[0], description=step, completed=done, total=total)

        yield report


def _name(step: str) -> str:
    """A step may keep a count in brackets, and is still the same."""
    return step.partition(" (")[0]


class _Lines:
    def __init__(self, quiet_start: bool) -> None:
        self._quiet_start = quiet_start
        self._step, self._time = "", time.monotonic()

    def __call__(self, step: str, done: int = 0, total: int | None = None, /) -> None:
        is_new = step != self._step and not self._quiet_start
        if is_new or time.monotonic() > self._time + _SECONDS_BETWEEN_LINES:
            share = f": {min(done / total, 1):.0%}" if total and not is_new else ""
            click.echo(step + share, err=True)
            self._step, self._time = step, time.monotonic()
