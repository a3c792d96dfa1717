import gzip
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import rdflib
import requests

from sparql.locks import locked

KB = "http://example.org/kb/"
TEXT = "🙂 We flew to Paris, and then to London."
ROWS = [["City", "People"], ["Berlin", 3.7], ["Paris", None], ["Madrid", 3]]


def entities(links):
    return [link["entity"] and link["entity"].removeprefix(KB) for link in links]


def stored(client, text=TEXT, **more):
    return client.post("/api/link", json={"text": text, "store": True, **more}).json["key"]


def test_a_text_is_linked_and_not_stored_unless_asked(client):
    reply = client.post("/api/link", json={"text": TEXT, "explain": True, "top": 2}).json

    assert [(link["start"], link["end"], link["label"]) for link in reply["mentions"]] == [
        (13, 18, "Paris"),
        (32, 38, "London"),
    ]
    assert len(reply["mentions"][0]["ranking"]) == 2
    assert reply["key"] is None and client.get("/api/documents").json["total"] == 0


def test_a_batch_keeps_its_order_and_a_bad_document_stores_none(client):
    given = {"text": "Paris", "mentions": [{"start": 0, "end": 5, "candidates": [KB + "Paris_Texas"]}]}
    documents = [{"text": TEXT, "id": "a"}, given]
    broken = {"text": "Ulm", "mentions": [{"start": 0, "end": 9}]}

    refusal = client.post("/api/batch", json={"documents": [*documents, broken], "store": True})
    assert refusal.status_code == 400 and refusal.json["error"].startswith("documents[2]: The span 0..9")
    assert client.get("/api/documents").json["total"] == 0
    reply = client.post("/api/batch", json={"documents": documents, "min_confidence": 0}).json
    assert [entities(each["mentions"]) for each in reply["documents"]] == [
        ["Paris", "London"],
        ["Paris_Texas"],
    ]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"txt": "Ulm"}, "unknown field `txt`"),
        ({"text": 7}, "$.text"),
        ({"text": "", "types": ["Nope"]}, "Nope"),
    ],
)
def test_a_refusal_names_the_field(client, body, message):
    reply = client.post("/api/link", json=body)

    assert reply.status_code == 400 and message in reply.json["error"]


def test_a_table_is_linked_stored_and_corrected(client):
    table = client.post("/api/table", json={"rows": ROWS, "name": "cities", "store": True}).json
    assert entities(table["cells"]) == ["Berlin", "Paris", "Madrid"]

    correction = {"key": table["key"], "row": 2, "column": 0, "entity": KB + "Paris_Texas"}
    (whole,) = client.put("/api/correction", json=correction).json["tables"]
    (brief,) = client.put("/api/correction", json=correction | {"brief": True}).json["tables"]
    assert len(whole["cells"]) > 1
    assert brief["cells"] == [cell for cell in whole["cells"] if cell["corrected"]] != []

    (read,) = client.get("/api/document", query_string={"key": table["key"], "explain": "true"}).json[
        "tables"
    ]
    assert entities(read["cells"]) == ["Berlin", "Paris_Texas", "Madrid"]
    assert read["columns"] == table["columns"] and read["cells"][1]["ranking"][0]["entity"] == KB + "Paris"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("note.txt", b"Rain in Berlin."),
        ("page.html", b"<script>go('Madrid')</script><h1>Rain</h1><p>in <b>Berlin</b>.</p>"),
        ("notes.jsonl", b'{"text": "Rain in Berlin."}\r\n'),
        (
            "n.ttl",
            b'<urn:x> <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#isString> "Berlin" .',
        ),
        ("CITIES.CSV", b"City;Rain\nBerlin;3\n"),
        ("cities.csv.gz", gzip.compress(b"City\nBerlin\n", mtime=0)),
    ],
)
def test_a_file_is_read_by_its_name(client, name, content):
    reply = client.post("/api/file", query_string={"name": name}, data=content).json

    (result,) = reply["documents"] + reply["tables"]
    assert entities(result.get("mentions") or result["cells"]) == ["Berlin"]


def test_documents_are_listed_in_pages_fetched_exported_and_deleted(client):
    keys = [stored(client, f"Day {number} in Berlin.") for number in range(3)]

    first = client.get("/api/documents?limit=2").json
    second = client.get(f"/api/documents?limit=2&before={first['next']}").json
    assert [each["key"] for each in first["documents"] + second["documents"]] == keys[::-1]
    assert (first["total"], second["next"], second["documents"][0]["title"]) == (3, None, "Day 0 in Berlin.")
    with client.get("/api/document/nif", query_string={"key": keys[1], "format": "json-ld"}) as nif:
        assert nif.mimetype == "application/ld+json" and "Day 1" in nif.text and "Day 2" not in nif.text
    assert client.delete("/api/document", query_string={"key": keys[1]}).status_code == 200
    assert client.get("/api/document", query_string={"key": keys[1]}).status_code == 404
    with client.get("/api/export?all_versions=true") as export:
        texts = rdflib.Graph().parse(data=export.text).query("SELECT ?text { [] nif:isString ?text }")
    assert {str(row.text) for row in texts} == {"Day 0 in Berlin.", "Day 2 in Berlin."}


def test_the_queue_is_worked_off_and_relinking_answers_with_the_corrections(client):
    key = stored(client, explain=True)
    doubt, _ = client.get("/api/review").json["links"]
    assert doubt["before"] + doubt["link"]["text"] + doubt["after"] == TEXT
    place = {"key": key, "start": 13, "end": 18}

    client.put("/api/correction", json=place | {"entity": None})

    assert [each["link"]["text"] for each in client.get("/api/review").json["links"]] == ["London"]
    again = client.post("/api/link", json={"text": TEXT, "store": True}).json
    assert (entities(again["mentions"]), again["storage"]) == ([None, "London"], "unchanged")
    (undone,) = client.delete("/api/correction", query_string=place).json["documents"]
    assert entities(undone["mentions"]) == ["Paris", "London"]


def test_the_kb_can_be_looked_into(client):
    assert client.get("/api/entities?q=eiff").json["entities"][0]["iri"] == KB + "Eiffel_Tower"
    assert client.get("/api/entity", query_string={"iri": KB + "Atlantis"}).status_code == 404
    edges = client.post("/api/edges", json={"entities": [KB + "Waco", KB + "Texas"]}).json["edges"]
    assert [(edge["subject"], edge["object"]) for edge in edges] == [(KB + "Waco", KB + "Texas")]
    assert client.get("/api/kb").json["sources"] == ["kb.ttl"]


def trained(url):
    state, deadline = requests.post(f"{url}/training").json(), time.monotonic() + 120
    while state["running"] and time.monotonic() < deadline:
        time.sleep(0.1)
        state = requests.get(f"{url}/training").json()
    return state


def test_training_reaches_every_worker_and_a_failure_is_told(serve, linker):
    url = serve(linker.directory, "--workers", "2").url + "/api"
    key = requests.post(f"{url}/link", json={"text": TEXT, "store": True}).json()["key"]
    requests.put(f"{url}/correction", json={"key": key, "start": 13, "end": 18, "entity": KB + "Paris_Texas"})
    assert requests.get(f"{url}/training").json()["up_to_date"] is False

    with locked(linker.directory / "stages"):
        assert "Another build" in trained(url)["error"]
    assert trained(url) == {
        "running": False,
        "step": None,
        "error": None,
        "corrections": 1,
        "up_to_date": True,
    }
    for _ in range(6):
        links = requests.post(f"{url}/link", json={"text": "My aunt lives in Paris."}).json()["mentions"]
        assert entities(links) == ["Paris_Texas"]


def test_schemathesis_finds_the_server_true_to_its_description(serve, sample_dir, tmp_path):
    url = serve(shutil.copytree(sample_dir, tmp_path / "linker")).url + "/api"
    requests.post(f"{url}/link", json={"text": TEXT, "store": True})
    requests.post(f"{url}/table", json={"rows": ROWS, "store": True})

    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json", "--seed", "1"),
            *("--max-examples", "15", "--phases", "coverage,fuzzing", "--generation-database", "none"),
            # No schema can say that a span must lie within its text, or that a type must be the KB's.
            *("--checks", "all", "--exclude-checks", "positive_data_acceptance"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 18" in run.stdout
