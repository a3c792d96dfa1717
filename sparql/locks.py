"""Locks that hold across threads and processes, and that the system lifts when their holder dies."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sparql.errors import BusyError
from sparql.limits import QueryLimits


@contextmanager
def locked(folder: Path, *, shared: bool = False, wait: bool = True) -> Iterator[int]:
    """Lock a folder, and yield its descriptor. Without `wait`, raise BlockingIOError if another holds it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def turn_to_query(folder: Path, limits: QueryLimits) -> Iterator[None]:
    """Hold one of the turns kept in `folder`, after waiting for it no longer than a query may run."""
    deadline = time.monotonic() + limits.seconds
    with ExitStack() as held:
        while not any(_take(folder / str(number), held) for number in range(limits.concurrency)):
            if time.monotonic() > deadline:
                raise BusyError(
                    f"Other queries kept all {limits.concurrency} turns for {limits.seconds:g} s. "
                    "Try again, or raise --query-concurrency."
                )
            time.sleep(0.02)
        yield


def _take(turn: Path, held: ExitStack) -> bool:
    turn.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(locked(turn, wait=False))
    except BlockingIOError:
        return False
    return True
