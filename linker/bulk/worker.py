"""The program of a worker on this machine. Orders come on standard input, and answers leave on output."""

import os
import pickle
import sys
from queue import SimpleQueue
from threading import Thread

from linker.bulk.linking import work


def _listen(orders: SimpleQueue[bytes]) -> None:
    """The pipe closes however the main process ends, and this one then ends at once, even amid a batch."""
    try:
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while True:
                orders.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _serve() -> None:
    orders: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[orders], daemon=True).start()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not spoil an answer
    while True:
        answer = work(orders.get())
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except BrokenPipeError:
            os._exit(0)


if __name__ == "__main__":
    _serve()
