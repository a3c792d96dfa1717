import os
import shutil
import signal
import sqlite3
import time
from contextlib import closing, suppress

import psutil
import pytest

from linker import Linker


def workers_of(run):
    return psutil.Process(run.process.pid).children()


def has_checkpoint(output):
    state = output.with_name(f".{output.name}.unfinished") / "state.sqlite"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{state}?mode=ro", uri=True)) as db:
        return db.execute("SELECT 1 FROM checkpoint").fetchall()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_a_killed_worker_loses_nothing_and_doubles_nothing(fed, sample_dir, alone, written, tmp_path):
    run = fed(sample_dir, "--workers", "2", "-o", output := tmp_path / "o.jsonl")
    run.feed_until(lambda: written(output))

    run.kill_amid_a_batch(workers_of(run)[0])
    run.feed(100)

    assert run.finish()[0] == 0
    assert output.read_bytes() == alone(run.sent)


@pytest.mark.parametrize("cause", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_resumes(fed, doser, sample_dir, alone, lines, tmp_path, cause):
    run = fed(sample_dir, "--workers", "2", "-o", output := tmp_path / "o.ttl")
    run.feed_until(lambda: has_checkpoint(output))
    workers = workers_of(run)

    os.kill(run.process.pid, cause)
    run.process.wait(30)
    deadline = time.monotonic() + 30
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)

    assert len(workers) == 2
    assert not any(map(is_alive, workers))
    assert "Traceback" not in run.finish()[1]
    data = run.sent + lines(50, start=5000)
    again = doser("link", sample_dir, "-", "--input-format", "jsonl", "-o", output, input=data.decode())
    assert (again.returncode, again.stderr.startswith("Resuming after")) == (0, True)
    assert output.read_bytes() == alone(data, "turtle")


def test_workers_that_keep_dying_stop_the_run(fed, sample_dir, tmp_path):
    run = fed(sample_dir, "--workers", "2", "-o", tmp_path / "o.jsonl")
    run.feed(135)

    deadline = time.monotonic() + 60
    run.process.stdin.close()
    while run.process.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.NoSuchProcess):
            for worker in workers_of(run):
                worker.kill()
        time.sleep(0.02)

    assert run.process.returncode == 1
    assert b"workers died on the documents from standard input, line 1 to" in run.process.stderr.read()


def test_a_rebuild_changes_nothing_for_workers_that_have_begun(
    fed, sample_dir, alone, written, turtle, tmp_path
):
    directory = shutil.copytree(sample_dir, tmp_path / "linker")
    run = fed(directory, "--workers", "2", "-o", output := tmp_path / "o.jsonl")
    run.feed_until(lambda: written(output) > 3_000_000)

    Linker.build(directory, turtle(':a rdfs:label "Mercury rose" .'))
    run.feed(100)

    assert run.finish()[0] == 0
    assert output.read_bytes() == alone(run.sent)


def test_a_worker_that_begins_after_a_rebuild_stops_the_run(fed, sample_dir, turtle, tmp_path):
    directory = shutil.copytree(sample_dir, tmp_path / "linker")
    run = fed(directory, "--workers", "2", "-o", tmp_path / "o.jsonl")
    run.feed(30)

    Linker.build(directory, turtle(':a rdfs:label "Mercury rose" .'))
    run.feed(150)

    status, messages = run.finish()
    assert (status, "the linker was rebuilt" in messages) == (1, True)
    assert not (tmp_path / "o.jsonl").exists()


def test_a_sentence_imports_no_pool(doser, sample_dir):
    done = doser(
        "link", sample_dir, "Ulm", "--workers", "8", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )

    assert "linker.bulk.workers" in done.stderr
    assert "linker.bulk.processes" not in done.stderr
