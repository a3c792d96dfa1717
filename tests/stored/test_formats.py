"""Linkers that earlier releases wrote.

format-1.tar.xz is from commit c1729e3: two sources, a corpus, a table of names, context vectors, and a
document stored in two versions. Its everyday words are wordfreq's (CC BY-SA 4.0).
"""

import json
import tarfile
from pathlib import Path

import pytest

from linker import Linker

ID = "http://shop.example/id/"
MENTIONED = "SELECT ?name { [] itsrdf:taIdentRef/rdfs:label ?name }"


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "linker"


def assert_whole(linker, doser):
    for method in ("auto", "prior", "doser"):
        names = ("Alder", "Erle", "white lady", "Quill Wood")
        links = [linker.link(name, [(0, len(name))], method=method, min_confidence=0)[0] for name in names]
        assert [link.entity for link in links] == [ID + name for name in ("alder", "alder", "birch", "wood")]
        assert [link.source for link in links] == ["trees.ttl"] * 3 + ["places.nt"]
    assert linker.link("Alder", [(0, 5)], sources="places.nt")[0].entity is None
    assert linker.results.query(MENTIONED).rows() == [{"name": "Birch"}]
    exported = doser("export", linker.directory, "--all-versions").stdout
    assert "An Alder fell." in exported and "A Birch fell." in exported


def test_format_1_opens_unchanged(old, doser):
    manifest = (old / "manifest.json").read_bytes()

    assert_whole(Linker.open(old), doser)
    assert (old / "manifest.json").read_bytes() == manifest


def test_a_build_takes_format_1_to_2_without_its_files(old, doser, turtle):
    linker = Linker.build(old, turtle(':cedar rdfs:label "Cedar" .'))

    assert_whole(linker, doser)
    assert linker.link("Cedar", [(0, 5)])[0].entity == ID + "cedar"
    assert linker.link("Alder", [(0, 5)])[0].twins == ("http://flora.example/alnus",)
    assert json.loads((old / "manifest.json").read_bytes())["format"] == 2
