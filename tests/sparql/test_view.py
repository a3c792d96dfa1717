"""The view under deletions, damage, a full disk and SIGKILL."""

import os
import random
import resource
import secrets
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from kb_store.view_loading import holds_any
from kb_store.view_snapshots import Snapshot
from sparql.errors import DamagedStoreError, NotFoundError, StorageError
from sparql.room import NoRoomError
from tests.sparql.viewing import Results

KB = {"x": '<a:s> <a:p> "the text of a source" .', "y": "<a:s> <a:p> <a:o> ."}


@pytest.fixture
def results(tmp_path):
    return Results(tmp_path, KB)


def documents(numbers):
    return {f"d{n}": f'<a:d{n}> <a:p> "the text of document {n}" .\n' for n in numbers}


def leftovers(results):
    sealed = {snapshot.folder for snapshot in Snapshot.all_in(results.folder)}
    return [*set(results.folder.iterdir()) - sealed, *results.folder.glob("*/scratch*")]


def holders(results, secret):
    """Any part will do: compression may break up the whole."""
    parts = [secret[n : n + 12].encode() for n in range(0, 24, 4)]
    files = (file for file in results.folder.rglob("*") if file.is_file())
    return [file for file in files if any(map(file.read_bytes().__contains__, parts))]


@pytest.mark.parametrize("one_by_one", [0, 20], ids=["stored at once", "queried in between"])
def test_a_deletion_redoes_little_more_than_what_was_stored_after_the_document(results, one_by_one):
    secret = secrets.token_hex(16)
    results.put(documents(range(1000)))
    if one_by_one:
        results.catch_up()
    results.put({"secret": f'<a:secret> <a:p> "{secret}" .\n'})
    for number in range(one_by_one):
        results.catch_up()
        results.put(documents([1000 + number]))
    results.catch_up()
    assert holders(results, secret)

    results.store.erase(["secret"])

    assert not holders(results, secret)
    assert results.catch_up() < 100
    assert results.count() == len(KB) + 1000 + one_by_one


def test_a_table_leaves_no_part_behind_though_its_first_part_changed_last(results):
    secret = secrets.token_hex(16)
    results.put({"t": "<a:t> <a:p> <a:1> .\n", "t#part=2": f'<a:t> <a:p> "{secret}" .\n'})
    results.put(documents(range(300)) | {"t": "<a:t> <a:p> <a:2> .\n"})
    results.catch_up()

    results.store.erase(["t"])

    assert not holders(results, secret)
    assert results.count() == len(KB) + 300


def test_a_query_that_waited_needs_no_later_write_and_misses_no_earlier_one(results):
    results.put(documents([0]))
    arrival = results.store.journal.position()
    results.put(documents(range(1, 300)) | {"d0": "<a:d0> <a:p> <a:changed> .\n"})
    results.catch_up()
    results.store.erase(["d299"])

    with results.view.snapshot(arrival) as folder:
        assert holds_any(folder, ["d0"])
    results.put(documents([300]))
    with results.view.snapshot(arrival) as again:
        assert again == folder


def test_a_deletion_that_is_refused_costs_the_view_nothing(results):
    results.put(documents([1]))
    results.catch_up()

    with pytest.raises(NotFoundError):
        results.store.erase(["d1", "unknown"])
    assert results.catch_up() == 0


def test_a_deletion_waits_for_the_query_that_reads_the_document_and_holds_up_no_other(results):
    results.put(documents([1, 2]))
    with ThreadPoolExecutor(1) as pool:
        with results.view.snapshot() as held:
            deleting = pool.submit(results.store.erase, ["d1"])
            while results.store.journal.entry("d1"):
                time.sleep(0.01)
            assert results.count() == len(KB) + 1
            assert held.exists() and not deleting.done()
        deleting.result()

    assert not held.exists()


def test_the_view_follows_a_deletion_that_it_was_not_told_of(results):
    results.put({"secret": f'<a:secret> <a:p> "{(secret := secrets.token_hex(16))}" .\n'})
    results.catch_up()
    results.store.journal.erase(["secret"])

    assert results.count() == len(KB)
    assert not holders(results, secret)


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])


def garbled(file):
    content = bytearray(file.read_bytes())
    for at in range(10, len(content) // 2, 50):
        content[at] ^= 0xFF
    file.write_bytes(content)


@pytest.mark.parametrize("harm", [cut, garbled])
@pytest.mark.parametrize("pattern", ["MANIFEST-*", "*.sst", "merger.json", "snapshot.json"])
def test_no_damage_to_the_view_shows_in_an_answer(tmp_path, pattern, harm):
    results = Results(tmp_path, KB | {"again": KB["y"]})
    results.put(documents(range(50)))
    results.catch_up()
    kb_files = {file.stat().st_ino for file in results.kb.iterdir()}
    for file in results.folder.glob(f"*/{pattern}"):
        if file.stat().st_ino not in kb_files:
            harm(file)

    assert results.count() == len(KB) + 50
    assert not leftovers(results)


def test_damage_to_any_one_table_file_is_not_taken_for_a_failed_filter(results):
    query = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o FILTER CONTAINS(?o, 'document') }"
    results.put(documents(range(500)))
    for number in range(7):
        with results.view.snapshot(remake=True) as folder:
            own = sorted(file for file in folder.glob("*.sst") if file.stat().st_nlink == 1)
        garbled(own[number])

        assert results.query(query) == [{"n": 500}]


def test_damage_that_only_the_query_meets_remakes_the_view(results):
    results.put(documents(range(50)))
    with results.view.snapshot() as folder:
        for file in [file for file in folder.glob("*.sst") if file.stat().st_nlink == 1]:
            before = file.stat()
            garbled(file)
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert results.catch_up() == 0

    assert len(results.query("SELECT * { ?s ?p ?o }")) == len(KB) + 50


def test_a_damaged_kb_is_named_with_the_mend(results):
    for file in results.kb.glob("*.sst"):
        garbled(file)

    with pytest.raises(DamagedStoreError, match="doser check"):
        results.count()
    assert not leftovers(results)


def test_a_view_that_cannot_be_made_says_what_to_do(results):
    results.put(documents([1]))
    results.folder.write_text("in the way")

    with pytest.raises(StorageError, match="delete"):
        results.count()


@contextmanager
def files_no_larger_than(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("bulk_from", [0, 1 << 30], ids=["in bulk", "one by one"])
def test_a_full_disk_leaves_no_draft_and_keeps_the_view_so_far(results, monkeypatch, bulk_from):
    monkeypatch.setattr("kb_store.view_loading.BULK_FROM_BYTES", bulk_from)
    results.put(documents(range(5)))
    results.catch_up()
    results.put({"long": "".join(f'<a:long> <a:p> "{secrets.token_hex(50)}" .\n' for _ in range(5000))})

    with files_no_larger_than(200_000), pytest.raises(NoRoomError):
        results.catch_up()

    assert not leftovers(results)
    assert results.catch_up() == 1


def test_a_fault_in_the_midst_of_a_bulk_load_comes_out_as_itself(results, monkeypatch):
    def remove_if_closed(folder, remove=shutil.rmtree, **options):
        """An open store would go on writing files there."""
        assert not [file for file in psutil.Process().open_files() if file.path == f"{folder}/LOCK"]
        remove(folder, **options)

    monkeypatch.setattr("shutil.rmtree", remove_if_closed)
    monkeypatch.setattr("kb_store.view_loading.BULK_FROM_BYTES", 0)
    results.put(documents(range(5)))

    def interrupt(step, done=0, total=None):
        if "stored" in step and done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        results.query("ASK {}", progress=interrupt)
    assert not leftovers(results)
    assert results.count() == len(KB) + 5


BUSY = """
import itertools, os, pathlib, sys
from tests.sparql.viewing import Results
results = Results(pathlib.Path(sys.argv[1]))
print(flush=True)
for n in itertools.count():
    key = f"{os.getpid()}-{n}"
    results.put({key: f"<a:{key}> <a:p> <a:o> .\\n<a:s> <a:p> <a:o> .\\n"})
    results.catch_up()
    if n % 3 == 1:
        results.store.erase([key])
    if n % 3 == 2:
        results.query("SELECT * FROM <urn:doser:source:y> FROM <urn:doser:document:%s> {?s ?p ?o}" % key)
"""


def test_sigkill_at_any_moment_leaves_a_view_that_heals(results, tmp_path):
    chance = random.Random(1)
    for _ in range(6):
        command = [sys.executable, "-c", BUSY, tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as busy:
            busy.stdout.readline()
            time.sleep(chance.uniform(0, 1))
            assert busy.poll() is None
            busy.kill()

        assert results.count() == len(KB) + results.store.journal.count()
    results.catch_up()
    assert not leftovers(results)
