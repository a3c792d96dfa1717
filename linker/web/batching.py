"""Work that is cheaper in a batch, gathered from the requests that are waiting for it at one moment."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
Work = Callable[[list[_Item]], Sequence[_Answer]]
"""Gives an answer for each item, whatever the others are. If it raises, it must have changed nothing."""


class _Job(Generic[_Item, _Answer]):
    def __init__(self, items: Sequence[_Item]) -> None:
        self.items = items
        self.answers: Future[list[_Answer]] = Future()


class Batches(Generic[_Item, _Answer]):
    """One thread works at a time, and takes on the jobs that came meanwhile. It never waits for more."""

    def __init__(self) -> None:
        self._turn, self._guard = threading.Lock(), threading.Lock()
        self._waiting: list[_Job[_Item, _Answer]] = []

    def run(self, items: Sequence[_Item], work: Work[_Item, _Answer]) -> list[_Answer]:
        """Return `work(items)`. All callers must give work that does the same."""
        job: _Job[_Item, _Answer] = _Job(items)
        with self._guard:
            self._waiting.append(job)
        with self._turn:
            if not job.answers.done():
                with self._guard:
                    jobs, self._waiting = self._waiting, []
                _do(jobs, work)
        return job.answers.result()


def _do(jobs: list[_Job[_Item, _Answer]], work: Work[_Item, _Answer]) -> None:
    try:
        answers = iter(work([item for job in jobs for item in job.items]))
    except BaseException as error:
        if len(jobs) == 1:
            jobs[0].answers.set_exception(error)
            return
    else:
        for job in jobs:
            job.answers.set_result(list(islice(answers, len(job.items))))
        return
    for job in jobs:  # one request's fault must neither fail another nor show in its reply
        _do([job], work)
