"""Handing batches to workers, and taking the answers back in order."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Protocol

from kb_store.progress import Progress
from linker.api import Linker
from linker.bulk.batches import Batch
from linker.bulk.job import Job, WorkerError
from linker.bulk.linking import Linked, link_shares, packed, unpacked
from sparql.errors import DoserError, InputError

_BATCHES_WITHOUT_WORKERS = 2
"""So few are linked sooner here than by workers that have yet to start."""
_BATCHES_PER_WORKER = 3


class Answer(Protocol):
    def done(self) -> bool: ...


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, order: bytes) -> Answer:
        """Have `linking.work` run on the order, and again if its worker dies."""
        ...

    def result(self, answer: Answer) -> bytes:
        """Wait for it. Raise ChildProcessError if it has cost several workers their lives."""
        ...

    def close(self) -> None: ...


def linked_batches(
    linker: Linker, job: Job, batches: Iterator[Batch], count: int, scheduler: str | None, progress: Progress
) -> Generator[tuple[Batch, Linked]]:
    """A fault in reading is raised in its turn, after the batches before it, however far ahead we read."""
    faults: list[DoserError] = []
    batches = _until_fault(batches, faults)
    workers: Workers | None = None
    if scheduler:
        workers = _cluster(scheduler, progress)
    elif count > 1:
        first = list(islice(batches, _BATCHES_WITHOUT_WORKERS + 1))
        if len(first) > _BATCHES_WITHOUT_WORKERS:
            from linker.bulk.processes import Processes

            workers = Processes(count)
        batches = chain(first, batches)
    if workers is None:
        yield from ((batch, link_shares(linker, job, batch.shares)) for batch in batches)
    else:
        with closing(workers):
            yield from _in_order(workers, job, batches)
    if faults:
        raise faults[0]


def _until_fault(batches: Iterator[Batch], faults: list[DoserError]) -> Iterator[Batch]:
    try:
        yield from batches
    except DoserError as error:
        faults.append(error)


def _cluster(address: str, progress: Progress) -> Workers:
    try:
        from linker.bulk.cluster import Cluster
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask. In a clone of DoSeR, run: pip install '.[dask]'") from None
    return Cluster(address, progress)


def _in_order(workers: Workers, job: Job, batches: Iterator[Batch]) -> Iterator[tuple[Batch, Linked]]:
    waiting: deque[tuple[Batch, Answer | None]] = deque()
    for batch in batches:
        waiting.append((batch, workers.submit(packed(job, batch.shares)) if batch.shares else None))
        most = _BATCHES_PER_WORKER * workers.count()
        while waiting and (len(waiting) >= most or waiting[0][1] is None or waiting[0][1].done()):
            yield _received(workers, *waiting.popleft())
    while waiting:
        yield _received(workers, *waiting.popleft())


def _received(workers: Workers, batch: Batch, answer: Answer | None) -> tuple[Batch, Linked]:
    try:
        return batch, Linked() if answer is None else unpacked(workers.result(answer))
    except ChildProcessError:
        first, last = batch.shares[0].place, batch.shares[-1].place
        raise WorkerError(
            f"Several workers died on the documents from {first} to {last}. "
            "Memory may be short: use fewer workers, or split a very long document there."
        ) from None
