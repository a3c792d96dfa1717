"""Making stages ahead, in a second process.

The build asks for those stages afterwards as for any other. So if the worker fails, the build makes
them itself, and any error is raised where it would have been.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kb_store.progress import Progress
from sparql.children import cores, end_with_parent, start_child

Job = Callable[[Progress], object]

_REPORTS_PER_STEP = 50
"""So few fit into a pipe, which nobody reads until the build waits for the worker."""


@contextmanager
def ahead(job: Job, progress: Progress, *, is_long: bool) -> Iterator[None]:
    """Run a picklable job beside the block, and wait for it at the end. A short one is left undone."""
    if not is_long or cores() < 2:
        yield
        return
    with start_child(__name__, bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as worker:
        assert worker.stdin and worker.stdout
        try:
            with suppress(BrokenPipeError):
                worker.stdin.write(pickle.dumps(job))
            yield
            for line in worker.stdout:
                progress(*json.loads(line))
        finally:
            worker.kill()
            worker.wait()


def _work() -> None:
    job, told = pickle.load(sys.stdin.buffer), set[tuple[str, int]]()
    end_with_parent()

    def progress(step: str, done: int = 0, total: int | None = None, /) -> None:
        if (report := (step, done * _REPORTS_PER_STEP // total if total else 0)) not in told:
            told.add(report)
            print(json.dumps([step, done, total]), flush=True)

    job(progress)


if __name__ == "__main__":
    _work()
