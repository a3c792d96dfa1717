import re
from dataclasses import dataclass

import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, Store

from kb_store.loading import SkippedLines, load_source
from kb_store.progress import silent
from kb_store.sources import source_files


@dataclass
class Loaded:
    store: Store
    skipped: list[SkippedLines]

    @property
    def triples(self):
        """Each IRI cut to its last word, and each literal to its text and language."""
        return {tuple(map(short, quad.triple)) for quad in self.store}

    @property
    def subjects(self):
        return {quad.subject.value for quad in self.store}

    @property
    def bad_places(self):
        return [example.partition(": ")[0] for lines in self.skipped for example in lines.examples]

    def pairs(self, predicate):
        return {(subject, value) for subject, name, value in self.triples if name == predicate}


def short(term):
    if isinstance(term, Literal):
        return f"{term.value}@{term.language}" if term.language else term.value
    return "_" if isinstance(term, BlankNode) else re.split("[/#:]", term.value.rstrip("/"))[-1]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def scratch(tmp_path):
    folder = tmp_path / "scratch"
    folder.mkdir()
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def load(scratch):
    def load(path, strict=False, progress=silent, **options):
        store = Store()
        options |= {"strict": strict, "scratch": scratch, "progress": progress}
        skipped = [
            load_source(store, file, NamedNode(f"urn:graph:{number}"), **options)
            for number, file in enumerate(source_files(path))
        ]
        return Loaded(store, skipped)

    return load
