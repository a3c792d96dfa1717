"""Linkers that earlier releases wrote.

format-1.tar.xz is from commit c1729e3: two sources, a corpus, a table of names, context vectors, and a
document stored in two versions. format-2.tar.xz is the same, built again by commit 182a5b1 with a third
source, and with a table stored. format-3.tar.xz adds a correction of that table, and what a build learned
from it. Their everyday words are wordfreq's (CC BY-SA 4.0).
"""

import json
import tarfile
from pathlib import Path

import pytest

from linker import Linker

ID = "http://shop.example/id/"
MENTIONED = "SELECT ?name { ?m itsrdf:taIdentRef/rdfs:label ?name FILTER NOT EXISTS { ?m doser:row [] } }"


@pytest.fixture(params=[1, 2, 3])
def old(tmp_path, request):
    with tarfile.open(Path(__file__).with_name(f"format-{request.param}.tar.xz")) as archive:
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


def test_it_opens_unchanged(old, doser):
    manifest = (old / "manifest.json").read_bytes()

    assert_whole(Linker.open(old), doser)
    assert (old / "manifest.json").read_bytes() == manifest


def test_a_build_takes_it_to_this_format_without_its_files(old, doser, turtle):
    linker = Linker.build(old, turtle(':larch rdfs:label "Larch" .'))

    assert_whole(linker, doser)
    assert linker.link("Larch", [(0, 5)])[0].entity == ID + "larch"
    assert linker.link("Alder", [(0, 5)])[0].twins == ("http://flora.example/alnus",)
    assert json.loads((old / "manifest.json").read_bytes())["format"] == 3


def test_what_it_stored_can_be_reviewed_corrected_and_deleted(old):
    results = Linker.open(old).results
    *tables, text = (results.get(entry.key) for entry in results.entries())

    assert [[cell.text for cell in table.texts] for table in tables] in ([], [["Cedar", "Unknown shrub"]])
    assert {doubt.link.surface for doubt in results.review()} - {"Cedar"} == {"Birch"}
    results.correct(text.key, ID + "alder", span=(2, 7))
    assert results.query(MENTIONED).rows() == [{"name": "Alder"}]
    results.delete(text.key)
    assert results.count() == len(tables)
    assert not any(b"Alder fell" in file.read_bytes() for file in old.glob("results/journal*"))


@pytest.mark.parametrize("old", [3], indirect=True)
def test_its_correction_and_what_was_learned_from_it_are_there(old):
    linker = Linker.open(old)
    table = linker.results.get(next(linker.results.entries()).key)

    assert [(link.entity, link.corrected) for link in table.texts[1].links] == [(ID + "cedar", True)]
    assert linker.link_table([["tree"], ["Unknown shrub"]], 0).cells[0].link.entity == ID + "cedar"
    assert Linker.build(old).summary.corrections == 1
