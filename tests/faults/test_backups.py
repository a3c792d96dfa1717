import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from linker import Document, DoserError, Linker, backup, check, restore
from tests.faults.clients import Client, stored_in
from tests.faults.leftovers import names_in, unused_stages
from tests.faults.running import Site
from tests.faults.states import ID, export_of, links_of, queried, state_of


@pytest.fixture
def directory(stocked, tmp_path):
    return shutil.copytree(stocked, tmp_path / "linker")


@pytest.fixture
def saved(directory, tmp_path):
    backup(directory, tmp_path / "backups/monday")
    return tmp_path / "backups/monday"


def store(directory, name):
    linker = Linker.open(directory)
    return linker.results.add(linker.link(Document(f"Alder {name}", id=name), [(0, 5)]))[0].key


def at(step, act):
    """A progress that acts once, when that step is first told."""
    acts = [act]
    return lambda name, done=0, total=None: (name, done) == step and acts and acts.pop()()


def test_a_backup_outlives_its_linker_and_comes_back_whole_in_one_step(directory, tmp_path, run):
    before = state_of(directory)
    directory.chmod(0o700)
    assert "tables: 2" in run("backup", directory, tmp_path / "backup").stderr
    shutil.rmtree(directory)
    (empty := tmp_path / "empty").mkdir()

    for place in (directory, empty):
        assert run("restore", tmp_path / "backup", place).exit_code == 0
        assert state_of(place) == before
    assert names_in(tmp_path) == {"linker", "backup", "empty"}
    assert "view" not in names_in(tmp_path / "backup/results")
    assert {stat.S_IMODE(place.stat().st_mode) for place in (directory, tmp_path / "backup")} == {0o700}


def test_later_results_are_lost_only_on_request(directory, saved, turtle, run):
    store(directory, "later")
    Linker.build(directory, turtle(':yew rdfs:label "Yew" .', "more.ttl"))
    later = state_of(directory)

    assert "--keep-results" in run("restore", saved, directory).stderr
    assert (state_of(directory), Linker.open(directory).summary.entities) == (later, 4)

    assert run("restore", saved, directory, "--keep-results").exit_code == 0
    assert (export_of(directory), Linker.open(directory).summary.entities) == (later[1], 3)

    assert run("restore", saved, directory, "--replace-results").exit_code == 0
    assert state_of(directory) == state_of(saved)
    assert not unused_stages(directory)


def test_a_deletion_is_not_undone_unasked_but_an_earlier_state_is_brought_forward(directory, saved, tmp_path):
    key = store(directory, "later")
    backup(directory, tmp_path / "tuesday")
    Linker.open(directory).results.delete(key)

    with pytest.raises(DoserError, match="--replace-results"):
        restore(tmp_path / "tuesday", directory)
    assert restore(tmp_path / "tuesday", saved).stored == 3


def test_nothing_is_overwritten_and_swapped_arguments_do_no_harm(directory, saved, tmp_path, run):
    (own := tmp_path / "own/stages").mkdir(parents=True)
    (own / "notes.txt").write_text("mine")

    assert "replaces nothing" in run("backup", directory, saved).stderr
    assert "would be lost with it" in run("backup", directory, directory / "copy").stderr
    assert "is not a linker" in run("restore", saved, own.parent).stderr
    assert "There is no backup" in run("restore", tmp_path / "new", saved).stderr
    assert names_in(own) == {"notes.txt"}


@pytest.mark.parametrize("pattern", ["stages/store-*/store/*.sst", "results/journal.sqlite"])
def test_a_damaged_backup_changes_nothing(directory, saved, tmp_path, pattern):
    store(directory, "later")
    before, file = export_of(directory), next(saved.glob(pattern))
    file.write_bytes(bytes(file.stat().st_size))

    for place in (directory, tmp_path / "new"):
        with pytest.raises(DoserError, match="backup cannot be used"):
            restore(saved, place, results="replace")
    assert (export_of(directory), names_in(directory)) == (before, {"manifest.json", "stages", "results"})
    assert names_in(tmp_path) == {"linker", "backups"}


def test_a_restore_mends_a_linker_without_its_manifest_or_store(directory, saved):
    (directory / "manifest.json").unlink()
    next(directory.glob("stages/store-*/store/*.sst")).unlink()

    restore(saved, directory)

    assert (check(directory), state_of(directory)) == (2, state_of(saved))


def test_a_build_that_takes_effect_amid_a_backup_is_in_it_whole(directory, tmp_path, turtle):
    more = turtle(':yew rdfs:label "Yew" .', "more.ttl")

    backup(
        directory, tmp_path / "backup", at(("Copying the linker", 4), lambda: Linker.build(directory, more))
    )

    assert Linker.open(tmp_path / "backup").link("Yew", [(0, 3)])[0].entity == ID + "yew"
    assert (check(tmp_path / "backup"), unused_stages(tmp_path / "backup")) == (2, set())


def test_a_restore_and_a_build_do_not_run_at_once(directory, saved):
    with pytest.raises(DoserError, match="Another build"):
        restore(saved, directory, progress=at(("Restoring", 0), lambda: Linker.build(directory)))

    assert links_of(directory) == links_of(saved)


def test_what_enrichment_remembers_goes_back_with_the_results(directory, tmp_path):
    (ledger := directory / "results/enrichment/ledger.sqlite").parent.mkdir()
    with closing(sqlite3.connect(ledger)) as db:
        db.execute("CREATE TABLE marks (mark)")
    backup(directory, tmp_path / "backup")
    store(directory, "later")
    ledger.write_bytes(b"")

    restore(tmp_path / "backup", directory, results="replace")

    assert b"CREATE TABLE marks" in ledger.read_bytes()


def test_a_server_may_write_during_a_backup_and_stay_up_during_a_restore(sample_dir, tmp_path):
    with Site(tmp_path) as site, ThreadPoolExecutor(1) as thread:
        server, client, stop = site.serve(shutil.copytree(sample_dir, site.linker)), Client("a", 1), Event()
        server.call("POST", "/nif", data="Paris, Dallas, Berlin", headers={"Content-Type": "text/plain"})
        working = thread.submit(client.work, server, stop)
        try:
            for number in range(100):
                backup(site.linker, saved := tmp_path / f"backup-{number}")
                if len(stored := stored_in(Linker.open(saved).results)) > 4:
                    break
        finally:
            stop.set()
        working.result()
        client.audit(stored_in(Linker.open(site.linker).results))
        queried(site.linker)

        restore(saved, site.linker, results="replace")

        assert server.call("GET", "/api/documents").json()["total"] == len(stored) > 4
        assert queried(site.linker) == queried(saved)
