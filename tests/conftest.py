import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from linker import Linker

pytest_plugins = ["tests.servers"]

ROOT = Path(__file__).parent.parent
PREFIXES = """
@prefix : <http://shop.example/id/> . @prefix ex: <http://shop.example/schema/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A shell's background job ignores SIGINT, and so would the processes that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def sample_dir(tmp_path_factory):
    """The built-in sample, built. Copy it before writing to it."""
    directory = tmp_path_factory.mktemp("sample") / "linker"
    Linker.build(directory, ROOT / "ontologies/sample/kb.ttl", methods="doser")
    return directory


@pytest.fixture(scope="session")
def sample(sample_dir):
    return Linker.open(sample_dir)


@pytest.fixture(scope="session")
def doser():
    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("doser"), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run


@pytest.fixture
def turtle(tmp_path):
    """Write Turtle, with `:` for entities and `ex:` for their schema, to a file."""

    def write(triples, name="kb.ttl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(PREFIXES + triples, encoding="utf-8")
        return path

    return write


@pytest.fixture
def build(tmp_path, turtle):
    return lambda triples, **options: Linker.build(tmp_path / "linker", turtle(triples), **options)


@pytest.fixture
def corpus(tmp_path):
    """Write (text, {surface: entity or None}) pairs as JSON Lines with gold."""

    def mention(text, surface, entity):
        start = text.index(surface)
        entities = [f"http://shop.example/id/{entity}"] if entity else []
        return {"start": start, "end": start + len(surface), "entities": entities}

    def write(documents, name="corpus.jsonl"):
        rows = [
            {"text": text, "mentions": [mention(text, *pair) for pair in gold.items()]}
            for text, gold in documents
        ]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the real KBs in ../shared/data are not here")
    return folder


@pytest.fixture(scope="session")
def prefixes():
    return PREFIXES
