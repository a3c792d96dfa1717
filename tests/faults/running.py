"""Really started commands and servers, all under one folder and with a TMPDIR of their own."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil
import requests

SAMPLE = Path(__file__).parents[2] / "ontologies/sample/kb.ttl"
KB = "http://example.org/kb/"
# `doser`, but a build has its second process however small the KB and the machine are.
_DOSER = """import sys
if "build" in sys.argv:
    from linker.building import walking, worker
    walking._EDGES_WORTH_A_WORKER, worker.cores = 0, lambda: 2
from linker.cli.main import main
main()"""


class Site:
    """Leaving the block kills whatever was started here."""

    def __init__(self, folder):
        self.folder, self.linker, self.temporary = folder, folder / "linker", folder / "tmp"
        self.temporary.mkdir(parents=True)
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self._started:
            process.wait()
            process.stderr.close()

    def start(self, *arguments):
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _DOSER, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"DOSER_TOKEN": "", "TMPDIR": str(self.temporary)},
            process_group=0,
        )
        self._started.append(process)
        return process

    def serve(self, *arguments, port=0):
        return Server(self.start("serve", *arguments, "--port", port))

    def processes(self):
        """All that were started here and their descendants, even orphans: each inherits TMPDIR."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TMPDIR") == str(self.temporary):
                    found.append(process)
        return found

    def orphans(self):
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                if os.getpid() not in (parent.pid for parent in process.parents()):
                    found.append(process.cmdline()[-2:])
        return found


class Server:
    def __init__(self, process):
        self.process, self.log = process, []
        greeting = process.stderr.readline()
        address = re.search(r"http://127\.0\.0\.1:(\d+)", greeting)
        assert address, greeting
        self.url, self.port = address[0], int(address[1])
        Thread(target=self.log.extend, args=[process.stderr], daemon=True).start()

    def call(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.url + path, timeout=120, **options)

    def descendants(self, module=""):
        return descendants(self.process.pid, module)

    def workers(self):
        return psutil.Process(self.process.pid).children()


def descendants(pid, module):
    found = []
    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                if not module or module in process.cmdline():
                    found.append(process)
    return found
