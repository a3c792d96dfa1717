"""A table's key, and an uploaded text file's, change with its content. Its corrections go along."""

import shutil

import pytest

from kb_store.results import journal_in
from linker import Document, Linker, Table
from linker.documents.naming import file_prefix
from linker.stored.lessons import corrections_in

KB = "http://example.org/kb/"
TEXT = "After a long and rainy week at home, we flew to Paris on Monday, and stayed until the end of May."
CITIES = ["Berlin", "Paris", "London", "Dallas"]


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))


def text_file(linker, text, name="trip.txt"):
    return linker.link(Document(text, iri_prefix=file_prefix(name, text)))


def table(linker, cities, name="cities"):
    return linker.link_table(Table([["city"], *([city] for city in cities)], name=name), 0)


def store(linker, result):
    """Return its key and what is corrected in it, which the answer must have shown too."""
    (shown,) = linker.results.corrected([result])
    (receipt,) = linker.results.add(result)
    texts = linker.results.get(receipt.key).texts
    corrected = [(text.cell or link.start) for text in texts for link in text.links if link.corrected]
    assert sum(getattr(each, "link", each).corrected for each in shown) == len(corrected)
    return receipt.key, corrected


def lessons(linker):
    corrections = corrections_in(journal_in(linker.directory / "results"))
    return [each.surface(place) for each in corrections.documents for place in each.said]


def test_a_correction_follows_an_edited_file_counts_once_and_outlives_the_first_edition(linker):
    first, _ = store(linker, text_file(linker, TEXT))
    linker.results.correct(first, KB + "Paris_Texas", span=(48, 53))

    assert store(linker, text_file(linker, "Dear all. " + TEXT))[1] == [58]
    assert store(linker, text_file(linker, TEXT, "other.txt"))[1] == []
    assert store(linker, text_file(linker, "We flew to Paris on Monday."))[1] == []
    assert lessons(linker) == ["Paris"]
    linker.results.delete(first)
    assert lessons(linker) == ["Paris"]


def test_one_that_was_undone_comes_back_neither_there_nor_in_the_next_edition(linker):
    linker.results.correct(store(linker, text_file(linker, TEXT))[0], KB + "Paris_Texas", span=(48, 53))
    second = text_file(linker, TEXT + " It was warm.")
    linker.results.undo_correction(store(linker, second)[0], span=(48, 53))

    assert store(linker, second)[1] == []
    assert store(linker, text_file(linker, TEXT + " It was cold."))[1] == []


@pytest.mark.parametrize(
    ("cities", "name", "corrected"),
    [
        (["Waco", *sorted(CITIES)], "cities", [(5, 0)]),
        (["Paris", *CITIES], "cities", [(3, 0)]),
        (["Berlin", "London", "Dallas"], "cities", []),
        (["Paris", "Waco", "Hamburg", "Austin"], "cities", []),
        (["Waco", *CITIES], "other", []),
    ],
    ids=["sorted", "a second Paris", "row removed", "unrelated", "another name"],
)
def test_a_correction_follows_its_row_into_an_edited_table_and_no_further(
    linker, monkeypatch, cities, name, corrected
):
    monkeypatch.setattr("linker.documents.storing._CELLS_PER_PART", 2)
    linker.results.correct(store(linker, table(linker, CITIES))[0], KB + "Paris_Texas", cell=(2, 0))

    key, found = store(linker, table(linker, cities, name))

    assert (found, lessons(linker)) == (corrected, ["Paris"])
    for cell in corrected:
        (text,) = linker.results.get(key, cell).texts
        assert (text.text, text.links[0].entity) == ("Paris", KB + "Paris_Texas")
