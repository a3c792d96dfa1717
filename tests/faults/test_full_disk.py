"""A limit on file size stands in for a full disk.

With $DOSER_SMALL_DISK set to a folder on a file system of about 100 MB, that one is really filled instead.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from linker import Linker, backup, check
from tests.faults.killing import wait_for
from tests.faults.leftovers import names_in
from tests.faults.running import Site
from tests.faults.states import ID, export_of, links_of, queried

SMALL_DISK = os.environ.get("DOSER_SMALL_DISK")
pytestmark = pytest.mark.skipif(
    not hasattr(resource, "prlimit"), reason="only Linux limits a running process"
)


@pytest.fixture
def site(stocked, tmp_path):
    with tempfile.TemporaryDirectory(dir=SMALL_DISK or tmp_path) as folder, Site(Path(folder)) as site:
        shutil.copytree(stocked, site.linker)
        yield site


@contextmanager
def full(site, room=0):
    """Yield the limit that a new process must set."""
    if SMALL_DISK:
        with (filler := site.folder / "filler").open("wb", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(1 << 16))
            file.truncate(max(file.tell() - room, 0))
        yield resource.RLIM_INFINITY
        filler.unlink()
    else:
        set_limit(site, room)
        yield room
        set_limit(site, resource.RLIM_INFINITY)


def set_limit(site, size):
    for process in site.processes():
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def assert_refused(site, room, *arguments):
    with full(site, room) as limit:
        done = subprocess.run(
            [Path(sys.executable).with_name("doser"), *arguments],
            capture_output=True,
            text=True,
            env=os.environ | {"TMPDIR": str(site.temporary), "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert done.stderr.endswith("Make room, and try again.\n"), done.stderr


@pytest.mark.parametrize("room", [0, 20_000, 1_500_000])
def test_a_build_gives_back_its_unfinished_stage_and_works_once_there_is_room(site, stocked, turtle, room):
    more = turtle(':yew rdfs:label "Yew" .', "more.ttl")

    assert_refused(site, room, "build", site.linker, more)

    assert not list(site.linker.glob("stages/*.partial"))
    assert (check(site.linker), links_of(site.linker)) == (2, links_of(stocked))
    assert Linker.build(site.linker, more).link("Yew", [(0, 3)])[0].entity == ID + "yew"


def test_a_first_build_leaves_no_linker(site, stocked):
    assert_refused(site, 200_000, "build", site.folder / "first", stocked.with_name("kb.ttl"))

    assert not (site.folder / "first").exists()
    assert Linker.build(site.folder / "first", stocked.with_name("kb.ttl")).summary.entities == 3


def test_commands_that_store_query_export_and_copy_say_so_and_lose_nothing(site, tmp_path):
    before, linker = export_of(site.linker), site.linker
    backup(linker, tmp_path / "backup")
    (export := site.folder / "export.ttl").write_text("the last export")
    (tmp_path / "long.txt").write_text("".join(f"Alder {number}, Birch. " for number in range(2000)))

    assert_refused(site, 40_000, "link", linker, tmp_path / "long.txt", "--store")
    assert_refused(site, 0, "delete", linker, "urn:doser:document:one#")
    assert_refused(site, 40_000, "query", linker, "ASK {}")
    assert_refused(site, 0, "export", linker, "-o", export)
    assert_refused(site, 100_000, "backup", linker, site.folder / "backup")
    assert_refused(site, 100_000, "restore", tmp_path / "backup", site.folder / "restored")

    assert (export_of(linker), export.read_text(), len(queried(linker))) == (before, "the last export", 2)
    assert (names_in(site.folder), names_in(site.temporary)) == ({"linker", "tmp", "export.ttl"}, set())


def test_a_server_answers_507_goes_on_linking_and_recovers_by_itself(site):
    server, before = site.serve(site.linker, "--workers", 1), export_of(site.linker)
    place = {"key": "urn:doser:document:one#", "start": 2, "end": 7}
    text = {"data": "An Alder.", "headers": {"Content-Type": "text/plain"}}
    calls = [
        ("POST", "/nif", text),
        ("POST", "/api/link", {"json": {"text": "A Birch.", "store": True}}),
        ("PUT", "/api/correction", {"json": place | {"entity": ID + "alder"}}),
        ("GET", "/sparql", {"params": {"query": "ASK {}"}}),
        ("GET", "/api/export", {}),
        ("DELETE", "/api/document", {"params": {"key": "urn:doser:document:two#"}}),
        ("POST", "/api/training", {}),
    ]
    assert server.call("GET", "/health").ok
    workers = server.workers()

    with full(site):
        for method, path, options in calls:
            reply = server.call(method, path, **options)
            assert (path, reply.status_code, "Make room" in reply.text) == (path, 507, True), reply.text
        assert ID + "alder" in server.call("POST", "/nif?store=false", **text).text
        assert server.call("GET", "/metrics").ok

    assert (export_of(site.linker), server.workers()) == (before, workers)
    assert all(server.call(method, path, **options).ok for method, path, options in calls)
    assert wait_for(lambda: server.call("GET", "/api/training").json()["up_to_date"])
    assert not [line for line in server.log if "Traceback" in line]
