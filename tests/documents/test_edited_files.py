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


def test_a_copy_does_not_undo_an_edit_of_the_original(linker, tmp_path):
    store(linker, tmp_path / "in")
    (tmp_path / "in/b/trip.txt").write_text("Off to Zurich.")

    assert store(linker, tmp_path / "in") == {"unchanged": 1, "superseded": 1, "stored": 1}
    assert anchors(linker) == [("trip.txt", name) for name in ("Ulm", "Waco", "Zurich")]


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
