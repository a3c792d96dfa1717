"""Work that is cheaper in a batch, gathered from the requests that are waiting for it at one moment."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice

type Work[Item, Answer] = Callable[[list[Item]], Sequence[Answer]]
"""Gives an answer for each item, whatever the others are. If it raises, it must have changed nothing."""


class _Job[Item, Answer]:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.answers: Future[list[Answer]] = Future()


class Batches[Item, Answer]:
    """One thread works at a time, and takes on the jobs that came meanwhile. It never waits for more."""

    def __init__(self) -> None:
        self._turn, self._guard = threading.Lock(), threading.Lock()
        self._waiting: list[_Job[Item, Answer]] = []

    def run(self, items: Sequence[Item], work: Work[Item, Answer]) -> list[Answer]:
        """Return `work(items)`. All callers must give work that does the same."""
        job: _Job[Item, Answer] = _Job(items)
        with self._guard:
            self._waiting.append(job)
        with self._turn:
            if not job.answers.done():
                with self._guard:
                    jobs, self._waiting = self._waiting, []
                _do(jobs, work)
        return job.answers.result()


def _do[Item, Answer](jobs: list[_Job[Item, Answer]], work: Work[Item, Answer]) -> None:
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
