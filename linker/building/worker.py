"""Making stages ahead, in a second process.

The build asks for those stages afterwards as for any other. So if the worker fails, the build makes
them itself, and any error is raised where it would have been.
"""

import json
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kb_store.progress import Progress
from linker.building.processes import cores, end_with_parent

Job = Callable[[Progress], object]

_REPORTS_PER_STEP = 50
"""So few fit into a pipe, which nobody reads until the build waits for the worker."""
# Not a fork, which Oxigraph's threads do not survive, nor multiprocessing, which reruns the user's script.
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from linker.building.worker import work; work()"
)


@contextmanager
def ahead(job: Job, progress: Progress, *, is_long: bool) -> Iterator[None]:
    """Run a picklable job beside the block, and wait for it at the end. A short one is left undone."""
    if not is_long or cores() < 2:
        yield
        return
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", "-c", _START]
    with subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as worker:
        assert worker.stdin and worker.stdout
        try:
            with suppress(BrokenPipeError):
                worker.stdin.write(pickle.dumps(sys.path) + pickle.dumps(job))
            yield
            for line in worker.stdout:
                progress(*json.loads(line))
        finally:
            worker.kill()
            worker.wait()


def work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the build decides
    job, told = pickle.load(sys.stdin.buffer), set[tuple[str, int]]()
    end_with_parent()

    def progress(step: str, done: int = 0, total: int | None = None, /) -> None:
        if (report := (step, done * _REPORTS_PER_STEP // total if total else 0)) not in told:
            told.add(report)
            print(json.dumps([step, done, total]), flush=True)

    job(progress)
