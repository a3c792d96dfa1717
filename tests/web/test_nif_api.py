import json
from io import BytesIO

import pytest
import rdflib
from rdflib import URIRef

from linker.documents.reading import parse_documents
from linker.documents.vocabulary import ITSRDF, NIF

KB = "http://example.org/kb/"
TEXT = "Dallas and Fort Worth are in Texas."
CONTEXT = f"""@prefix nif: <{NIF}> .
<http://example.org/d#char=0,35> a nif:Context ; nif:isString "{TEXT}" .
"""
SPAN = """<http://example.org/d#char=0,6> a nif:Phrase ; nif:anchorOf "Dallas" ;
    nif:beginIndex 0 ; nif:endIndex 6 ; nif:referenceContext <http://example.org/d#char=0,35> .
"""
ALL = [KB + "Dallas", KB + "Fort_Worth", KB + "Texas"]


def entities(response, syntax="turtle"):
    assert response.status_code == 200, response.text
    (document,) = parse_documents(response.data, syntax, name="reply")
    return [entity for mention in document.mentions or () for entity in mention.entities]


def stored(linker):
    out = BytesIO()
    linker.results.export(out, all_versions=True, output_format="ntriples")
    return out.getvalue()


def post_text(client, text=TEXT, **parameters):
    return client.post("/nif", data=text, content_type="text/plain", query_string=parameters)


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("/nif", CONTEXT, ALL),
        ("/nif", CONTEXT + SPAN, ALL[:1]),
        ("/nif/d2kb", CONTEXT, []),
        ("/nif/d2kb", CONTEXT + SPAN, ALL[:1]),
        ("/nif/a2kb", CONTEXT + SPAN, ALL),
    ],
)
def test_the_url_and_the_spans_choose_the_task(client, path, body, expected):
    assert entities(client.post(path, data=body, content_type="text/turtle;charset=UTF-8")) == expected


def test_the_older_turtle_media_type_works_both_ways(client):
    old = "application/x-turtle"
    response = client.post("/nif", data=CONTEXT, content_type=old, headers={"Accept": old})

    assert (response.mimetype, entities(response)) == (old, ALL)


@pytest.mark.parametrize(
    "names",
    [("input", "informat", "intype", "outformat", "urischeme", "prefix"), "iftoup"],
    ids=["long", "short"],
)
@pytest.mark.parametrize("place", ["url", "form", "multipart"])
def test_the_web_api_parameters_work_in_every_place(client, names, place):
    values = (TEXT, "text", "direct", "ntriples", "OffsetBasedString", "http://example.org/d/")
    parameters = dict(zip(names, values, strict=True))
    if place == "url":
        response = client.get("/nif", query_string=parameters)
    else:
        content_type = "multipart/form-data" if place == "multipart" else None
        response = client.post("/nif", data=parameters, content_type=content_type)

    assert (response.mimetype, entities(response, "ntriples")) == ("application/n-triples", ALL)
    assert "<http://example.org/d/offset_0_6>" in response.text


@pytest.mark.parametrize(
    ("media_type", "syntax"),
    [
        ("application/ld+json", "json-ld"),
        ("application/rdf+xml", "rdfxml"),
        ("application/n-triples", "ntriples"),
    ],
)
def test_headers_stand_in_for_the_format_parameters(client, media_type, syntax):
    body = rdflib.Graph().parse(data=CONTEXT).serialize(format=media_type)
    response = client.post("/nif", data=body, content_type=media_type, headers={"Accept": media_type})

    assert (response.mimetype, entities(response, syntax)) == (media_type, ALL)


def test_json_lines_are_answered_in_kind(client):
    response = client.post("/nif", data=json.dumps({"text": TEXT}), content_type="application/json")

    assert [mention["entity"] for mention in json.loads(response.data)["mentions"]] == ALL


def test_the_text_comes_back_untouched_from_any_supported_charset(client):
    text = " Zürich\r\n"
    response = client.post(
        "/nif?o=text", data=text.encode("latin-1"), content_type="text/plain; charset=ISO-8859-1"
    )

    assert response.text == text


def test_a_form_of_5000_words_is_linked_to_its_end(client):
    text = "Nothing much happened that day. " * 1000 + "Then we saw Fort Worth."

    assert entities(client.post("/nif", data={"i": text, "f": "text"}))[-1] == KB + "Fort_Worth"


def test_a_confidence_of_zero_is_not_taken_for_unset(client, linker, monkeypatch):
    seen = []
    monkeypatch.setattr(linker, "link_all", lambda documents, **options: seen.append(options) or [])
    post_text(client, **{"min-confidence": "0"})
    post_text(client)

    assert [options["min_confidence"] for options in seen] == [0, None]


def test_our_parameters_reach_the_linker(client):
    assert entities(post_text(client, type="State")) == ALL[2:]
    assert entities(post_text(client, type=["State", "City"], source="kb.ttl")) == ALL
    graph = rdflib.Graph().parse(data=post_text(client, method="prior", explain="true").data)
    assert (None, URIRef(ITSRDF + "taAnnotatorsRef"), URIRef("urn:doser:annotator:prior")) in graph
    assert (None, URIRef(NIF + "annotationUnit"), None) in graph


def test_a_get_and_store_false_store_nothing(client, linker):
    replies = [
        client.get("/nif", query_string={"i": CONTEXT, "store": "true"}),
        post_text(client, store="false"),
    ]

    assert [(entities(reply), reply.headers["Doser-Storage"]) for reply in replies] == [(ALL, "none")] * 2
    assert stored(linker) == b""


def test_the_reply_says_what_was_stored_in_headers_that_any_client_can_read(client):
    prefix = "http://example.org/東京#"
    replies = [
        post_text(client, prefix=prefix),
        post_text(client, prefix=prefix),
        post_text(client, prefix=prefix, type="State"),
        post_text(client, "Waco.", prefix=prefix),
    ]

    assert [(reply.headers["Doser-Storage"], reply.headers.get("Doser-Superseded")) for reply in replies] == [
        ("stored=1", None),
        ("unchanged=1", None),
        ("updated=1", None),
        ("superseded=1", "<http://example.org/%E6%9D%B1%E4%BA%AC#>"),
    ]


def test_the_header_stays_short_when_many_documents_are_superseded(client):
    for text in ("Waco.", "Dallas."):
        lines = "\n".join(json.dumps({"id": f"document-{n}", "text": text}) for n in range(200))
        reply = client.post("/nif", data=lines, content_type="application/x-ndjson")

    assert reply.headers["Doser-Storage"] == "superseded=200"
    assert len(reply.headers["Doser-Superseded"]) <= 2000
    assert reply.headers["Doser-Superseded"].endswith("#>")


@pytest.mark.parametrize(
    ("query", "content_type", "body", "status", "message"),
    [
        ("", "text/turtle", CONTEXT + "<a> <b>", 400, "the request body, line 3"),
        ("", "text/turtle", CONTEXT + SPAN.replace("Dallas", "Austin"), 400, "Austin"),
        ("", "text/turtle", CONTEXT + SPAN.replace("endIndex 6", "endIndex 99"), 400, "99"),
        ("", "text/turtle", "", 400, "no input"),
        ("", "text/plain", b"caf\xe9", 400, "UTF-8"),
        ("", "text/plain;charset=klingon", TEXT, 415, "klingon"),
        ("", "application/pdf", "%PDF", 415, "text/turtle"),
        ("", "application/x-www-form-urlencoded", TEXT, 400, "Content-Type"),
        ("i=Waco", "text/plain", TEXT, 400, "both"),
        ("intype=url", "text/plain", "a-location", 400, "direct"),
        ("t=file", "text/plain", "a-location", 400, "direct"),
        ("f=pdf", "text/plain", TEXT, 400, "informat"),
        ("o=html", "text/plain", TEXT, 400, "outformat"),
        ("o=text&outformat=turtle", "text/plain", TEXT, 400, "Give one"),
        ("o=rdfxml", "text/plain", "Waco\f", 400, "RDF/XML"),
        ("u=Other", "text/plain", TEXT, 400, "RFC5147String"),
        ("p=no+iri", "text/plain", TEXT, 400, "prefix"),
        ("method=guess", "text/plain", TEXT, 400, "guess"),
        ("type=Dragon", "text/plain", TEXT, 400, "Dragon"),
        ("source=other.ttl", "text/plain", TEXT, 400, "other.ttl"),
        ("min-confidence=nan", "text/plain", TEXT, 400, "0 to 1"),
        ("store=never", "text/plain", TEXT, 400, "false"),
        ("stor=false", "text/plain", TEXT, 400, "'stor' is unknown"),
    ],
)
def test_bad_input_gets_a_plain_reason_and_stores_nothing(
    client, linker, query, content_type, body, status, message
):
    response = client.post(f"/nif?{query}", data=body, content_type=content_type)

    assert (response.status_code, response.mimetype) == (status, "text/plain")
    assert message in response.text
    assert stored(linker) == b""


def test_an_unacceptable_reply_is_not_made(client):
    response = client.post("/nif", data=CONTEXT, content_type="text/turtle", headers={"Accept": "image/png"})

    assert response.status_code == 406


def test_the_health_check_counts_the_entities(client, linker):
    assert client.get("/health").json == {"status": "ok", "entities": linker.summary.entities}
    assert client.get("/nothing").mimetype == "text/plain"


def test_a_stored_text_is_answered_with_its_corrections(client, linker):
    post_text(client, prefix="http://example.org/d#")
    (entry,) = linker.results.entries()
    linker.results.correct(entry.key, KB + "Waco", span=(0, 6))

    assert entities(post_text(client, prefix="http://example.org/d#")) == [KB + "Waco", *ALL[1:]]
    assert entities(post_text(client, prefix="http://example.org/d#", store="false")) == ALL
    linker.results.undo_correction(entry.key, span=(0, 6))
    assert entities(post_text(client, prefix="http://example.org/d#")) == ALL


def test_a_stored_table_is_answered_with_its_corrections(client, linker):
    def post(store):
        return client.post(
            f"/table?store={store}", data="City\nDallas\nBerlin\n", content_type="text/csv"
        ).text

    post("true")
    (entry,) = linker.results.entries()
    linker.results.correct(entry.key, KB + "Waco", cell=(1, 0))

    assert KB + "Waco" in post("true")
    assert KB + "Waco" not in post("false")


def test_text_sent_as_a_form_is_told_the_header_that_it_lacks(client):
    reply = client.post("/nif", data="Some text.", content_type="application/x-www-form-urlencoded")

    assert reply.status_code == 400
    assert "-H 'Content-Type: text/plain'" in reply.text


def test_the_service_is_unavailable_while_its_folder_is_missing(client, linker, tmp_path):
    paths = ("/health", "/nif?f=text&i=Ulm", "/sparql?query=ASK{}")

    linker.directory.rename(tmp_path / "away")
    assert [client.get(path).status_code for path in paths] == [503] * 3
    (tmp_path / "away").rename(linker.directory)
    assert client.get("/health").status_code == 200
