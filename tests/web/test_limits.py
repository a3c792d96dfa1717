"""Small inputs that would cost much. A real worker, under a cap on memory, must refuse them and live."""

import gzip
import json
import resource
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
import requests

from linker import Document, InputError, Linker, Mention
from linker.documents import limits
from tests.web.conftest import serving

MEMORY, SECONDS = 1536 << 20, 60
KB = "http://example.org/kb/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
LONG = "http://example.org/" + "x" * 400_000 + "/"
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:a="a:"'
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
MEDIA_TYPES = {"ttl": "text/turtle", "rdf": "application/rdf+xml", "jsonld": "application/ld+json"}


def entity_bomb():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return (
        f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "boom">{entities}]>'
        f'<rdf:RDF {RDF}><rdf:Description rdf:about="a:a"><a:b>&e10;</a:b></rdf:Description></rdf:RDF>'
    )


def terms_defined_by_one_another():
    return json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(30_000)}})


def long_terms():
    return json.dumps({"@context": {"p": LONG} | {f"t{n}": f"p:{n}" for n in range(990)}, "@graph": []})


RDF_BOMBS = {
    "entities": ("rdf", entity_bomb, "DOCTYPE is refused"),
    "triple terms": ("ttl", lambda: "<a:a> <a:b> " + "<<( <a:a> <a:b> " * 50_000, "nested more than 64"),
    "objects": ("jsonld", lambda: '{"a:b":' * 20_000 + "1" + "}" * 20_000, "nested more than 64"),
    "elements": ("rdf", lambda: f"<rdf:RDF {RDF}>" + "<a:a><a:b>" * 50_000, "nested more than 64"),
    "chain of terms": ("jsonld", terms_defined_by_one_another, "more than 1000 keys"),
    "long terms": ("jsonld", long_terms, "parsing it passes the limit"),
    "prefix": (
        "ttl",
        lambda: f"@prefix a: <{LONG}> . a:a a:b a:c{',a:c' * 90_000} .",
        "triples pass the limit",
    ),
    "short prefix": (
        "ttl",
        lambda: f"@prefix a: <{LONG[:20_000]}> . a:a a:b a:c{',a:c' * 9000} .",
        "triples pass the limit",
    ),
    "base": (
        "ttl",
        lambda: f"BASE <{LONG}> " + "".join(f"PREFIX p{n}: <a> " for n in range(20_000)),
        "parsing it passes the limit",
    ),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


@pytest.fixture(scope="module")
def post(served_dir):
    with serving(served_dir, "--workers", "1") as server:
        requests.get(f"{server.url}/health", timeout=SECONDS).raise_for_status()
        (worker,) = psutil.Process(server.process.pid).children()
        if sys.platform == "linux":  # macOS has no way to cap another process
            worker.rlimit(psutil.RLIMIT_DATA, (MEMORY, MEMORY))

        def send(route, media_type, body):
            reply = requests.post(
                server.url + route, body, headers={"Content-Type": media_type}, timeout=SECONDS
            )
            assert psutil.Process(server.process.pid).children() == [worker]
            return reply

        yield send
        assert requests.get(f"{server.url}/api/documents", timeout=SECONDS).json()["total"] == 0


@pytest.mark.parametrize(("suffix", "make", "words"), RDF_BOMBS.values(), ids=RDF_BOMBS)
def test_rdf_that_would_kill_its_parser_is_refused_on_each_route(post, suffix, make, words):
    for route in ("/nif", f"/api/file?name=bomb.{suffix}"):
        reply = post(route, MEDIA_TYPES[suffix], make())

        assert reply.status_code in (400, 413)
        assert words in reply.text


def test_the_command_line_gives_a_message_for_each_of_them(sample_dir, tmp_path):
    for number, (suffix, make, words) in enumerate(RDF_BOMBS.values()):
        (file := tmp_path / f"{number}.{suffix}").write_text(make())
        command = [Path(sys.executable).with_name("doser"), "link", sample_dir, file]
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, preexec_fn=cap_memory)

        assert (done.returncode, done.stdout) == (1, "")
        assert words in done.stderr
        assert file.name in done.stderr


def spans(count, length, **more):
    mentions = [{"start": n, "end": n + length, **more} for n in range(count)]
    return {"text": "Waco " * ((count + length) // 5 + 1), "mentions": mentions}


def workbook_of_zeros():
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(201 << 20))
    return out.getvalue()


def contexts(count):
    prefix = "@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> ."
    return prefix + "".join(f'<a:{n}> nif:isString "a" .' for n in range(count))


def page(cell, rows):
    return f"<table><tr><th>A</th><th>B</th></tr><tr>{cell}</tr>{'<tr><td>a</td></tr>' * rows}</table>"


def spots(opening, inside=""):
    return urlencode({"text": f'{opening} text="Waco">{inside}</annotation>'})


def queries(*properties):
    return urlencode({"queries": json.dumps({"q": {"query": "Paris", "properties": properties}})})


TEXT, TSV, HTML = "text/plain", "text/tab-separated-values", "text/html"
COSTLY = {
    "body": ("/nif", TEXT, lambda: bytes((32 << 20) + 1), "limit of 32 MB"),
    "text": ("/nif", TEXT, lambda: "a" * 20_000_001, "limit is 20,000,000. Split it"),
    "text in a form": ("/rest/annotate", FORM, lambda: "text=" + "a" * 20_000_001, "limit is 20,000,000"),
    "fields": ("/nif", FORM, lambda: "a&" * 10_000_000, "limit is 10,000"),
    "span": ("/api/link", JSON, lambda: json.dumps(spans(1, 10_001)), "limit is 10,000. Mark only"),
    "overlaps": ("/nif", JSON, lambda: json.dumps(spans(2001, 10_000)), "Give fewer that overlap"),
    "overlaps in all": (
        "/nif",
        JSON,
        lambda: json.dumps([spans(1001, 10_000)] * 2),
        "Give fewer that overlap",
    ),
    "mentions": ("/api/link", JSON, lambda: json.dumps(spans(500_001, 1)), "limit is 500,000"),
    "candidates": ("/nif", JSON, lambda: json.dumps(spans(1, 4, candidates=["a"] * 10_001)), "10,001 cand"),
    "rankings": (
        *("/api/link", JSON),
        lambda: json.dumps(spans(20_001, 4) | {"explain": True, "top": 100}),
        "lower `top`",
    ),
    "id": ("/nif", JSON, lambda: json.dumps({"id": LONG, "text": "Waco"}), "limit is 2,000. Shorten"),
    "id of many": ("/nif", JSON, lambda: json.dumps(spans(30_000, 4) | {"id": LONG[:2000]}), "shorter id"),
    "lines": ("/nif", JSON, lambda: '{"text":""}\n' * 2_000_000, "limit of 100,000"),
    "contexts": ("/nif", "text/turtle", lambda: contexts(100_001), "limit of 100,000"),
    "workbook": ("/table?informat=xlsx", "application/zip", workbook_of_zeros, "limit of 200 MB"),
    "gzip": ("/api/file?name=a.csv.gz", TEXT, lambda: gzip.compress(bytes(1 << 24)) * 500, "limit of 200 MB"),
    "colspan": ("/table", HTML, lambda: page("<td colspan=1000>a</td>" * 10, 1000), "5,000,000 cells"),
    "rowspan": (
        "/table",
        HTML,
        lambda: page(f"<td rowspan=0>{LONG}</td>", 30_000),
        "characters in its cells",
    ),
    "tables": ("/table", HTML, lambda: page("<td>a</td><td>b</td>", 1) * 1001, "1,001 tables"),
    "ragged": (
        "/api/table",
        JSON,
        lambda: json.dumps({"rows": [["a"] * 9999] + [["a"]] * 9999}),
        "5,000,000",
    ),
    "columns": ("/api/table", JSON, lambda: json.dumps({"rows": [["a"] * 16_385] * 2}), "limit is 16,384"),
    "linked cells": ("/table?columns=0,1", TSV, lambda: "A\tB\n" + "Waco\tUlm\n" * 500_001, "cells to link"),
    "named": ("/table?columns=" + "0," * 1000 + "0", TSV, lambda: "City\nWaco\n", "names in `columns`"),
    "values": ("/reconcile", FORM, lambda: queries({"pid": "a", "v": [1] * 1001}), "at most 1,000"),
}
DEEP = "[" * 100_000 + "]" * 100_000
NESTED = {
    "JSON Lines": ("/nif", JSON, f'{{"text": "", "more": {DEEP}}}', "nested more than 64"),
    "API": ("/api/table", JSON, f'{{"rows": {DEEP}}}', "The request body"),
    "queries": ("/reconcile", FORM, f'queries={{"q": {{"more": {DEEP}}}}}', "nested more than 64"),
    "spots": ("/rest/disambiguate", FORM, spots("<annotation", "<a>" * 100_000), "nested more than 64"),
    "defaults": (
        *("/rest/disambiguate", FORM),
        spots(f'<!DOCTYPE a [<!ATTLIST a b CDATA "{LONG}">]><annotation', "<a/>" * 100_000),
        "DOCTYPE is refused",
    ),
    "namespace": (
        *("/rest/disambiguate", FORM),
        spots(f'<annotation xmlns="{LONG}"', "".join(f"<a{n}/>" for n in range(20_000))),
        "must have this form",
    ),
}


@pytest.mark.parametrize(("route", "media_type", "make", "words"), COSTLY.values(), ids=COSTLY)
def test_a_request_past_a_limit_gets_413_with_the_limit(post, route, media_type, make, words):
    reply = post(route, media_type, make())

    assert (reply.status_code, words in reply.text) == (413, True), reply.text[:300]


@pytest.mark.parametrize(("route", "media_type", "body", "words"), NESTED.values(), ids=NESTED)
def test_deep_or_expanding_markup_is_refused(post, route, media_type, body, words):
    reply = post(route, media_type, body)

    assert (reply.status_code, words in reply.text) == (400, True), reply.text[:300]


def test_a_long_url_is_refused_in_plain_text(post):
    reply = post("/rest/annotate?text=" + "a" * 9000, FORM, "")

    assert (reply.status_code, reply.headers["Content-Type"]) == (414, "text/plain")
    assert "limit of 8,190 bytes" in reply.text


def test_a_text_as_long_as_a_book_is_linked_to_its_end(post):
    text = ("and so it went on " * 60 + "in Waco.\n") * 3000
    reply = post("/nif?store=false&outformat=jsonl", TEXT, text)

    assert len(text) > 3_200_000
    assert [mention["entity"] for mention in reply.json()["mentions"]] == [KB + "Waco"] * 3000


def test_python_has_the_same_limits(linker, monkeypatch):
    assert len(linker.link("a" * 10_000, [(0, 10_000)])) == 1
    with pytest.raises(InputError, match=r"'long': the span 0\.\.10001 has 10,001 characters"):
        linker.link(Document("a" * 10_001, (Mention(0, 10_001),), "long"))
    with pytest.raises(InputError, match="20,000,000 cells"):
        linker.link_table([["a"] * 5000] + [["a"]] * 5000)
    monkeypatch.setattr(limits, "MAX_MENTIONS", 2)
    with pytest.raises(InputError, match="has 3 mentions"):
        linker.link("From Waco to Dallas and Houston.")


def test_a_table_too_long_for_a_reply_in_rdf_is_still_answered_in_kind(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MENTIONS", 1)
    rdf, csv = (
        client.post(f"/table?outformat={name}", data="City\nWaco\nDallas\n", content_type="text/csv")
        for name in ("turtle", "csv")
    )

    assert (rdf.status_code, csv.status_code) == (413, 200)
    assert "2 cells to write as RDF" in rdf.text


def test_a_list_that_is_cut_says_so(client, tmp_path):
    tables = client.post("/table", data=page("<td>Waco</td><td>b</td>", 1) * 101, content_type=HTML)
    others = ", ".join(f'"Name {n}"' for n in range(15))
    (kb := tmp_path / "kb.ttl").write_text(f'PREFIX s: <{SKOS}> <a:a> s:prefLabel "A"; s:altLabel {others} .')
    entity = Linker.build(tmp_path / "named", kb).kb.entity("a:a")

    assert tables.headers["Doser-Header-Row"] == "0, " * 100 + "..."
    assert (len(entity.names), entity.more_names) == (12, 3)


def test_rdf_that_is_parsed_apart_gives_the_same_answer_and_the_same_message(client):
    def answer(body):
        return client.post("/nif?store=false", data=body, content_type="text/turtle").text

    padding = "# base <" + "a" * 70_000 + "\n"
    assert answer(padding + contexts(3)) == answer(contexts(3))
    assert answer(padding + "oops") == answer("\noops")


def test_a_batch_of_queries_has_a_time_limit_and_a_long_name_fails_alone(client, monkeypatch):
    batch = json.dumps({"long": {"query": "a" * 10_001}, "short": {"query": "Waco"}})
    answers = client.post("/reconcile", data={"queries": batch}).json
    monkeypatch.setattr("linker.reconciliation.deadline.MOST_SECONDS", 0)
    late = client.post("/reconcile", data={"queries": batch})

    assert "limit of 10,000 characters" in answers["long"]["error"]
    assert answers["short"]["result"][0]["id"] == KB + "Waco"
    assert (late.status_code, "CPU time" in late.text) == (413, True)
