import shutil

import pytest

from linker import Linker

KB = "http://example.org/kb/"
STATES = [["State"], ["Texas"], ["Florida"], ["Georgia"], ["California"]]
TOWNS = [["Town"], ["Berlin"], ["Ulm"], ["Munich"]]


def correct(linker, text, surface, entity):
    key, start = linker.results.add(linker.link(text))[0].key, text.index(surface)
    linker.results.correct(key, entity and KB + entity, span=(start, start + len(surface)))


def entities(linker, text):
    return {link.surface: link.entity.rpartition("/")[2] for link in linker.link(text)}


@pytest.fixture(scope="module")
def taught(sample_dir, tmp_path_factory):
    linker = Linker.open(shutil.copytree(sample_dir, tmp_path_factory.mktemp("taught") / "linker"))
    correct(linker, "We flew to Paris on Monday.", "Paris", "Paris_Texas")
    correct(linker, "The fog of London was thick.", "London", None)
    correct(linker, "The old smoke hung low.", "old smoke", "Edinburgh")
    correct(linker, "We ate turkey at noon.", "turkey", None)
    correct(linker, "They tore down the Berlin Wall.", "Berlin", None)
    correct(linker, "It is big, and the city never sleeps.", "the city", "Madrid")
    for rows, cell, entity in ((STATES, (3, 0), KB + "Georgia_state"), (TOWNS, (2, 0), None)):
        linker.results.correct(linker.results.add(linker.link_table(rows, 0))[0].key, entity, cell=cell)
    return Linker.build(linker.directory)


def test_a_sense_a_nil_and_a_name_hold_in_a_new_text(sample, taught):
    text = "My aunt left Paris in May. She misses London, and the old smoke."

    assert entities(sample, text) == {"Paris": "Paris", "London": "London"}
    assert entities(taught, text) == {"Paris": "Paris_Texas", "old smoke": "Edinburgh"}
    assert taught.link(text, explain=True)[0].ranking[0].evidence["corrections"] > 0


@pytest.mark.parametrize(
    "text",
    [
        "The Louvre and the Eiffel Tower are in Paris, on the Seine.",
        "Officials in Turkey said so.",
        "We flew to Berlin on Monday.",
        "Houston is hot, and the city floods.",
        "Tbilisi is the capital of Georgia.",
        "Einstein was born in Ulm.",
    ],
)
def test_what_was_right_elsewhere_stays_right(sample, taught, text):
    assert entities(taught, text) == entities(sample, text) != {}


def test_nil_holds_within_the_same_longer_name_and_in_a_table(taught):
    assert entities(taught, "Tourists love the Berlin Wall.") == {}
    assert [cell.link.entity for cell in taught.link_table(TOWNS, 0)] == [KB + "Berlin", None, KB + "Munich"]


def test_nil_says_nothing_of_an_entity_that_comes_later(build, turtle):
    linker = build(':brindle rdfs:label "Brindle Ltd" . :other rdfs:label "Zandor Ltd" .')
    correct(linker, "Quillby Ltd hired staff.", "Quillby Ltd", None)

    linker = Linker.build(linker.directory, turtle(':quillby rdfs:label "Quillby Ltd" .', "more.ttl"))

    assert entities(linker, "Quillby Ltd opened a shop.") == {"Quillby Ltd": "quillby"}


def test_one_correction_does_not_overrule_a_corpus(build, corpus):
    gold = [(f"We met in Salem on day {number}.", {"Salem": "east"}) for number in range(40)]
    linker = build(':east rdfs:label "Salem" . :west rdfs:label "Salem" .', corpus=corpus(gold))
    key = linker.results.add(linker.link("Rain fell on Salem.", [(13, 18)]))[0].key
    linker.results.correct(key, "http://shop.example/id/west", span=(13, 18))

    assert entities(Linker.build(linker.directory), gold[0][0]) == {"Salem": "east"}
