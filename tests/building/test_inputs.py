import shutil

import pytest

from linker import InputError, Linker

ALDER, BIRCH, CEDAR = (f':{name} rdfs:label "{name}" .' for name in ("Alder", "Birch", "Cedar"))


def labels(linker):
    return sorted(linker.index.entities.labels)


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "linker"


def test_a_copy_that_changes_leaves_its_original_in(directory, turtle):
    Linker.build(directory, turtle(ALDER))
    Linker.build(directory, turtle(ALDER, "copy.ttl"))

    linker = Linker.build(directory, turtle(BIRCH, "copy.ttl"))

    assert labels(linker) == ["Alder", "Birch"]
    assert linker.summary.inputs["sources"] == {"kb.ttl": "kept", "copy.ttl": "replaced"}


def test_a_copy_of_a_corpus_counts_once(build, corpus):
    copies = [corpus([("Erle", {"Erle": "Alder"})], name) for name in ("a.jsonl", "b.jsonl")]

    assert build(ALDER, corpus=copies).summary.documents == 1


@pytest.mark.parametrize("name", ["new.ttl", "elsewhere/kb.ttl"])
def test_a_renamed_file_stays_one_input(directory, turtle, name):
    source = turtle(ALDER)
    Linker.build(directory, source)
    source.unlink()
    Linker.build(directory, turtle(ALDER, name))

    assert labels(Linker.build(directory, turtle(BIRCH, name))) == ["Birch"]


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_a_source_is_recognised_in_a_moved_or_copied_project(tmp_path, turtle, relocate):
    Linker.build(tmp_path / "p/linker", turtle(ALDER, "p/kb.ttl"))
    relocate(tmp_path / "p", tmp_path / "q")

    assert labels(Linker.build(tmp_path / "q/linker", turtle(BIRCH, "q/kb.ttl"))) == ["Birch"]


def test_a_namesake_does_not_replace_a_deleted_download(directory, turtle):
    download = turtle(ALDER, "downloads/kb.ttl")
    Linker.build(directory, download)
    download.unlink()

    linker = Linker.build(directory, turtle(BIRCH))

    assert labels(linker) == ["Alder", "Birch"]
    assert linker.summary.inputs["sources"] == {"kb.ttl": "kept", "kb.ttl-2": "added"}


def test_a_folder_given_again_replaces_only_what_came_from_it(tmp_path, directory, turtle):
    old = turtle(ALDER, "data/old.ttl")
    Linker.build(directory, tmp_path / "data")
    single = turtle(CEDAR, "data/single.ttl")
    Linker.build(directory, single)
    old.unlink(), single.unlink()
    turtle(BIRCH, "data/new.ttl")

    linker = Linker.build(directory, tmp_path / "data")

    assert labels(linker) == ["Birch", "Cedar"]
    assert linker.summary.inputs["sources"] == {
        "old.ttl": "removed",
        "single.ttl": "kept",
        "new.ttl": "added",
    }


def test_each_kind_of_input_can_be_removed_when_the_files_are_gone(tmp_path, directory, turtle, corpus):
    sources = [turtle(ALDER), turtle(BIRCH, "more.ttl")]
    annotated, table = corpus([("Erle", {"Erle": "Alder"})]), tmp_path / "names.csv"
    table.write_text("name,entity\nAune,http://shop.example/id/Alder")
    Linker.build(directory, sources, corpus=annotated, names=table)
    for file in (*sources, annotated, table):
        file.unlink()

    linker = Linker.build(directory, remove=["more.ttl", "corpus.jsonl", "names.csv"])

    assert (labels(linker), linker.summary.documents, linker.summary.listed_names) == (["Alder"], 0, 0)
    assert not linker.results.query("ASK { ?s ?p 'Birch' }").boolean()


@pytest.mark.parametrize(("name", "message"), [("kb.nt", "There are: kb.ttl"), ("kb.ttl", "needs a KB")])
def test_neither_an_unknown_input_nor_the_last_source_is_removed(build, directory, name, message):
    build(ALDER)

    with pytest.raises(InputError, match=message):
        Linker.build(directory, remove=name)
    assert labels(Linker.open(directory)) == ["Alder"]
