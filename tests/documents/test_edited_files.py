import io
import shutil
from dataclasses import replace

import pytest

from linker import Linker, read_documents
from linker.bulk import link_corpus

KB = "http://example.org/kb/"


@pytest.fixture
def linker(sample_dir, tmp_path):
    for folder, text in {"a": "He left Ulm.", "b": "Off to Waco.", "copy of b": "Off to Waco."}.items():
        (tmp_path / "in" / folder).mkdir(parents=True)
        (tmp_path / "in" / folder / "trip.txt").write_text(text)
    return Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))


def store(linker, inputs):
    return link_corpus(linker, inputs, io.BytesIO(), store=True).stored


def anchors(linker):
    rows = linker.results.query(
        "SELECT ?id ?a { [] nif:anchorOf ?a ; nif:referenceContext/doser:id ?id }"
    ).rows()
    return sorted((row["id"], row["a"]) for row in rows)


def test_an_edit_supersedes_that_file_and_not_its_namesakes(linker, tmp_path):
    assert store(linker, tmp_path / "in") == {"stored": 2, "unchanged": 1}
    (tmp_path / "in/a/trip.txt").write_text("He left Ulm. Then came Zurich.")

    assert store(linker, tmp_path / "in") == {"superseded": 1, "unchanged": 2}
    assert anchors(linker) == [("trip.txt", name) for name in ("Ulm", "Waco", "Zurich")]


@pytest.mark.parametrize("edited", ["b", "copy of b"])
@pytest.mark.parametrize("calls", [["."], ["a", "b", "copy of b"]])
def test_an_edit_does_not_take_a_text_from_a_copy_that_still_has_it(linker, tmp_path, edited, calls):
    for folder in calls:
        store(linker, tmp_path / "in" / folder)
    assert link_corpus(linker, tmp_path / "in/b", io.BytesIO(), store=True, method="prior").stored == {
        "updated": 1
    }

    for town, outcome in (("Zurich", "stored"), ("Berlin", "superseded")):
        (tmp_path / "in" / edited / "trip.txt").write_text(f"Off to {town}.")
        assert store(linker, tmp_path / "in" / edited) == {outcome: 1}
        assert anchors(linker) == sorted(("trip.txt", name) for name in ("Ulm", "Waco", town))


def test_an_edit_is_corrected_exported_and_deleted_under_the_first_key(linker, tmp_path):
    path, text = tmp_path / "in/a/trip.txt", "He left Ulm, after a long and rainy week at home."
    path.write_text(text)
    [receipt] = linker.results.add(linker.link_all(read_documents(path)))
    linker.results.correct(receipt.key, KB + "Munich", span=(8, 11))
    path.write_text(text + " Then came Zurich.")
    store(linker, path)

    linker.results.export(out := io.BytesIO(), receipt.key)
    assert b"Munich" in out.getvalue() and out.getvalue().count(b"nif:isString") == 1
    linker.results.delete(receipt.key)
    assert (anchors(linker), linker.results.count()) == ([], 0)


def test_a_moved_folder_or_an_export_is_not_stored_twice(linker, tmp_path):
    store(linker, tmp_path / "in")
    with (tmp_path / "export.ttl").open("wb") as out:
        linker.results.export(out)

    assert store(linker, (tmp_path / "in").rename(tmp_path / "moved")) == {"unchanged": 3}
    assert store(linker, tmp_path / "export.ttl") == {"unchanged": 2}


def test_a_text_that_was_stored_without_its_path_keeps_its_key_and_corrections(linker, tmp_path):
    [document] = read_documents(tmp_path / "in/a/trip.txt")
    [receipt] = linker.results.add(linker.link(replace(document, file_key=None)))
    linker.results.correct(receipt.key, KB + "Munich", span=(8, 11))

    tally = link_corpus(linker, tmp_path / "in/a", out := io.BytesIO(), store=True)

    assert (tally.stored, b"Munich" in out.getvalue()) == ({"unchanged": 1}, True)


def test_an_edited_row_supersedes_itself(linker, tmp_path):
    for town in ("Ulm", "Waco"):
        (tmp_path / "notes.csv").write_text(f"Text\nHe went to {town}.\n")
        store(linker, read_documents(tmp_path / "notes.csv", text_columns="text"))

    assert anchors(linker) == [("notes:1", "Waco")]
