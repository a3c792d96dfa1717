from dataclasses import replace
from math import exp, log, sqrt

import numpy as np
import pytest

from linker import InputError, Linker
from linker.index.context_vectors import ContextEncoder
from linker.index.paragraphs import ParagraphVectors, Topics, description_paragraphs
from linker.index.ragged import Ragged
from linker.index.term_counts import Counts, TermCounts, word_code
from linker.index.vectors import Vectors
from linker.methods.matchers.doc2vec import Doc2VecMatcher
from linker.methods.matchers.overlap import Overlap, WordMatcher
from linker.methods.matchers.thematic import ThematicMatcher
from linker.methods.names import MATCHERS

ID = "http://shop.example/id/"
KB = "http://example.org/kb/"
# Three texts of eight words in all, and an entity without one.
TEXTS = TermCounts.of(Counts.of_texts([["red", "red", "fox", "den"], ["red", "hen"], ["owl", "elm"], []]))
RED, RARE, UNSEEN = 1 + log(4 / 3), 1 + log(4 / 2), 1 + log(4 / 1)
QUERY_NORM = sqrt(RED**2 + RARE**2 + UNSEEN**2)
ASHES = """
    :tree rdfs:label "Ash" ; rdfs:comment "A tree with grey bark and green leaves." ; ex:population 900 .
    :town rdfs:label "Ash" ; rdfs:comment "A town with a market and a church." .
"""


def scores(formula):
    found = WordMatcher(TEXTS, formula).scores([["red", "fox", "cub"]], np.zeros(4, int), np.arange(4))
    assert np.isnan(found[3])
    return found[:3]


def test_cosine():
    first = (2 * RED**2 + RARE**2) / sqrt(4 * RED**2 + 2 * RARE**2)
    second = RED**2 / sqrt(RED**2 + RARE**2)

    assert scores(Overlap.cosine) == pytest.approx([first / QUERY_NORM, second / QUERY_NORM, 0])


def test_tf_idf_is_equation_7_2():
    first = 2 / 3 * (sqrt(2) * RED**2 + RARE**2) / sqrt(4)
    second = 1 / 3 * RED**2 / sqrt(2)

    assert scores(Overlap.tf_idf) == pytest.approx([first / QUERY_NORM, second / QUERY_NORM, 0])


def test_bm25_is_equation_7_3():
    red, fox = log(1 + 1.5 / 2.5), log(1 + 2.5 / 1.5)
    long, short = 1.2 * (0.25 + 0.75 * 4 / (8 / 3)), 1.2 * (0.25 + 0.75 * 2 / (8 / 3))

    assert scores(Overlap.bm25) == pytest.approx(
        [red * 2 * 2.2 / (2 + long) + fox * 2.2 / (1 + long), red * 2.2 / (1 + short), 0]
    )


def test_the_language_model_is_equation_7_5_up_to_a_factor():
    def likelihood(red, fox):
        return (0.8 * red + 0.2 * 3 / 8) * (0.8 * fox + 0.2 * 1 / 8)

    expected = np.array([likelihood(2 / 4, 1 / 4), likelihood(1 / 2, 0), likelihood(0, 0)])

    assert np.exp(scores(Overlap.language_model)) == pytest.approx(expected / likelihood(0, 0))


def test_the_thematic_distance_is_the_divergence_of_the_mean_topics():
    words, word_topics = zip(
        *sorted([(word_code("fox"), (0.9, 0.1)), (word_code("elm"), (0.3, 0.7))]), strict=True
    )
    topics = Topics(np.array(words), np.array(word_topics), np.arange(2), np.array([[0.7, 0.3], [0.5, 0.5]]))

    found = ThematicMatcher(topics).scores([["fox", "fox", "elm", "cub"]], np.zeros(3, int), np.arange(3))

    # The context's topics are (2 * .9 + .3) / 3 = .7, and .3.
    divergence = 0.7 * log(0.7 / 0.5) + 0.3 * log(0.3 / 0.5)
    assert found == pytest.approx([1, exp(-divergence), np.nan], nan_ok=True)


def test_the_best_paragraph_counts(sample):
    model, words = sample.index.context_vectors, ["city", "in", "texa"]
    context = ContextEncoder(model).encode(words)
    paragraphs = Vectors.of(np.arange(3), np.array([-context, context, -context]), 3)
    vectors = ParagraphVectors(replace(model, entities=paragraphs), Ragged.of_rows([[0, 1], [2], []]))

    found = Doc2VecMatcher(vectors).scores([words], np.zeros(3, int), np.arange(3))

    assert found == pytest.approx([1, -1, np.nan], nan_ok=True, abs=1e-5)


def test_a_long_description_is_cut_into_even_paragraphs(build):
    linker = build(f':a rdfs:label "Ash" ; rdfs:comment "{"bark " * 450}" .')

    assert [len(words) for _, words in description_paragraphs(linker.index.entities)] == [150] * 3


@pytest.mark.parametrize("name", MATCHERS)
def test_a_matcher_over_a_corpus_tells_senses_apart(build, corpus, name):
    texts = {"tree": "Ash bark leaf root seed timber", "town": "Ash market church street mayor inn"}
    annotated = corpus([(text, {"Ash": entity}) for entity, text in texts.items()] * 60)
    linker = build(ASHES, corpus=annotated, matchers=name, matcher_over="contexts")

    options = {"method": "context", "matcher": name, "matcher_over": "contexts"}
    found = [linker.link(text, [(0, 3)], **options)[0].entity for text in texts.values()]

    assert found == [ID + entity for entity in texts]


def test_only_the_words_within_the_context_count(build):
    linker = build(ASHES, methods="context")

    def link(words):
        text = "Ash market is far from any tree, bark or leaves."
        return linker.link(text, [(0, 3)], method="context", context_words=words)[0].entity

    assert (link(2), link(20)) == (ID + "town", ID + "tree")


def test_doser_weighs_the_chosen_matcher(build):
    linker = build(ASHES, matchers="bm25")

    link = linker.link("Ash market", [(0, 3)], method="doser", matcher="bm25", explain=True)[0]

    assert {c.entity: c.evidence["context"] for c in link.ranking} == {ID + "town": 1, ID + "tree": 0}


def test_a_matcher_is_kept_by_later_builds_and_waits_for_a_removed_corpus(build, corpus):
    train = corpus([("Ash rodeo", {"Ash": "town"})])
    directory = build(ASHES, corpus=train, matchers="bm25", matcher_over="contexts").directory

    assert list(Linker.build(directory, remove=train.name).index.matchers) == []
    assert list(Linker.build(directory, corpus=train).index.matchers) == ["counts:contexts"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "context"}, "doser build DIR --matcher tf-idf --matcher-over descriptions$"),
        ({"method": "doser", "matcher": "lda", "matcher_over": "contexts"}, "contexts --corpus FILE"),
        ({"method": "context", "matcher": "lsa"}, "'lsa' is unknown.*lda"),
        ({"method": "context", "context_words": 0}, "0 words"),
        ({"matcher": "lda"}, "auto takes no --matcher"),
    ],
)
def test_a_matcher_that_cannot_be_used_says_why(sample, options, message):
    with pytest.raises(InputError, match=message):
        sample.link("Ulm", **options)


def test_a_matcher_without_texts_is_not_built(build):
    with pytest.raises(InputError, match=r"the KB has none.*--matcher-over contexts --corpus FILE"):
        build(':a rdfs:label "Ash" .', matchers="lda")
