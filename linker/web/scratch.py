"""The files in which a server's processes share their figures."""

import os
from itertools import count
from pathlib import Path
from typing import Any

from linker.web.settings import METRICS_VARIABLE

_GAUGES = "gauge_livesum"
_SIZES = {"counter": 1 << 18, "histogram": 1 << 18, _GAUGES: 1 << 12}


class FigureFiles:
    """Make it before any metric. The files go by a worker's seat, which its successor takes, not by its id.

    So deaths add no files, and all can be written out at the start. prometheus_client would map sparse
    ones, and on a full disk the system kills a process that first touches a page of those.
    """

    def __init__(self, folder: Path, workers: int) -> None:
        self._folder, self._seat = folder, 0
        for seat in range(workers + 1):
            for kind, size in _SIZES.items():
                self._path(kind, seat).write_bytes(bytes(size))
        os.environ[METRICS_VARIABLE] = str(folder)
        from prometheus_client import values

        values.ValueClass = values.MultiProcessValue(lambda: self._seat)  # type: ignore[no-untyped-call]

    def assign_seat(self, arbiter: Any, worker: Any) -> None:
        taken = {other.seat for other in arbiter.WORKERS.values()}
        worker.seat = next(seat for seat in count(1) if seat not in taken)

    def take_seat(self, _arbiter: Any, worker: Any) -> None:
        self._seat = worker.seat

    def vacate_seat(self, worker: Any) -> None:
        """Its counts go on, but its requests are no longer in progress."""
        descriptor = os.open(self._path(_GAUGES, worker.seat), os.O_WRONLY | os.O_CREAT)
        with os.fdopen(descriptor, "wb") as file:
            file.write(bytes(_SIZES[_GAUGES]))

    def _path(self, kind: str, seat: int) -> Path:
        return self._folder / f"{kind}_{seat}.db"
