"""A restore is killed at seeded moments: just before it touches a file or a database."""

import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from itertools import count

import pytest

from kb_store.scratch import PREFIX
from linker import Document, Linker, backup, check, restore
from tests.faults.leftovers import names_in, unused_stages
from tests.faults.states import export_of, links_of

LEDGER = "results/enrichment/ledger.sqlite"
KILLS = 6
_CHANGES = ("os.rename", "os.remove", "sqlite3.connect")
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__])


def restore_until(moment, saved, directory, passed):
    def count_down(event, arguments):
        paths = [str(each) for each in arguments if isinstance(each, str | os.PathLike)]
        if event in _CHANGES and any("/" in path and PREFIX not in path for path in paths):
            passed.value += 1
            if passed.value == moment:
                os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count_down)
    restore(saved, directory, results="replace")


def killed_restore(moment, saved, directory):
    """Return how many moments it reached. At moment 0 it is not killed."""
    passed = _PROCESSES.RawValue("i")
    process = _PROCESSES.Process(target=restore_until, args=(moment, saved, directory, passed))
    process.start()
    process.join()
    assert process.exitcode == (-signal.SIGKILL if moment else 0)
    return passed.value


def enrich(directory, mark):
    (directory / LEDGER).parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(directory / LEDGER)) as db:
        db.execute(f"CREATE TABLE {mark} (mark)")


def remembers(directory, mark):
    return (directory / LEDGER).exists() and mark.encode() in (directory / LEDGER).read_bytes()


@pytest.fixture
def saved(stocked, tmp_path):
    enrich(monday := shutil.copytree(stocked, tmp_path / "monday"), "monday")
    backup(monday, tmp_path / "backup")
    return tmp_path / "backup"


@pytest.mark.parametrize("place", ["new", "empty", "in use"])
def test_each_part_is_old_or_new_and_the_same_command_finishes(saved, tmp_path, place):
    (start := tmp_path / "start").mkdir()
    if place == "empty":
        (start / "linker").mkdir()
    if place == "in use":
        later = Linker.build(shutil.copytree(tmp_path / "monday", start / "linker"), remove="names.csv")
        later.results.add(later.link(Document("Alder", id="later"), [(0, 5)]))
        enrich(later.directory, "tuesday")
    sides = [side for side in (saved, start / "linker") if (side / "manifest.json").exists()]
    links, exports = list(map(links_of, sides)), list(map(export_of, sides))
    copies = (shutil.copytree(start, tmp_path / str(number)) / "linker" for number in count())
    moments = range(1, killed_restore(0, saved, next(copies)) + 1)

    for moment in random.Random(1).sample(moments, min(KILLS, len(moments))):
        killed_restore(moment, saved, directory := next(copies))
        if place == "in use" or (directory / "manifest.json").exists():
            assert links_of(directory) in links and export_of(directory) in exports
            assert export_of(directory) != exports[0] or not remembers(directory, "tuesday")

        restore(saved, directory, results="replace")
        assert (check(directory), links_of(directory), export_of(directory)) == (2, links[0], exports[0])
        assert remembers(directory, "monday") and not remembers(directory, "tuesday")
        assert names_in(directory) == {"manifest.json", "stages", "results"}
        assert (names_in(directory.parent), unused_stages(directory)) == ({"linker"}, set())
