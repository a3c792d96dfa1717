import json
import socket
import warnings
from xml.etree import ElementTree

import pytest
import spotlight
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from pynif import NIFCollection

from linker.web.app import create_app

KB = "http://example.org/kb/"
MIXED = "Albert Einstein lived in Berlin."
TEXTS = [
    ("It was so.", []),
    ('f(a){"x"}', []),
    ("We flew to Germany.", [("Germany", 11)]),
    ("😀 Berlin is in Germany.", [("Berlin", 2), ("Germany", 15)]),
]
SPOTS = '<annotation text="Dallas and Paris, Texas"><surfaceForm name="Paris" offset="11"/></annotation>'


@pytest.fixture(scope="module")
def ask(sample):
    client = create_app(sample).test_client()

    def post(task="annotate", accept="application/json", **form):
        return client.post(f"/rest/{task}", data=form, headers={"Accept": accept})

    return post


@pytest.fixture(scope="module")
def pipeline():
    with warnings.catch_warnings(action="ignore"):
        import spacy
        import spacy_dbpedia_spotlight  # noqa: F401

    def make(endpoint, process="annotate"):
        nlp = spacy.blank("en")
        nlp.add_pipe("dbpedia_spotlight", config={"dbpedia_rest_endpoint": endpoint, "process": process})
        return nlp

    return make


def linked(reply):
    assert reply.status_code == 200, reply.text
    return [resource["@URI"].removeprefix(KB) for resource in reply.json["Resources"]]


@pytest.mark.parametrize(("text", "expected"), TEXTS)
def test_pyspotlight_reads_the_annotations(server, text, expected):
    found = spotlight.annotate(server.url + "/rest/annotate", text, confidence=0.5)

    assert [(r["surfaceForm"], r["offset"], r["URI"]) for r in found] == [
        (name, offset, KB + name) for name, offset in expected
    ]
    assert all(0.5 <= r["similarityScore"] <= 1 and r["support"] > 0 for r in found)


@pytest.mark.parametrize(("text", "expected"), TEXTS)
def test_pyspotlight_reads_the_candidates(server, text, expected):
    def candidates():
        return spotlight.candidates(server.url + "/rest/candidates", text, confidence=0.5)

    if expected:
        assert [(f["name"], f["offset"], f["resource"]["label"]) for f in candidates()] == [
            (name, offset, name) for name, offset in expected
        ]
    else:  # the client has no other way to say so
        with pytest.raises(spotlight.SpotlightException, match="No surface forms"):
            candidates()


def test_pyspotlight_with_its_defaults_gets_every_sense_ranked(server):
    (form,) = spotlight.candidates(server.url + "/rest/candidates", "They spoke of Mercury.")

    scores = [resource["finalScore"] for resource in form["resource"]]
    assert len(scores) >= 3
    assert scores == sorted(scores, reverse=True)
    assert form["resource"][0]["percentageOfSecondRank"] == pytest.approx(scores[1] / scores[0], abs=1e-3)


def test_pyspotlight_filters_and_disambiguates_and_nothing_is_stored(server):
    filters = {"types": "DBpedia:Person", "coreferenceResolution": False}
    (person,) = spotlight.annotate(
        server.url + "/rest/annotate", MIXED, 0.5, 0, "LingPipeSpotter", filters=filters
    )
    (paris,) = spotlight.annotate(server.url + "/rest/disambiguate", SPOTS)

    assert person["surfaceForm"] == "Albert Einstein"
    assert (paris["URI"], paris["offset"]) == (KB + "Paris_Texas", 11)
    assert not server.ask("[] nif:isString []")


@pytest.mark.parametrize("process", ["annotate", "spot", "candidates"])
def test_the_spacy_client_reads_each_text(server, pipeline, process):
    nlp = pipeline(server.url + "/rest", process)

    for text, expected in TEXTS:
        entities = nlp(text).ents
        assert [(entity.text, entity.start_char) for entity in entities] == expected
        assert process == "spot" or all(entity.kb_id_.endswith(KB + entity.text) for entity in entities)


def test_both_clients_get_into_a_server_with_a_token(serve, linker, pipeline):
    server, header = serve(linker.directory, DOSER_TOKEN="sesame"), {"Authorization": "Bearer sesame"}
    url = json.loads(server.call("GET", "/lookup-urls", headers=header).text)["spotlight"]

    assert spotlight.annotate(server.url + "/rest/annotate", "Germany", headers=header)
    assert [entity.kb_id_ for entity in pipeline(url)("We flew to Germany.").ents] == [KB + "Germany"]
    assert server.call("GET", "/rest/annotate?text=Germany").status == 401


def test_the_threshold_acts_on_the_score_shown_and_zero_is_zero(ask):
    text = "They spoke of Mercury."
    reply = ask(text=text, confidence=0)
    score = float(reply.json["Resources"][0]["@similarityScore"])

    assert (reply.json["@confidence"], ask(text=text).json["@confidence"]) == ("0.0", "0.5")
    assert score < 0.5
    assert linked(ask(text=text, confidence=score))
    assert linked(ask(text=text, confidence=score + 0.001)) == linked(ask(text=text)) == []
    assert ask("spot", text=text, confidence=score + 0.001).json["annotation"]["surfaceForm"]


@pytest.mark.parametrize(
    ("types", "policy", "expected"),
    [
        ("DBpedia:Place", "whitelist", ["Berlin"]),
        ("http://example.org/ontology/City", "", ["Berlin"]),
        ("Place", "blacklist", ["Albert_Einstein"]),
        ("Place, Person", "whitelist", ["Albert_Einstein", "Berlin"]),
        ("Place,Person", "blacklist", []),
        ("", "blacklist", ["Albert_Einstein", "Berlin"]),
    ],
)
def test_types_filter_with_their_subclasses(ask, types, policy, expected):
    forms = (
        ask("candidates", text=MIXED, types=types, policy=policy).json["annotation"].get("surfaceForm", [])
    )

    assert linked(ask(text=MIXED, types=types, policy=policy)) == expected
    assert [form["resource"]["@uri"].removeprefix(KB) for form in forms] == expected


def test_a_link_is_kept_if_its_support_is_above_the_parameter(ask):
    support = int(ask(text="Germany").json["Resources"][0]["@support"])

    assert linked(ask(text="Germany", support=support - 1)) == linked(ask(text="Germany", support=-1)) != []
    assert linked(ask(text="Germany", support=support)) == []


def test_dbpedias_names_are_spelt_as_spotlight_spells_them(build):
    linker = build(
        """<http://dbpedia.org/resource/Ulm> rdfs:label "Ulm" ; a <http://dbpedia.org/ontology/City> .
        <http://dbpedia.org/ontology/City> rdfs:subClassOf <http://schema.org/Place> ."""
    )
    reply = create_app(linker).test_client().get("/rest/candidates?text=Rain+fell+on+Ulm&confidence=0")

    (form,) = reply.json["annotation"]["surfaceForm"]
    assert (form["resource"]["@uri"], form["resource"]["@types"]) == ("Ulm", "DBpedia:City, Schema:Place")


@given(st.text(st.characters(codec="utf-8"), max_size=20))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_any_text_gives_json_and_xml_with_true_offsets(ask, noise):
    text = f"{noise}\x0c\r\n We flew to Germany."
    reply, xml = ask(text=text).json, ElementTree.fromstring(ask(accept="text/xml", text=text).data)

    assert reply["@text"] == text
    assert text[int(reply["Resources"][-1]["@offset"]) :] == "Germany."
    assert xml.get("text")[int(xml.findall("Resources/Resource")[-1].get("offset")) :] == "Germany."


def test_the_xml_of_spot_is_what_disambiguate_takes(ask):
    spots = ask("spot", accept="text/xml", text="😀 Berlin\nis in Germany.").text

    assert linked(ask("disambiguate", text=spots)) == ["Berlin", "Germany"]
    assert linked(ask(text=spots, spotter="SpotXmlParser")) == ["Berlin", "Germany"]


def test_html_links_the_names_and_keeps_the_text_as_text(ask):
    text = "<script>alert(1)</script> We flew to Germany & back."
    page = html.fromstring(ask(accept="text/html", text=text).text)

    assert page.find(".//div").text_content().strip() == text
    assert [(a.text, a.get("href")) for a in page.iter("a")] == [("Germany", KB + "Germany")]


def test_an_iri_that_is_a_script_is_no_link(build):
    client = create_app(build('<javascript:alert(1)> rdfs:label "Brindle Ltd" .')).test_client()
    reply = client.get("/rest/annotate?text=Brindle+Ltd&confidence=0", headers={"Accept": "text/html"})

    assert [(a.text, a.get("href")) for a in html.fromstring(reply.text).iter("a")] == [("Brindle Ltd", None)]


def test_nif_has_the_links_that_pass_the_filters(ask):
    reply = ask(accept="text/turtle", text=MIXED, types="Place", prefix="http://example.org/d#")

    (context,) = NIFCollection.loads(reply.text, format="turtle").contexts
    assert str(context.uri) == "http://example.org/d#char=0,32"
    assert [phrase.taIdentRef for phrase in context.phrases] == [KB + "Berlin"]


def test_a_form_of_5000_words_is_linked_to_its_end(ask):
    assert linked(ask(text="It was so and so. " * 1000 + "We flew to Germany.")) == ["Germany"]


@pytest.mark.parametrize(
    ("task", "form", "reason"),
    [
        ("annotate", {"text": None}, "no parameter `text`"),
        ("annotate", {"confidence": "1.5"}, "from 0 to 1"),
        ("annotate", {"support": "many"}, "whole number"),
        ("annotate", {"types": "DBpedia:Plaec"}, "closest are: Place"),
        ("annotate", {"types": "Plaec", "policy": "blacklist"}, "closest are: Place"),
        ("annotate", {"policy": "greylist"}, "whitelist, blacklist"),
        ("annotate", {"sparql": "SELECT ?x { ?x a ?y }"}, "not supported"),
        ("annotate", {"spotter": "WikiMarkupSpotter"}, "not supported"),
        ("annotate", {"disambiguator": "Occurrences"}, "default, document"),
        ("spot", {"confidance": "0"}, "'confidance' is unknown"),
        ("disambiguate", {}, "must be XML"),
        ("disambiguate", {"text": "<annotation"}, "not well-formed"),
        ("disambiguate", {"text": "<html/>"}, "must have this form"),
        ("disambiguate", {"text": SPOTS.replace("11", "10")}, "at offset 10 the text has ' Pari'"),
        ("disambiguate", {"text": SPOTS.replace("11", "-1")}, "whole number"),
        ("disambiguate", {"text": '<!DOCTYPE a [<!ENTITY e "x">]>' + SPOTS}, "DOCTYPE is refused"),
    ],
)
def test_what_cannot_be_honoured_is_refused_with_a_reason(ask, task, form, reason):
    reply = ask(task, **{"text": MIXED} | form)

    assert (reply.status_code, reply.mimetype) == (400, "text/plain")
    assert reason in reply.text


def test_candidates_do_not_come_as_nif(ask):
    assert ask("candidates", accept="text/turtle", text=MIXED).status_code == 406


def test_a_url_is_refused_and_nobody_is_called(ask):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reply = ask(url=f"http://127.0.0.1:{listener.getsockname()[1]}/")

        assert reply.status_code == 400
        assert "no URL is fetched" in reply.text
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
