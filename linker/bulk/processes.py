"""Workers on this machine.

Each has pipes of its own: in ProcessPoolExecutor, one that dies while it answers can leave the shared queue
stuck for good.
"""

import pickle
import subprocess
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sparql.children import start_child

_ATTEMPTS = 3


class Processes:
    """A thread waits on each process, which it starts when it first has work."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._closed = threading.Lock(), False

    def count(self) -> int:
        return self._count

    def submit(self, order: bytes) -> Future[bytes]:
        return self._threads.submit(self._run, order)

    def result(self, answer: Any) -> bytes:
        return bytes(answer.result())

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for thread in list(self._processes):
            self._end(thread)

    def _run(self, order: bytes) -> bytes:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    break
                if thread not in self._processes:
                    self._processes[thread] = start_child("linker.bulk.worker", stdout=subprocess.PIPE)
                process = self._processes[thread]
            assert process.stdin and process.stdout
            try:
                pickle.dump(order, process.stdin)
                process.stdin.flush()
                return bytes(pickle.load(process.stdout))
            except BrokenPipeError, EOFError, pickle.UnpicklingError:
                self._end(thread)
        raise ChildProcessError

    def _end(self, thread: int) -> None:
        with self._lock:
            process = self._processes.pop(thread)
        with suppress(BrokenPipeError), process:
            process.kill()
        process.wait()
