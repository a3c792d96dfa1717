"""Further processes of ours: how many are worth it, how one starts, and how it ends with its parent."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import Any

_ONE_THREAD_EACH = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def cores() -> int:
    """A container sees all of its host's cores, and may have a quota of a few."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(seen, ceil(quota / period))
    return seen


def start_child(module: str, *arguments: str | Path, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module with Popen's `options`. Its standard input is a pipe, which closes however we end.

    It is not a fork, which Oxigraph's threads do not survive, nor multiprocessing, which reruns the
    user's script.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],  # -P keeps the current folder off its path
        stdin=subprocess.PIPE,
        env=os.environ | _ONE_THREAD_EACH | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,  # Ctrl-C is for the parent, which then ends its children
        **options,
    )


def end_with_parent() -> None:
    """For a child to call, once it has read all that its parent sends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
