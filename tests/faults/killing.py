"""SIGKILL at seeded moments, under writes, corrections, deletions, queries and rebuilds.

tests/faults/test_kills.py runs a few, and benchmarks/kills.py many. The seed fixes the victims, the requests
and the delays; the system's scheduling still varies.
"""

import os
import random
import shutil
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from threading import Event

import psutil
import requests

from linker import Linker, check
from tests.faults.clients import Client, stored_in
from tests.faults.leftovers import assert_bounded, assert_none
from tests.faults.running import KB, SAMPLE, descendants

VICTIMS = (
    "server",
    "worker",
    "build",
    "build's child",
    "retraining",
    "whole server",
    "first build",
    "backup",
)
_STEPS_OF_A_BUILD = 12
_ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
_PATIENCE = 15
"""In seconds. It is less than a query may take, so one that outlives its worker is found."""


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return found


def killed(process):
    """Return whether it was still there to be killed."""
    with suppress(psutil.NoSuchProcess):
        if process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            return True
    return False


class Trial:
    def __init__(self, site, seed):
        self._site, self._random = site, random.Random(seed)
        self.clients = [Client(name, seed) for name in "ab"]
        self.kills = Counter()
        self._shops, self._edition, self._editions = site.folder / "shops.nt", 0, {0}
        Linker.build(site.linker, [SAMPLE, self._write_shops()])
        self._server = site.serve(site.linker)

    def kill(self, victim):
        """Go on until one was hit: a build may have ended before its moment."""
        act = getattr(self, "_kill_" + victim.replace("'", "").replace(" ", "_"))
        for _ in range(20):
            with self._load():
                is_hit = act()
            self._audit()
            if is_hit:
                self.kills[victim] += 1
                return
        raise AssertionError(f"The {victim} was never there to be killed.")

    def recover(self):
        """One use of each kind must clear all that the kills have left."""
        site = self._site
        for arguments in (
            ("build", site.linker),
            ("build", site.folder / "first", self._shops),
            ("backup", site.linker, site.folder / "backup"),
        ):
            self._succeed(site.start(*arguments))
        self._audit()
        self._server.process.terminate()
        assert self._server.process.wait(60) == 0
        assert not site.processes()
        assert_none(site)

    def _kill_server(self, send=os.kill):
        with self._rebuild_or_not():
            self._pause(1.5)
            send(self._server.process.pid, signal.SIGKILL)
            self._server.process.wait()
        return True

    def _kill_whole_server(self):
        return self._kill_server(os.killpg)

    def _kill_worker(self):
        """It is the one that runs a long query."""
        with self._rebuild_or_not(), ThreadPoolExecutor(1) as thread:
            asked = thread.submit(self._server.call, "GET", "/sparql", params={"query": _ENDLESS})
            self._pause(1.5)
            busy = wait_for(self._long_query)
            assert busy, "no query is running"
            is_hit = killed(busy.parent())
            with suppress(requests.ConnectionError):
                asked.result()
        return is_hit

    def _long_query(self):
        """The others need a small part of this time."""
        for query in self._server.descendants("sparql.child"):
            with suppress(psutil.Error):
                if query.cpu_times().user > 0.5:
                    return query
        return None

    def _kill_build(self):
        return self._kill_command(self._start_build(), _STEPS_OF_A_BUILD)

    def _kill_first_build(self):
        first = self._site.folder / "first"
        is_hit = self._kill_command(self._site.start("build", first, self._next_shops()), _STEPS_OF_A_BUILD)
        if first.exists():
            check(first)
            shutil.rmtree(first)
        return is_hit

    def _kill_backup(self):
        target = self._site.folder / "backup"
        earlier = set(target.parent.iterdir())
        process = self._site.start("backup", self._site.linker, target)
        wait_for(lambda: set(target.parent.iterdir()) - earlier or process.poll() is not None)
        is_hit = self._kill_command(process, 0)
        if target.exists():
            check(target)
            shutil.rmtree(target)
        return is_hit

    def _kill_builds_child(self):
        """The build then does that work itself."""
        build = self._start_build()
        wait_for(lambda: descendants(build.pid, "linker.building.worker") or build.poll() is not None)
        self._pause(1)
        is_hit = any(map(killed, descendants(build.pid, "linker.building.worker")))
        self._succeed(build)
        self._editions = {self._edition}
        return is_hit

    def _kill_retraining(self):
        assert self._server.call("POST", "/api/training").ok
        step = self._random.choice(("Checking", "Indexing names", "Indexing further", "Adapting"))

        def has_come_so_far():
            state = self._server.call("GET", "/api/training").json()
            assert not state["error"], state
            return not state["running"] or (state["step"] or "").startswith(
                (step, "Adapting", "Learning from the c")
            )

        wait_for(has_come_so_far)
        self._pause(0.1)
        is_hit = any(map(killed, self._server.descendants("linker.web.trainer")))
        assert wait_for(lambda: not self._server.call("GET", "/api/training").json()["running"])
        return is_hit

    def _kill_command(self, process, steps):
        told = list(islice(process.stderr, self._random.randint(min(steps, 1), steps)))
        self._pause(0.3)
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL), told + process.stderr.readlines()
        return process.returncode != 0

    @contextmanager
    def _rebuild_or_not(self):
        build = self._start_build() if self._random.random() < 0.5 else None
        if build:
            list(islice(build.stderr, self._random.randint(1, _STEPS_OF_A_BUILD)))
        yield
        if build:
            self._succeed(build)
            self._editions = {self._edition}

    def _start_build(self):
        shops = self._next_shops()
        self._editions.add(self._edition)
        return self._site.start("build", self._site.linker, shops)

    def _next_shops(self):
        self._edition += 1
        return self._write_shops()

    def _write_shops(self):
        shop = f"<{KB}shop{self._edition}>"
        label = "<http://www.w3.org/2000/01/rdf-schema#label>"
        self._shops.write_text(f'{shop} {label} "Brindle Ltd" .\n{shop} <{KB}in> <{KB}Waco> .\n')
        return self._shops

    def _succeed(self, process):
        told = process.stderr.read()
        assert process.wait() == 0, told

    def _pause(self, most):
        time.sleep(self._random.uniform(0, most))

    @contextmanager
    def _load(self):
        stop = Event()
        with ThreadPoolExecutor(len(self.clients)) as threads:
            working = [threads.submit(client.work, self._server, stop) for client in self.clients]
            try:
                yield
            finally:
                stop.set()
        for each in working:
            each.result()

    def _audit(self):
        site = self._site
        assert wait_for(lambda: not site.orphans(), _PATIENCE), f"orphans: {site.orphans()}"
        assert not (faults := [line for line in self._server.log if "Traceback" in line]), faults
        if self._server.process.poll() is not None:
            self._server = site.serve(site.linker, port=self._server.port)
        check(site.linker)
        linker = Linker.open(site.linker)
        shop = linker.link("Brindle Ltd", [(0, 11)])[0].entity
        assert shop in {f"{KB}shop{edition}" for edition in self._editions}, f"{shop} is of no whole build"
        self._editions = {int(shop.removeprefix(f"{KB}shop"))}
        stored = stored_in(linker.results)
        for client in self.clients:
            client.audit(stored)
        self._compare_queries(stored)
        assert_bounded(site)

    def _compare_queries(self, stored):
        query = """SELECT ?text ?entity { ?context nif:isString ?text OPTIONAL {
            [] nif:referenceContext ?context ; itsrdf:taIdentRef ?entity ;
               itsrdf:taAnnotatorsRef <urn:doser:annotator:user> } }"""
        reply = self._server.call("GET", "/sparql", params={"query": query})
        assert reply.ok, reply.text
        rows = reply.json()["results"]["bindings"]
        seen = Counter((row["text"]["value"], row.get("entity", {}).get("value")) for row in rows)
        assert seen == Counter(stored.values()), "queries do not see what is stored"
