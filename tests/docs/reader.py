"""Somebody who follows a page of the manual from top to bottom, in a folder of their own."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from linker import Linker
from linker.enrichment.vocabulary import PREFIXES
from tests.docs.pages import ROOT, commands
from tests.servers import free_ports, running

RUN_ELSEWHERE = {
    "make ": "by .ci/run",
    "pip install ": "by .ci/run, as a wheel and from git",
    "dask ": "by tests/bulk/test_cluster.py",
}
_SERVICE = re.compile(r"(?:http://)?(?:localhost|127\.0\.0\.1):8000|https://example\.org/doser(?=/)")
_FILE_USES = {
    "json": ("example.jsonl", "doser link DIR example.jsonl"),
    "toml": ("example.toml", "doser build DIR --profile example.toml"),
    "csv": ("example.csv", "doser build DIR example.csv"),
    "text": ("example.txt", "doser build corpus-linker --corpus example.txt"),
    "xml": ("example.xml", "curl localhost:8000/rest/disambiguate --data-urlencode text@example.xml"),
}


class Reader:
    def __init__(self, stand_ins, servers):
        """`stand_ins` maps a pattern of an address to a function that returns one of the test's own."""
        self._stand_ins, self._servers = stand_ins, servers
        self._names, self._port = {}, None
        Path(".curlrc").write_text("fail-with-body\nsilent\nshow-error\n")
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        self._exported = {"PATH": path, "CURL_HOME": str(Path.cwd())}

    def follow(self, language, text):
        if language == "sh":
            for command in commands(text):
                self._type(command)
        elif language == "python":
            exec(self._localised(text), self._names)
        elif language == "sparql":
            assert Linker.open("DIR").results.query(text).rows(), text
        elif language == "turtle":
            prefixes = PREFIXES | {"": "http://shop.example/id/", "kb": "http://example.org/kb/"}
            header = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
            assert list(parse(header + text, RdfFormat.TURTLE))
        elif text.startswith("name,entity"):
            self._use(text, "example.csv", "doser build DIR --names example.csv")
        else:
            self._use(text, *_FILE_USES[language])

    def _use(self, text, name, command):
        Path(name).write_text(text)
        self._type(command)

    def _type(self, command):
        if command.startswith(tuple(RUN_ELSEWHERE)):
            return
        if command.startswith("doser serve"):
            self._serve(command)
        elif command.startswith("export "):
            variables = self._bash(f"{command}\nenv -0").split("\0")[:-1]
            self._exported = dict(variable.split("=", 1) for variable in variables)
        elif command.startswith("python benchmarks/"):
            # They need the real KBs, the peers and many minutes.
            offered = self._bash(f"python {shlex.quote(str(ROOT / command.split()[1]))} --help")
            assert [option for option in re.findall(r"--[\w-]+", command) if option not in offered] == []
        elif command.startswith("doser fetch umls"):
            assert "licence" in self._bash(f"! {command.partition('#')[0]} 2>&1")
        else:
            self._bash(self._localised(command))

    def _bash(self, command):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | self._exported,
            timeout=300,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def _serve(self, command):
        """Of an option that is given twice, the last holds."""
        (self._port,) = free_ports(1)
        words = [*shlex.split(command, comments=True), "--host", "127.0.0.1", "--port", str(self._port)]
        self._servers.enter_context(running(words, Path.cwd(), [self._port], os.environ | self._exported))
        self._type("curl localhost:8000/health")

    def _localised(self, text):
        if _SERVICE.search(text) and not self._port:
            self._serve("doser serve DIR")
        text = _SERVICE.sub(f"http://127.0.0.1:{self._port}", text)
        for pattern, stand_in in self._stand_ins.items():
            text = re.sub(pattern, stand_in, text)
        assert "localhost" not in text, f"this address has no stand-in: {text}"
        return text
