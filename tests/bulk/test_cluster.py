"""On a real Dask scheduler with worker processes, all on this machine."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

DASK = Path(sys.executable).with_name("dask")


@pytest.fixture
def cluster(tmp_path):
    """Yield the address, the scheduler's process, and a function that starts a worker."""
    with ExitStack() as stack:

        def start(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen([DASK, *arguments, *local], stderr=subprocess.DEVNULL, cwd=tmp_path)
            stack.enter_context(process)
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        yield address, scheduler, lambda: start(*worker)


def test_a_killed_worker_loses_nothing_and_doubles_nothing(
    cluster, fed, sample_dir, alone, written, tmp_path
):
    address, _, start_worker = cluster
    victim = start_worker()
    run = fed(sample_dir, "--scheduler", address, "-o", output := tmp_path / "o.jsonl")
    run.feed_until(lambda: written(output))

    start_worker(), start_worker()
    run.kill_amid_a_batch(victim)
    run.feed(100)

    assert run.finish()[0] == 0
    assert output.read_bytes() == alone(run.sent)


def test_a_lost_scheduler_stops_the_run_with_a_message(cluster, fed, sample_dir, written, tmp_path):
    address, scheduler, start_worker = cluster
    start_worker()
    run = fed(sample_dir, "--scheduler", address, "-o", output := tmp_path / "o.jsonl")
    run.feed_until(lambda: written(output))

    scheduler.kill()
    run.feed(60)

    status, messages = run.finish()
    assert (status, f"Error: The cluster at {address} failed" in messages) == (1, True)
    assert not output.exists()


def test_an_address_without_a_scheduler_gets_a_message(doser, sample_dir):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
        done = doser("link", sample_dir, "Ulm", "--scheduler", address, env=impatient)

    assert (done.returncode, f"No Dask scheduler answers at {address}" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr
