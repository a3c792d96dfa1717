"""The time limit of one request. What a property costs depends on the KB, so no count can bound it."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sparql.errors import TooLargeError

MOST_SECONDS = 30
"""Of CPU time, so that a busy server refuses nothing that an idle one answers."""
_deadline = ContextVar("deadline", default=math.inf)


@contextmanager
def time_limit() -> Iterator[None]:
    earlier = _deadline.set(time.thread_time() + MOST_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(earlier)


def check_time() -> None:
    if time.thread_time() > _deadline.get():
        raise TooLargeError(
            f"The request passed the limit of {MOST_SECONDS} s of CPU time. "
            "Send fewer queries, ids or property values at a time."
        )
