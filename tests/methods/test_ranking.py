from dataclasses import replace
from math import exp, log, sqrt

import numpy as np
import pytest

from kb_store.progress import silent
from linker import InputError, Linker, Mention
from linker.candidates.passages import Span, passages_of
from linker.index.corpus import Annotated, Annotation
from linker.index.ranking import EntityTexts, UserData
from linker.index.term_counts import Counts, word_code
from linker.index.text import Text
from linker.methods.adapting import knowing
from linker.methods.learning.fitting import new_network
from linker.methods.method import Request
from linker.methods.names import RANKING_METHODS
from linker.methods.ranking import entity_centric, federated
from linker.methods.ranking.document_centric import votes
from linker.methods.ranking.evidence import co_occurrence, term_evidence
from linker.methods.ranking.naming import fuzzily
from linker.methods.ranking.queries import Queries
from linker.methods.ranking.results import Results
from linker.methods.ranking.training import learned_weights, reliability

ID = "http://shop.example/id/"
KB = "http://example.org/kb/"
ASHES = """
    :tree rdfs:label "Ash" ; rdfs:comment "grey bark" ; a ex:Plant ; ex:population 9 .
    :town rdfs:label "Ash" ; rdfs:comment "market town" ; a ex:Place .
    :kent rdfs:label "Kent" ; a ex:Place . :elm rdfs:label "Elm" ; a ex:Plant .
"""
TOWN = ("Ash market in Kent", {"Ash": "town", "Kent": "kent"})
TREE = ("Ash bark and Elm", {"Ash": "tree", "Elm": "elm"})


def annotated(text, *entities):
    """Give each word its entity, or None."""
    words = Text(text)
    spans = zip(words.starts, words.ends, entities, strict=True)
    return Annotated(text, tuple(Annotation(a, b, (entity,)) for a, b, entity in spans if entity is not None))


def ranking(linker, text, span=(0, 3), **options):
    found = linker.link(text, [span], explain=True, **{"method": "entity-centric"} | options)[0].ranking
    return {candidate.entity.removeprefix(ID): candidate.evidence for candidate in found}


def test_co_occurrence_is_equations_5_8_and_5_9():
    corpus = [annotated("ash flu", 0, 1), annotated("ash flu cough", 0, 1, 3), annotated("ash flu", 0, 2)]
    contexts = Counts.of_texts([["flu", "cough", "flu", "rain"]])

    found = co_occurrence(contexts, np.zeros(2, int), np.array([0, 4]), UserData.of(corpus, 5))

    # Beside entity 0 stood 1 twice, and 2 and 3 once each. "flu" meant 1 twice, and 2 once.
    flu, cough = max(2 / 4 * 2 / 3, 1 / 4 * 1 / 3), 1 / 4 * 1
    assert found == pytest.approx([2 * log(1 + flu) + log(1 + cough), 0])


def test_entities_co_occur_only_within_the_context_range():
    document = annotated("ash " * 52, 0, *[None] * 49, 1, 2)

    together = UserData.of([document], 3).co_occurrences

    assert together.at(np.zeros(3, int), np.arange(3)).tolist() == [0, 1, 0]


def test_term_evidence_is_equation_5_10_smoothed():
    known = UserData.of([annotated("ash bark bark", 0, None, None), annotated("ash", 1)], 2)

    found = term_evidence(Counts.of_texts([["bark", "rain"]]), np.zeros(2, int), np.arange(2), known)

    assert found == pytest.approx([log((0.8 * 2 / 3 + 0.2 * 2 / 4) / (0.2 * 2 / 4)) / 2, 0])


def test_the_vote_is_equations_5_5_and_5_6():
    corpus = [annotated("ash ash elm", 0, 0, 1), annotated("ash elm elm oak", 0, 1, 1, 2)]

    assert votes(np.arange(2), UserData.of(corpus, 3).annotations).sums == pytest.approx(
        [2 / 3 + 1 / 4, 1 / 3 + 2 / 4, 1 / 4]
    )


def test_the_eleven_features(build, corpus):
    index = build(ASHES, corpus=corpus([TOWN, TOWN, TREE]), methods="entity-centric").index
    passages = passages_of(Text("Ash bark Elm and Ashe"), [Span(0, 3), Span(17, 21)], 10)
    (queries,) = Queries.batches(passages, Request(context_words=4))

    pairs, matrix = entity_centric.EntityCentric(index).features(queries, index.user_data)

    tree = index.entities.number(ID + "tree")
    rows = dict(zip(pairs.tolist(), matrix.tolist(), strict=True))
    # Of the two descriptions, one has "bark" and none has "elm". The six contexts have four words each.
    bark, elm = 1 + log(3 / 2), 1 + log(3 / 1)
    assert dict(zip(entity_centric.FEATURES.names, rows[tree], strict=True)) == pytest.approx(
        {
            "jaro_winkler": 1,
            "surface_name_cosine": 1,
            "surface_description_cosine": 0,
            "context_name_cosine": 0,
            "context_description_cosine": bark**2 / (sqrt(2) * bark * sqrt(bark**2 + elm**2)),
            "surface_description_bm25": 0,
            "context_description_bm25": log(1 + 1.5 / 1.5),
            "prior": log((1 + 1) * (9 + 1)),
            "sense_prior": 1 / 3,
            "co_occurrence": log(1 + 1),
            "term_evidence": log(1 + 0.8 * (1 / 4) / (0.2 * 2 / 24)),
        }
    )
    jaro = (3 / 4 + 3 / 3 + 1) / 3
    assert rows[1 << 32 | tree][:2] == pytest.approx([jaro + 3 * 0.1 * (1 - jaro), 0])


def test_a_score_is_the_weighted_sum_of_equation_5_4():
    features, matrix = federated.FEATURES, np.array([[1, 2, 0, 0], [0, 1, 1, 0]])
    weights = replace(new_network(features, 0, 0), linear=np.array([2, 0.5, 1, 9]), offset=np.array([-1]))

    found = Results.weighted(np.arange(2), 1, features, matrix, weights)

    assert found.scores == pytest.approx([2, 0.5])
    assert found.confidences[0] == pytest.approx(exp(2) / (exp(2) + exp(0.5) + 1))


def test_the_features_of_equation_5_7_and_their_reliabilities(build):
    entities = build(ASHES).index.entities
    tree, town, kent = (entities.number(ID + name) for name in ("tree", "town", "kent"))

    def results(scores):
        pairs = sorted(scores)
        return Results.summed(np.array(pairs), {"score": np.array([scores[pair] for pair in pairs], float)})

    # Three answers: a plant that is right, and two places that are wrong.
    answers = results({tree: 2, town: 1, 1 << 32 | town: 1, 2 << 32 | kent: 1})
    rates = reliability([answers], [np.array([tree])], entities)
    plant, place = (1 + 10 / 3) / (1 + 10), (0 + 10 / 3) / (2 + 10)
    pairs, matrix = federated.federated_features(
        results({tree: 2, town: 1}),
        results({town: 3, kent: 1}),
        entities,
        np.stack([rates, rates / 2], axis=1),
    )

    assert dict(zip(pairs.tolist(), matrix.tolist(), strict=True)) == {
        tree: pytest.approx([12 + 2, 0, plant, 0]),
        town: pytest.approx([12 + 1, 3 / 4, place, place / 2]),
        kent: pytest.approx([0, 1 / 4, 0, place / 2]),
    }


def test_without_a_corpus_the_score_is_equation_7(build):
    linker = build(ASHES, methods="entity-centric")

    # Two of four names are "ash", and one of two descriptions has "market". Each is of average length.
    assert ranking(linker, "Ash market", weighting="bm25") == {
        "town": pytest.approx({"name": log(1 + 2.5 / 2.5), "context": log(1 + 1.5 / 1.5)}, abs=1e-4),
        "tree": pytest.approx({"name": log(1 + 2.5 / 2.5), "context": 0}, abs=1e-4),
    }
    assert list(ranking(linker, "Ash market")) == ["town", "tree"]
    assert list(ranking(linker, "Ash")) == ["tree", "town"]
    assert list(ranking(linker, "Kennt", (0, 5))) == ["kent"]
    assert list(ranking(linker, "Kennt", (0, 5), name_query="term")) == []


def test_a_fuzzy_word_weighs_less_for_each_edit():
    respelt = fuzzily([["harbor", "bnak", "museum"]], [["bank", "harbour", "mausoleum"]])

    words = np.array([word_code(word) for word in ("harbour", "bank", "mausoleum")])
    assert respelt.at(np.zeros(3, int), words) == pytest.approx([1 - 1 / 6, 1 - 1 / 4, 0])


def test_tau_documents_vote_and_only_those_that_hold_the_form(build, corpus):
    linker = build(ASHES, corpus=corpus([TOWN, TREE, TOWN, TREE, TOWN]), methods="document-centric")

    def found(text, span=(0, 3), **options):
        return ranking(linker, text, span, method="document-centric", **options)

    assert found("Ash bark") == {"town": {"votes": 1.5}, "tree": {"votes": 1}}
    assert found("Ash bark", tau=1) == {"tree": {"votes": 0.5}}
    assert found("bark", (0, 4)) == {"tree": {"votes": 1}, "elm": {"votes": 1}}
    assert found("Oak bark") == {}


def test_no_document_learns_from_its_own_annotations(sample):
    # Nothing but its own annotation ties a word to its entity, so no training row may exist.
    words = ("qzxv", "wkkj", "pfft", "zzyg", "mmbq")
    corpus = [annotated(word, entity) for entity, word in enumerate(words)]

    index = replace(sample.index, entity_texts=EntityTexts.of(sample.index.entities, sample.index.kb_names))

    weights = learned_weights(knowing(index, corpus), corpus, silent)

    assert not weights.reliabilities.any()


@pytest.mark.parametrize("method", RANKING_METHODS)
def test_candidates_and_restrictions_are_honoured(build, corpus, method):
    linker = build(ASHES, corpus=corpus([TOWN, TREE, TOWN] * 4), methods=method)

    def found(candidates=None, **options):
        mention = Mention(0, 3, candidates=candidates and tuple(ID + name for name in candidates))
        entity = linker.link(TOWN[0], [mention], method=method, min_confidence=0, **options)[0].entity
        return entity and entity.removeprefix(ID)

    assert found() == found(types="Place") == "town"
    assert found(("tree", "elm")) == found(types="Plant") == "tree"
    assert found(("elm",)) == "elm"
    assert found(()) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "entity-centric"}, "doser build DIR --method entity-centric$"),
        ({"method": "document-centric"}, "doser build DIR --method document-centric --corpus FILE"),
        ({"method": "federated"}, "doser build DIR --method federated --corpus FILE"),
        ({"method": "federated", "tau": 0}, "0 documents"),
        ({"method": "entity-centric", "tau": 5}, "takes no --tau"),
        ({"method": "entity-centric", "weighting": "lda"}, "'lda' is unknown"),
    ],
)
def test_a_method_that_cannot_run_says_why(sample, options, message):
    with pytest.raises(InputError, match=message):
        sample.link("Ulm", **options)


def test_the_documents_methods_need_a_corpus_and_one_document_is_enough(build, corpus):
    with pytest.raises(InputError, match="--method federated --corpus FILE"):
        build(ASHES, methods="federated")
    linker = build(ASHES, methods="federated", corpus=corpus([TOWN]))

    assert next(iter(ranking(linker, "Kent", (0, 4), method="federated"))) == "kent"
    assert Linker.build(linker.directory, remove="corpus.jsonl").index.user_data is None
