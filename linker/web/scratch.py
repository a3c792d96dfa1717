"""The temporary folder of a server that forks."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linker.web.settings import METRICS_VARIABLE


@contextmanager
def server_folder() -> Iterator[Path]:
    """Enter it before prometheus_client is imported, which then keeps all workers' figures there."""
    owner = os.getpid()
    folder = Path(tempfile.mkdtemp(prefix="doser-"))
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH)  # systemd-tmpfiles spares a locked folder, however old
        os.environ[METRICS_VARIABLE] = str(folder)
        yield folder
    finally:
        os.close(descriptor)
        if os.getpid() == owner:  # a worker that exits passes through here too
            shutil.rmtree(folder)
