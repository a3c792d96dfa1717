"""Each formula on a case small enough to work out, with answers that the test dictates."""

import re

import pytest
from pytest import approx

from linker import Candidate, Document, Link, LinkedDocument, Mention, evaluate

KB = "http://example.org/kb/"


class Scripted:
    """Answers from a table of each word's ranking. It says NIL under 0.5, and spots the table's words."""

    def __init__(self, index, rankings):
        self.index, self.rankings, self.stages = index, rankings, []

    def link_all(self, documents, *, method, min_confidence, **_):
        least = 0.5 if min_confidence is None else min_confidence
        for document in documents:
            if isinstance(document, str):
                words = re.finditer(r"\w+", document)
                links = (self.link(document, *word.span(), method, least) for word in words)
                yield LinkedDocument(Document(document), tuple(link for link in links if link.entity), method)
            else:
                links = (self.link(document.text, m.start, m.end, method, least) for m in document.mentions)
                yield LinkedDocument(document, tuple(links), method)

    def link(self, text, start, end, method, least):
        confidence, *names = self.rankings[method].get(text[start:end], [0.0])
        ranking = tuple(Candidate(KB + name, name, confidence) for name in names)
        entity = ranking[0].entity if ranking and confidence >= least else None
        return Link(start, end, text[start:end], entity, confidence, ranking=ranking)


@pytest.fixture
def score(sample):
    def run(documents, rankings, **options):
        return evaluate(Scripted(sample.index, {"auto": rankings}), documents, **options).methods["auto"]

    return run


def annotated(text, gold):
    """`gold` maps a stretch of the text to its entities: "" is NIL, and None is no annotation."""

    def mention(surface, names):
        start = text.index(surface)
        iris = None if names is None else tuple(KB + name for name in names.split())
        return Mention(start, start + len(surface), entities=iris)

    return Document(text, tuple(mention(*pair) for pair in gold.items()))


def values(group):
    return {name: estimate and estimate.value for name, estimate in group.items()}


RANKINGS = {
    "a": [0.95, "Paris"],
    "b": [0.91, "Texas", "Dallas"],
    "c": [0.35, "Troy"],
    "d": [0.65, "Seine"],
    "f": [0.62, "Louvre"],
    "z": [0.99, "Hector"],
}
# a and f are right, b is outranked, c wrongly NIL, d wrongly linked, e rightly NIL; g has no candidate.
DOCUMENTS = [
    annotated("a b c d e g z", {"a": "Paris", "b": "Dallas", "c": "Troy", "d": "", "e": "", "g": "Helen"}),
    annotated("f", {"f": "Louvre"}),
]


def test_the_thesis_counts_nil_in_accuracy_but_not_in_precision_and_recall(score):
    assert values(score(DOCUMENTS, RANKINGS).measures["given"]) == approx(
        {
            "accuracy": 3 / 7,
            "macro_accuracy": (2 / 6 + 1) / 2,
            "precision": 2 / 4,
            "recall": 2 / 5,
            "f1": 2 * (2 / 4) * (2 / 5) / (2 / 4 + 2 / 5),
            "macro_precision": (1 / 3 + 1) / 2,
            "macro_recall": (1 / 4 + 1) / 2,
            "macro_f1": (2 / 7 + 1) / 2,
        }
    )


def test_d2kb_takes_nil_as_an_answer_like_any_other(score):
    measures = score(DOCUMENTS, RANKINGS).measures
    d2kb, nil = values(measures["d2kb"]), values(measures["nil"])

    assert [d2kb["precision"], d2kb["recall"], d2kb["f1"]] == approx([3 / 7] * 3)
    assert [nil["precision"], nil["recall"]] == approx([1 / 3, 1 / 2])


def test_forced_answers_give_in_kb_accuracy_and_the_calibration_error(score):
    forced = values(score(DOCUMENTS, RANKINGS).measures["forced"])

    assert forced["accuracy"] == approx(3 / 5)
    assert forced["candidate_recall"] == approx(4 / 5)
    gaps = [0.95 + 0.91 - 1, 0.65 + 0.62 - 1, 1 - 0.35]
    assert forced["calibration_error"] == approx(sum(gaps) / 5)


def test_a_threshold_moves_the_answers_but_not_the_forced_ones(score):
    measures = score(DOCUMENTS, RANKINGS, min_confidence=0.93).measures

    assert values(measures["given"])["precision"] == 1
    assert values(measures["a2kb_strong"])["precision"] == approx(1 / 2)
    assert values(measures["forced"])["accuracy"] == approx(3 / 5)


def test_the_curves_hold_each_bin_and_each_threshold(score):
    method = score(DOCUMENTS, RANKINGS)
    points = {point.min_confidence: (point.precision, point.recall) for point in method.thresholds}

    assert [(b.answers, round(b.confidence, 3), b.accuracy) for b in method.reliability] == [
        (1, 0.35, 1),
        (2, 0.635, 0.5),
        (2, 0.93, 0.5),
    ]
    assert [points[0.35], points[0.4], points[0.95]] == [(3 / 5, 3 / 5), (2 / 4, 2 / 5), (1, 1 / 5)]
    assert 1.0 not in points


def test_ranking_measures_look_at_the_best_k(score):
    ranking = [0.9, "Paris", "Texas", "Troy", "Seine", "Dallas"]
    document = annotated("a b", {"a": "Texas Seine Dallas", "b": "Dallas"})

    forced = values(score(document, {"a": ranking, "b": ranking}, k=4).measures["forced"])

    assert forced["mrr_at_k"] == approx((1 / 2 + 0) / 2)
    assert forced["recall_at_k"] == approx((2 / 3 + 0) / 2)
    assert forced["map_at_k"] == approx(((1 / 2 + 2 / 4) / 3 + 0) / 2)
    assert forced["candidate_recall"] == 1


def test_a2kb_matches_exact_spans_strongly_and_overlaps_weakly(score):
    document = annotated("a x b c d e", {"a": "Paris", "x b": "Texas", "b c": "Texas", "d": "", "e": "Troy"})
    rankings = {"a": [0.9, "Paris"], "b": [0.9, "Texas"], "e": [0.9, "Seine"]}

    measures = score(document, rankings).measures

    found = {name: values(group) for name, group in measures.items() if name.startswith("a2kb")}
    assert {name: (group["precision"], group["recall"]) for name, group in found.items()} == {
        "a2kb_strong": (1 / 3, 1 / 5),
        "a2kb_strong_in_kb": (1 / 3, 1 / 4),
        "a2kb_weak": (2 / 3, 2 / 5),  # b overlaps two gold spans, and counts once
        "a2kb_weak_in_kb": (2 / 3, 2 / 4),
    }


def test_spans_that_only_touch_do_not_overlap(score):
    document = annotated("(a)", {"(": "Paris", ")": "Paris"})

    assert score(document, RANKINGS).measures["a2kb_weak"]["recall"].value == 0


def test_a_document_that_names_nothing_scores_full_marks_only_if_nothing_is_found(score):
    documents = [annotated("a", {"a": "Paris"}), annotated("quiet", {}), annotated("z", {})]

    measures = score(documents, RANKINGS).measures

    assert measures["a2kb_strong"]["macro_f1"].value == approx((1 + 1 + 0) / 3)
    assert measures["given"]["macro_accuracy"].value == 1
    assert measures["nil"]["recall"] is None


def test_what_has_no_annotation_is_not_scored(score):
    documents = [annotated("a z", {"a": "Paris", "z": None}), Document("z")]

    measures = score(documents, RANKINGS).measures

    assert measures["given"]["accuracy"].value == measures["a2kb_strong"]["precision"].value == 1


def test_each_error_has_the_cause_that_came_first(score):
    more = annotated("b a f", {"b": "Dallas", "a": "Atlantis", "f": "Troy"})

    errors = score([*DOCUMENTS, more], RANKINGS).errors

    surfaces = {
        task: {cause: "".join(e.surface * e.count for e in made.examples) for cause, made in causes.items()}
        for task, causes in errors.items()
    }
    both = {"gold_not_in_kb": "a", "outranked": "bb", "missed_nil": "d"}
    assert surfaces == {
        "given": both
        | {"not_spotted": "", "gold_not_a_candidate": "gf", "wrong_nil": "c", "spurious_span": ""},
        "found": both
        | {"not_spotted": "cg", "gold_not_a_candidate": "f", "wrong_nil": "", "spurious_span": "z"},
    }
    assert errors["given"]["outranked"].count == 2


def test_the_most_frequent_example_comes_first(score):
    documents = [annotated(word, {word: "Paris"}) for word in "pqq"]

    examples = score(documents, {}).errors["given"]["gold_not_a_candidate"].examples

    assert [(e.surface, e.count, e.document) for e in examples] == [
        ("q", 2, "document 2"),
        ("p", 1, "document 1"),
    ]


def test_intervals_resample_whole_documents(score):
    right, wrong = annotated("a a", {"a": "Paris", "a a": ""}), annotated("b z", {"b": "Troy", "z": "Troy"})

    accuracy = score([right, wrong] * 50, RANKINGS).measures["given"]["accuracy"]

    # 100 fair coins have a standard error of 0.05. As 200 separate mentions it would be 0.035.
    assert (accuracy.low, accuracy.high) == approx((0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=0.015)


def test_the_seed_fixes_the_intervals(score):
    first, again, other = (score(DOCUMENTS * 9, RANKINGS, seed=seed).measures for seed in (1, 1, 2))

    assert first == again != other


def test_a_difference_is_paired_by_document(sample):
    documents = [annotated("a b", {"a": name, "b": "Dallas"}) for name in ["Paris", "Troy"] * 5]
    linker = Scripted(sample.index, {"prior": RANKINGS, "doser": RANKINGS | {"b": [0.9, "Dallas"]}})

    prior, doser = evaluate(linker, documents, methods=["prior", "doser"]).methods.values()

    gain, alone = doser.difference["given"]["accuracy"], doser.measures["given"]["accuracy"]
    assert (gain.low, gain.value, gain.high) == approx((0.5, 0.5, 0.5))
    assert alone.high - alone.low > 0.2
    assert prior.difference is None
