"""Workers on a Dask cluster. Its scheduler runs a batch again if the worker that had it dies."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import dask.config
from distributed import Client, KilledWorker

from kb_store.progress import Progress
from linker.bulk.job import WorkerError
from linker.bulk.linking import work

_SECONDS_BETWEEN_COUNTS = 2


def _forget_orders(dask_scheduler: Any) -> None:
    """For debugging, Dask keeps its last 1,000 messages to each worker. Ours would be 250 MB a worker."""
    for stream in dask_scheduler.stream_comms.values():
        getattr(stream, "recent_message_log", []).clear()


class Cluster:
    def __init__(self, address: str, progress: Progress) -> None:
        self._address, self._progress = address, progress
        self._count, self._counted_at = 0, float("-inf")
        try:
            with dask.config.set({"distributed.admin.low-level-log-length": 0}):  # see _forget_orders
                self._client = Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise WorkerError(
                f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` "
                "prints, such as tcp://HOST:8786."
            ) from None

    def count(self) -> int:
        """Workers come and go during a run."""
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            with self._explained():
                self._client.run_on_scheduler(_forget_orders)
                self._count, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return self._count

    def submit(self, order: bytes) -> Any:
        with self._explained():
            return self._client.submit(work, order, pure=False)

    def result(self, answer: Any) -> bytes:
        while True:
            with self._explained():
                try:
                    return bytes(answer.result(timeout=_SECONDS_BETWEEN_COUNTS))
                except TimeoutError:
                    pass
            if not self.count():
                self._progress("Waiting for the cluster to have workers")

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise ChildProcessError from None
        except (Exception, CancelledError) as error:
            raise WorkerError(
                f"The cluster at {self._address} failed ({type(error).__name__}: {error}). Check that its "
                "scheduler runs, and that it and the workers have this release of DoSeR. Then run this again."
            ) from error
