import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

from linker import InputError, Linker

KB = "http://example.org/kb/"
TEXAN = "From Dallas we drove across Texas to Paris with Zorblat."
NAMES = {"Dallas": "GPE", "Texas": "GPE", "Paris": "GPE", "Zorblat": "PERSON"}


@pytest.fixture
def pipeline(sample_dir):
    def make(names=NAMES, ruler="entity_ruler", **config):
        nlp = spacy.blank("en")
        if names:
            patterns = [{"label": label, "pattern": name} for name, label in names.items()]
            nlp.add_pipe(ruler).add_patterns(patterns)
        nlp.add_pipe("doser", config={"directory": str(sample_dir), "method": "doser"} | config)
        return nlp

    return make


def links(spans):
    return {span.text: span.kb_id_.removeprefix(KB) for span in spans}


def test_the_spans_of_a_ner_are_linked_together(pipeline, sample):
    ents = pipeline(top=2)(TEXAN).ents
    paris = sample.link(TEXAN, [(e.start_char, e.end_char) for e in ents], method="doser")[2]

    assert links(ents) == {"Dallas": "Dallas", "Texas": "Texas", "Paris": "Paris_Texas", "Zorblat": "NIL"}
    assert {span.text: span.label_ for span in ents} == NAMES
    assert (ents[2]._.doser_confidence, ents[2]._.doser_label) == (paris.confidence, paris.label)
    best, _ = ents[2]._.doser_ranking
    assert best["entity"] == paris.entity


def test_other_labels_are_left_alone(pipeline):
    ents = pipeline({"Dallas": "GPE", "Texas": "ORG"}, labels=["GPE"])(TEXAN).ents

    assert links(ents) == {"Dallas": "Dallas", "Texas": ""}
    assert ents[1]._.doser_confidence is None


def test_a_label_restricts_its_spans_to_a_type_and_context_still_counts(pipeline):
    names = {"Paris": "GPE", "Texas": "LOC", "Dallas": "LOC"}

    assert links(pipeline(names, types={"GPE": "Place"})(TEXAN).ents)["Paris"] == "Paris_Texas"
    assert links(pipeline(names, types={"GPE": ["Planet"]})(TEXAN).ents) == {
        "Dallas": "Dallas",
        "Texas": "Texas",
        "Paris": "NIL",
    }


def test_a_span_group_is_linked_and_keeps_its_attributes(pipeline):
    nlp = pipeline({"Eiffel Tower": "FAC", "Tower": "FAC"}, "span_ruler", spans_key="ruler")
    doc = nlp("The Eiffel Tower", disable=["doser"])
    doc.spans["ruler"].attrs["scores"] = [0.9, 0.2]

    group = nlp.get_pipe("doser")(doc).spans["ruler"]

    assert links(group)["Eiffel Tower"] == "Eiffel_Tower"
    assert (len(group), group.attrs) == (2, {"scores": [0.9, 0.2]})


def test_on_request_it_spots_and_leaves_earlier_entities(pipeline):
    text = "From Dallas to Tbilisi"

    assert links(pipeline({}, spot=True)(text).ents) == {"Dallas": "Dallas", "Tbilisi": "Tbilisi"}
    assert links(pipeline(spot=True)(text).ents) == {"Dallas": "", "Tbilisi": "Tbilisi"}
    grouped = pipeline(spot=True, spans_key="kb")(text)
    assert links(grouped.spans["kb"])["Dallas"] == "Dallas"


def test_mentions_inside_one_token_give_one_entity(pipeline):
    nlp = pipeline({}, spot=True)

    assert links(nlp(Doc(nlp.vocab, ["Dallas/Tbilisi"])).ents) == {"Dallas/Tbilisi": "Dallas"}


def test_pipe_links_a_batch_in_one_call(pipeline, monkeypatch):
    nlp, texts, calls = pipeline(), [TEXAN, "", "Paris", "no names", "Texas"], []
    singly = [links(nlp(text).ents) for text in texts]
    link_all = Linker.link_all
    monkeypatch.setattr(
        Linker, "link_all", lambda *args, **options: calls.append(1) or link_all(*args, **options)
    )

    assert [links(doc.ents) for doc in nlp.pipe(texts, batch_size=3)] == singly
    assert len(calls) == 2


def test_documents_and_the_component_can_cross_to_a_worker(pipeline):
    nlp = pipeline(top=3)
    component = pickle.loads(pickle.dumps(nlp.get_pipe("doser")))

    doc = Doc(nlp.vocab).from_bytes(component(nlp(TEXAN, disable=["doser"])).to_bytes())

    assert doc.ents[2].kb_id_ == doc.ents[2]._.doser_ranking[0]["entity"] == KB + "Paris_Texas"


def test_a_saved_pipeline_loads_with_no_import_of_ours(pipeline, tmp_path):
    pipeline(types={"GPE": "Place"}).to_disk(tmp_path / "nlp")
    program = f"import spacy; print(spacy.load('nlp')({TEXAN!r}).ents[2].kb_id_)"

    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)

    assert done.stdout.strip() == KB + "Paris_Texas", done.stderr


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"types": {"GPE": "Plaec"}}, "has the type 'Plaec'"),
        ({"method": "best"}, "'best' is unknown"),
        ({"spot": True, "labels": ["GPE"]}, "Leave them out"),
    ],
)
def test_a_bad_setting_fails_when_the_component_is_added(pipeline, config, message):
    with pytest.raises(InputError, match=message):
        pipeline(**config)


@pytest.mark.parametrize("config", [{}, {"spans_key": "sc"}])
def test_a_pipeline_without_a_ner_says_so(pipeline, config):
    with pytest.raises(InputError, match="Add a NER"):
        pipeline({}, **config)(TEXAN)
