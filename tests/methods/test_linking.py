import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import URIRef

from linker import InputError, Linker, Mention, to_graph
from linker.methods.names import READY_METHODS as METHODS

ID = "http://shop.example/id/"
KB = "http://example.org/kb/"
each_method = pytest.mark.parametrize("method", METHODS)


@each_method
def test_a_kb_of_five_labels_links_with_no_settings(build, method):
    names = ["Brindle Ltd", "Harbour Bank", "Harbour Bank Museum", "Amine derivatives", "Mara Voss"]
    linker = build("".join(f':e{n} rdfs:label "{name}" . ' for n, name in enumerate(names)))

    def found(text):
        return [(link.surface, link.entity) for link in linker.link(text, method=method)]

    assert found("Brindle Ltd hired staff.") == [("Brindle Ltd", ID + "e0")]
    assert found("We saw the Harbour Bank Museum.") == [("Harbour Bank Museum", ID + "e2")]
    assert found("They trade in derivatives.") == []


@each_method
def test_a_restriction_by_type_takes_in_subclasses(sample, method):
    links = sample.link("Albert Einstein left Ulm.", types="Place", method=method)

    assert [link.entity for link in links] == [KB + "Ulm"]


def test_an_unknown_type_is_an_error(sample):
    with pytest.raises(InputError, match=r"type 'Plaec'.*Place"):
        sample.link("Ulm", types="Plaec")


@each_method
def test_a_restriction_by_source_chooses_among_namesakes(build, turtle, method):
    directory = build(':tree rdfs:label "Ash" ; ex:population 900 .').directory
    linker = Linker.build(directory, turtle(':town rdfs:label "Ash" .', "towns.ttl"))

    assert linker.link("Ash", [(0, 3)], sources="towns.ttl", method=method)[0].entity == ID + "town"


@each_method
def test_given_candidates_are_the_only_answers(sample, method):
    mentions = [Mention(0, 5, candidates=(KB + "Ulm",)), Mention(0, 5, candidates=()), Mention(0, 5)]

    links = sample.link("Paris", mentions, method=method, min_confidence=0)

    assert [link.entity for link in links] == [KB + "Ulm", None, KB + "Paris"]


@each_method
def test_a_settled_link_stays_and_gold_is_not_read(sample, method):
    mentions = [Mention(0, 3, entities=(ID + "x",), settled=True), Mention(4, 7, entities=(KB + "Paris",))]

    assert [link.entity for link in sample.link("Ulm Ulm", mentions, method=method)] == [ID + "x", KB + "Ulm"]


@each_method
def test_the_threshold_acts_on_the_confidence_shown(sample, method):
    def link(threshold):
        return sample.link("Mercury rose.", [(0, 7)], method=method, min_confidence=threshold, explain=True)[
            0
        ]

    best = link(0)
    confidences = [candidate.confidence for candidate in best.ranking]

    assert len(confidences) >= 3
    assert confidences == sorted(confidences, reverse=True)
    assert (best.entity, best.confidence) == (best.ranking[0].entity, confidences[0])
    assert link(best.confidence).entity == best.entity
    assert link(best.confidence + 0.001).entity is None


@each_method
def test_a_long_text_is_linked_to_its_last_sentence(sample, method):
    text = "Albert Einstein was born in Germany and later moved on. " * 500 + "He left Ulm."

    links = sample.link(text, method=method)

    assert (len(links), links[-1].entity) == (1001, KB + "Ulm")


@each_method
@given(
    pieces=st.lists(st.sampled_from(["Ulm", "Paris", " ", ", ", "MS", "(", ")", "."]) | st.text(max_size=4))
)
def test_found_links_are_ordered_apart_and_at_their_offsets(sample, method, pieces):
    text = "".join(pieces)

    links = list(sample.link(text, method=method))

    assert all(text[link.start : link.end] == link.surface and 0 <= link.confidence <= 1 for link in links)
    assert all(one.end <= other.start for one, other in itertools.pairwise(links))


@each_method
@given(text=st.text(min_size=1, max_size=30), data=st.data())
def test_any_span_of_any_text_gets_an_answer(sample, method, text, data):
    starts = data.draw(st.lists(st.integers(0, len(text) - 1), max_size=4))
    spans = [(start, data.draw(st.integers(start + 1, len(text)))) for start in starts]

    assert [(link.start, link.end) for link in sample.link(text, spans, method=method, explain=True)] == spans


@each_method
def test_a_document_gets_the_same_links_alone_and_among_others(sample, method):
    texts = [
        "Paris, Texas is far from Dallas.",
        "",
        "Marie Curie worked in Paris.",
        "Mercury orbits the Sun.",
    ]

    assert list(sample.link_all(texts, method=method)) == [sample.link(text, method=method) for text in texts]


def test_results_are_an_rdflib_graph_too(sample):
    graph = to_graph([sample.link("He left Ulm.")])

    assert list(graph.objects(None, URIRef("http://www.w3.org/2005/11/its/rdf#taIdentRef"))) == [
        URIRef(KB + "Ulm")
    ]


@pytest.mark.parametrize(
    "options", [{"method": "best"}, {"min_confidence": 50}, {"min_confidence": float("nan")}]
)
def test_a_bad_option_is_refused(sample, options):
    with pytest.raises(InputError, match="Use "):
        sample.link("Ulm", **options)


@each_method
def test_a_soft_hyphen_does_not_part_a_word(sample, method):
    links = sample.link("Albert Ein\xadstein left Ger\xadma\xadny.", method=method)

    assert [(link.end, link.entity) for link in links] == [(16, KB + "Albert_Einstein"), (31, KB + "Germany")]
