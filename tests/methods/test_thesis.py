import numpy as np
import pytest

from linker.methods.pagerank import leads_clearly, page_rank, transition_probabilities

ID = "http://shop.example/id/"
KB = "http://example.org/kb/"


def link(linker, text, *names, **options):
    spans = [(text.index(name), text.index(name) + len(name)) for name in names]
    return [found.entity for found in linker.link(text, spans, **options)]


def test_edges_weigh_the_harmonic_mean_and_join_only_different_forms():
    vectors = np.array([[1, 0], [0.6, 0.8], [0.8, 0.6]])

    transitions = transition_probabilities(vectors, np.array([np.nan, 0.3, 0.8]), forms=np.array([0, 1, 1]))

    # 2 * .6 * .3 / .9 = .4, and 2 * .8 * .8 / 1.6 = .8
    assert transitions == pytest.approx(np.array([[0, 1 / 3, 2 / 3], [1, 0, 0], [1, 0, 0]]))


def test_page_rank_solves_its_equation():
    transitions = np.array([[0, 0.25, 0.75], [1, 0, 0], [1, 0, 0]])
    priors = np.array([0.5, 0.4, 0.1])

    exact = np.linalg.solve(np.eye(3) - 0.8 * transitions.T, 0.2 * priors)
    assert page_rank(transitions, priors, 0.2) == pytest.approx(exact, abs=1e-6)


def test_a_lead_is_clear_when_the_second_is_under_the_dynamic_threshold():
    assert leads_clearly(np.array([0.5, 0.4, 0.1]), 0.5)  # the threshold is 0.417
    assert not leads_clearly(np.array([0.5, 0.45, 0.05]), 0.5)


@pytest.mark.parametrize("method", ["doser", "doser-w2v"])
def test_neighbouring_mentions_outweigh_the_more_popular_sense(sample, method):
    text = "We drove from Dallas and Houston to Paris, a small city in northeast Texas."

    assert link(sample, text, "Paris", "Dallas", "Houston", "Texas", method=method)[0] == KB + "Paris_Texas"
    assert link(sample, text, "Paris", "Dallas", "Houston", "Texas", method="prior")[0] == KB + "Paris"
    assert link(sample, text, "Paris", method=method) == [KB + "Paris"]


def test_page_rank_decides_where_too_few_are_linked_for_the_topic_filter(sample):
    text = "Paris lies in Texas."

    ranking = sample.link(text, [(0, 5), (14, 19)], method="doser-w2v", explain=True)[0].ranking

    assert ranking[0].entity == KB + "Paris_Texas"
    assert ranking[0].evidence["pagerank"] > 0.5 > ranking[0].evidence["prior"]


def test_a_tie_is_abstained_from_unless_an_answer_is_forced(build):
    linker = build(':a rdfs:label "cold" . :b rdfs:label "cold" . :c rdfs:label "cold" .')

    forced = linker.link("cold", [(0, 4)], method="doser", min_confidence=0)[0]

    assert link(linker, "cold", "cold", method="doser") == [None]
    assert (forced.entity is not None, forced.confidence) == (True, pytest.approx(1 / 3, abs=1e-3))


@pytest.mark.parametrize(
    ("name", "entity"),
    [
        ("Brindles", "plural"),
        ("Brindle", "firm"),
        ("Brindle's", "firm"),
        ("Brindle Ltd.", "firm"),
        ("Harbour Bank Museums", "museum"),
        ("Harbor Bank Museum", "museum"),
        ("Harbour", None),
    ],
)
def test_candidates_are_exact_else_normalised_else_by_trigrams(build, name, entity):
    linker = build("""
        :firm rdfs:label "Brindle" ; ex:population 9 . :plural rdfs:label "Brindles" .
        :museum rdfs:label "Harbour Bank Museum" .
    """)

    assert link(linker, name, name, method="prior") == [entity and ID + entity]


def test_the_topic_pruning_keeps_a_sense_that_the_prior_would_drop(build):
    popular = "".join(
        f':ash{n} rdfs:label "Ash" ; ex:population 900 ; ex:in :far{n} . :far{n} rdfs:label "F{n}" . '
        for n in range(12)
    )
    linker = build(
        popular
        + ':ash rdfs:label "Ash" ; ex:in :elm, :oak . :elm rdfs:label "Elm" ; ex:in :oak . '
        + ':oak rdfs:label "Oak" .'
    )

    assert link(linker, "Ash, Elm, Oak", "Ash", "Elm", "Oak", method="doser")[0] == ID + "ash"
