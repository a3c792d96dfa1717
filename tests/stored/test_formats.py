"""Linkers that earlier releases wrote.

format-1.tar.xz is from commit c1729e3: two sources, a corpus, a table of names, context vectors, and a
document stored in two versions. format-2.tar.xz is the same, built again by commit 182a5b1 with a third
source, and with a table stored. format-3.tar.xz adds a correction of that table, and what a build learned
from it. format-4.tar.xz, in the format of commit ac2742d, adds checksums and a stage of anchor names. Their
everyday words are wordfreq's (CC BY-SA 4.0).
"""

import json
import tarfile
from pathlib import Path

import pytest

from linker import Linker, backup, check, restore

ID = "http://shop.example/id/"
MENTIONED = "SELECT ?name { ?m itsrdf:taIdentRef/rdfs:label ?name FILTER NOT EXISTS { ?m doser:row [] } }"
CORRECTED = """SELECT ?name ?label {
    [] nif:anchorOf ?name ; itsrdf:taIdentRef/rdfs:label ?label ;
       itsrdf:taAnnotatorsRef <urn:doser:annotator:user> }"""


@pytest.fixture(params=[1, 2, 3, 4])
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

    assert check(old) == Linker.open(old).results.count() > 0
    assert_whole(Linker.open(old), doser)
    assert (old / "manifest.json").read_bytes() == manifest


def test_a_build_takes_it_to_this_format_without_its_files(old, doser, turtle):
    linker = Linker.build(old, turtle(':larch rdfs:label "Larch" .'))

    assert_whole(linker, doser)
    assert linker.link("Larch", [(0, 5)])[0].entity == ID + "larch"
    assert linker.link("Alder", [(0, 5)])[0].twins == ("http://flora.example/alnus",)
    assert json.loads((old / "manifest.json").read_bytes())["format"] == 4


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


def test_it_is_backed_up_and_restored_whole(old, doser, tmp_path):
    backup(old, tmp_path / "backup")
    restore(tmp_path / "backup", tmp_path / "restored")

    assert_whole(Linker.open(tmp_path / "restored"), doser)


@pytest.mark.parametrize("old", [3, 4], indirect=True)
def test_its_correction_and_what_was_learned_from_it_are_there_and_outlive_a_rebuild(old, doser, turtle):
    def assert_corrected(linker):
        table = linker.results.get(next(linker.results.entries()).key)
        assert [(link.entity, link.corrected) for link in table.texts[1].links] == [(ID + "cedar", True)]
        assert linker.results.query(CORRECTED).rows() == [{"name": "Unknown shrub", "label": "Cedar"}]
        assert linker.link_table([["tree"], ["Unknown shrub"]], 0).cells[0].link.entity == ID + "cedar"
        assert linker.summary.corrections == 1

    assert_corrected(Linker.open(old))
    exported = doser("export", old, "--all-versions").stdout
    assert exported.count("<urn:doser:annotator:user>") == 1

    assert_corrected(Linker.build(old, turtle(':larch rdfs:label "Larch" .')))
    assert doser("export", old, "--all-versions").stdout == exported


@pytest.mark.parametrize("old", [4], indirect=True)
def test_its_anchor_names_are_there(old):
    assert Linker.open(old).link("black tree", [(0, 10)], min_confidence=0)[0].entity == ID + "alder"
