from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker import Linker
from linker.candidates.cuts import LONGEST_SECTION, cuts
from linker.candidates.sections import sections_of
from linker.methods import linking
from linker.methods.names import READY_METHODS

ID, KB = "http://shop.example/id/", "http://example.org/kb/"
FILLER = "Nothing else happened on that day or on the following morning. " * 150
ILLS = """
    :sclerosis rdfs:label "multiple sclerosis" . :stenosis rdfs:label "mitral stenosis" .
    :cellist rdfs:label "Orrin" ; rdfs:comment "A cellist who plays the cello in an orchestra." .
    :keeper rdfs:label "Orrin" ; rdfs:comment "A goalkeeper who saves a penalty in football." .
"""


@pytest.fixture(scope="module")
def ills(tmp_path_factory, prefixes):
    folder = tmp_path_factory.mktemp("ills")
    (folder / "kb.ttl").write_text(prefixes + ILLS)
    return Linker.build(folder / "linker", folder / "kb.ttl")


def test_an_abbreviation_means_what_it_was_last_defined_as(ills):
    chapters = [
        f"She has {name} (MS). {FILLER}Her MS grew worse. {FILLER}"
        for name in ("multiple sclerosis", "mitral stenosis")
    ]

    found = [link.entity for link in ills.link("".join(chapters)) if link.surface == "MS"]

    assert found == [ID + "sclerosis"] * 2 + [ID + "stenosis"] * 2


def test_each_story_of_a_collection_is_its_own_context(ills):
    music = "Orrin played the cello. " + "The orchestra rehearsed a sonata and a concerto. " * 50
    sport = "Orrin saved a penalty. " + "The referee cautioned a striker and a goalkeeper. " * 50
    stories = [music, sport] * 2

    found = [link.entity for link in ills.link("\n\n".join(stories))]

    assert found == [ID + "cellist", ID + "keeper"] * 2


def test_one_subject_is_cut_no_more_than_it_must_be_and_between_sentences(sample):
    text = "Dr. Voss rowed to St. Louis with her coxswain. " * 1000

    bounds = cuts(text, sample.index.everyday_words)

    assert all(2500 <= end - start <= LONGEST_SECTION for start, end in pairwise(bounds))
    assert all(text.startswith("Dr. Voss", start) for start in bounds[:-1])


@settings(max_examples=25)
@given(
    runs=st.lists(
        st.tuples(
            st.sampled_from(["a", " ", "Ulm ", "(", "Long one. ", "\n\n", "東京。", "Paris (PA), "])
            | st.text(max_size=3),
            st.integers(1, 9000),
        ),
        max_size=4,
    )
)
def test_the_sections_of_any_text_are_short_and_add_up_to_it(sample, runs):
    text = "".join(piece * times for piece, times in runs)

    sections = list(sections_of(text, None, sample.index.everyday_words))

    assert "".join(section.text.string for section in sections) == text
    assert all(text.startswith(section.text.string, section.start) for section in sections)
    assert all(len(section.text.string) <= LONGEST_SECTION for section in sections)


@pytest.mark.parametrize("method", READY_METHODS)
def test_given_spans_keep_their_order_and_length_across_sections_and_batches(sample, method, monkeypatch):
    monkeypatch.setattr(linking, "_BATCH_LENGTH", 10_000)
    text = "He left Ulm for good. " * 1500
    towns = [(start, start + 3) for start in range(8, len(text), 22)][::-1]
    spans = [(5, 9900), *towns, towns[0], *((start, start + 40) for start in range(0, 30_000, 610))]

    links = sample.link(text, spans, method=method)

    assert [(link.start, link.end, link.surface) for link in links] == [(a, b, text[a:b]) for a, b in spans]
    assert {link.entity for link in links[1 : len(towns) + 2]} == {KB + "Ulm"}


@pytest.mark.parametrize("text", ["Ulm (" + " " * 200_000 + "x", "Ulm, Ger" + "man" * 2000])
def test_odd_texts_are_linked(sample, text):
    assert sample.link(text)[0].entity == KB + "Ulm"
