import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from linker.web.batching import Batches


def run_together(jobs, work):
    """The jobs all arrive while an earlier one is being worked on."""
    batches, begun, seen = Batches(), threading.Event(), []

    def first(items):
        begun.set()
        while len(batches._waiting) < len(jobs):
            time.sleep(0.001)
        return items

    def noting(items):
        seen.append(sorted(items))
        return work(items)

    with ThreadPoolExecutor(len(jobs) + 1) as pool:
        pool.submit(batches.run, [], first)
        begun.wait()
        return [pool.submit(batches.run, items, noting) for items in jobs], seen


def test_waiting_jobs_share_a_batch_and_get_their_own_answers():
    jobs = [[1, 2], [3], [], [4]]

    futures, seen = run_together(jobs, lambda items: [-item for item in items])

    assert [future.result() for future in futures] == [[-1, -2], [-3], [], [-4]]
    assert seen == [[1, 2, 3, 4]]


def test_a_job_that_fails_fails_alone():
    (good, bad), _ = run_together([[1], [0]], lambda items: [1 / item for item in items])

    assert good.result() == [1]
    with pytest.raises(ZeroDivisionError):
        bad.result()
