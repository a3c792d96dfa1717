import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
import requests
from lxml import html

from linker import Linker
from linker.stored import StoredResults
from linker.web.app import create_app
from linker.web.reconciliation.routes import MAX_PENDING_EXTENSIONS

KB, EX = "http://example.org/kb/", "http://example.org/ontology/"
ID, SCHEMA = "http://shop.example/id/", "http://shop.example/schema/"
AWKWARD = {
    f"{ID}AT&T": "And",
    f"{ID}AT": "At",
    f"{ID}C++": "Plus",
    f"{ID}Caf%C3%A9": "Percent",
    f"{ID}é?a=b": "Ask",
}
SHOP = (
    " ".join(f'<{iri}> rdfs:label "{label}" .' for iri, label in AWKWARD.items())
    + """
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    <http://shop.example/o#A> rdfs:label "Hash" . <http://shop.example/o> rdfs:label "Whole" .
    <javascript:alert(1)> rdfs:label "<script>alert(2)</script>" ; rdfs:comment "<img src=x>" .
    :oak rdfs:label "Oak"@en, "Eiche"@de ; owl:sameAs <http://flora.example/quercus> ; ex:near :ash, [] ;
        ex:v 7, 1.5, true, "2020-02-03"^^xsd:date, 123456789012345678901234, "INF"^^xsd:double, <urn:x:y> .
    <http://flora.example/quercus> ex:height 30 . :oak rdfs:label "Quercus"@la .
    :ash rdfs:label "Ash"@en ."""
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory, prefixes):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "kb.ttl").write_text(prefixes + SHOP, encoding="utf-8")
    return Linker.build(folder / "linker", folder / "kb.ttl")


@pytest.fixture(scope="module")
def shop_client(shop):
    return create_app(shop).test_client()


def extend(client, ids, *properties):
    columns = [column if isinstance(column, dict) else {"id": column} for column in properties]
    return client.post("/reconcile", data={"extend": json.dumps({"ids": ids, "properties": columns})})


def as_specified(template, iri):
    return template.replace("{{id}}", quote(iri, safe=""))


def as_openrefine(template, iri):
    """It pastes the id in, and gives the whole URL to JavaScript's encodeURI."""
    return quote(template.replace("{{id}}", iri), safe=";,/?:@&=+$-_.!~*'()#")


def test_a_client_goes_from_the_manifest_to_a_match_and_its_values(server):
    def get(service, **parameters):
        return requests.get(service["service_url"] + service["service_path"], parameters).json()

    url = f"{server.url}/reconcile"
    reply = requests.get(url, headers={"Origin": "http://127.0.0.1:3333"})
    manifest, suggest = reply.json(), reply.json()["suggest"]
    assert reply.headers["Access-Control-Allow-Origin"] == "http://127.0.0.1:3333"
    assert manifest["versions"] == ["0.2"] and manifest["identifierSpace"] and manifest["schemaSpace"]
    assert manifest["defaultTypes"][0] == {"id": EX + "Place", "name": "Place"}

    city = get(suggest["type"], prefix="cit", spell="always")["result"][0]["id"]
    pid = get(suggest["property"], prefix="locat")["result"][0]["id"]
    texas = get(suggest["entity"], prefix="tex")["result"][0]
    assert texas["notable"] == [{"id": EX + "State", "name": "State"}]
    query = {
        "query": "Paris",
        "type": city,
        "type_strict": "should",
        "properties": [{"pid": pid, "v": texas}],
    }
    queries = {"queries": json.dumps({"q0": query})}
    answers = requests.post(url, queries).json()
    best = answers["q0"]["result"][0]
    assert (best["id"], best["match"]) == (KB + "Paris_Texas", True)
    assert requests.get(url, queries).json() == answers

    for page in ("preview", "view"):
        assert best["description"] in requests.get(as_openrefine(manifest[page]["url"], best["id"])).text
    proposed = get(manifest["extend"]["propose_properties"], type=city, limit=20)["properties"]
    assert {"id": EX + "population", "name": "population"} in proposed
    extension = {"ids": [best["id"]], "properties": proposed}
    row = requests.post(url, {"extend": json.dumps(extension)}).json()["rows"][best["id"]]
    assert row[EX + "population"] == [{"int": 25000}]
    assert row[pid] == [{"id": KB + "Texas", "name": "Texas"}]


def test_suggestions_come_in_pages_and_by_id(client):
    def suggested(kind, **parameters):
        reply = client.get(f"/reconcile/suggest/{kind}", query_string=parameters)
        return [found["id"] for found in reply.json["result"]]

    assert suggested("entity", prefix="s", cursor=3)[:5] == suggested("entity", prefix="s")[3:8]
    assert suggested("type", prefix="", cursor=2)[:5] == suggested("type", prefix="")[2:7]
    for kind, iri in (("entity", KB + "Ulm"), ("type", EX + "City"), ("property", EX + "capital")):
        assert suggested(kind, prefix=iri)[0] == iri
        assert suggested(kind, prefix="zzyx") == []
    assert "`cursor`" in client.get("/reconcile/suggest/type?cursor=-1").text


def test_proposals_are_of_the_type(client):
    proposed = client.get("/reconcile/properties", query_string={"type": EX + "Person"}).json["properties"]

    assert proposed and EX + "capital" not in [column["id"] for column in proposed]
    assert len(client.get("/reconcile/properties?limit=2").json["properties"]) == 2


@pytest.mark.parametrize("fill", [as_specified, as_openrefine])
@pytest.mark.parametrize("page", ["preview", "view"])
def test_an_id_survives_both_ways_of_filling_a_url(shop_client, fill, page):
    template = shop_client.get("/reconcile").json[page]["url"]

    for iri, label in AWKWARD.items():
        assert html.fromstring(shop_client.get(fill(template, iri)).text).findtext(".//h1") == label
    assert shop_client.get(fill(template, ID + "none")).status_code == 404


def test_a_browser_brings_back_the_fragment_that_openrefine_left_unescaped(shop, serve):
    playwright = pytest.importorskip("playwright.sync_api")
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("Chromium is not on PATH.")
    manifest = requests.get(f"{serve(shop.directory).url}/reconcile").json()

    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        ).new_page()
        for fill in (as_openrefine, as_specified):
            page.goto(fill(manifest["view"]["url"], "http://shop.example/o#A"), wait_until="commit")
            playwright.expect(page.locator("h1")).to_have_text("Hash", timeout=60_000)
            frame = "url => document.body.append(Object.assign(document.createElement('iframe'), {src: url}))"
            page.evaluate(frame, fill(manifest["preview"]["url"], "http://shop.example/o#A"))
            playwright.expect(page.frame_locator("iframe").locator("h1")).to_have_text("Hash", timeout=60_000)


@pytest.mark.parametrize("page", ["preview", "view"])
def test_the_kbs_text_stays_text_and_only_web_iris_are_links(shop_client, page):
    def shown(iri):
        return html.fromstring(
            shop_client.get(as_specified(f"/reconcile/{page}?id={{{{id}}}}", iri)).text
        ).body

    hostile = shown("javascript:alert(1)")

    assert hostile.findtext("h1") == "<script>alert(2)</script>"
    assert hostile.xpath(".//a | .//img | .//script") == shown("<img src=x>").xpath(".//img") == []
    assert shown(ID + "ash").xpath(".//a/@href") == [ID + "ash"]


def test_each_value_gets_the_cell_that_holds_it_exactly(shop_client):
    cells = extend(shop_client, [ID + "oak"], SCHEMA + "v").json["rows"][ID + "oak"][SCHEMA + "v"]

    assert {pair for cell in cells for pair in cell.items()} == {
        ("int", 7),
        ("float", 1.5),
        ("date", "2020-02-03T00:00:00Z"),
        *(("str", text) for text in ("true", "123456789012345678901234", "INF", "urn:x:y")),
    }


def test_every_id_and_property_is_answered_and_none_is_read_as_sparql(shop_client):
    oak, attack = "http://flora.example/quercus", "x> } ?s ?p ?o { <y"

    answer = extend(shop_client, [oak, ID + attack], "near", "height", SCHEMA + attack).json

    assert [column["id"] for column in answer["meta"]] == ["near", "height", SCHEMA + attack]
    assert answer["rows"] == {
        oak: {"near": [{"id": ID + "ash", "name": "Ash"}], "height": [{"int": 30}], SCHEMA + attack: []},
        ID + attack: {"near": [], "height": [], SCHEMA + attack: []},
    }


def test_settings_limit_the_values_and_their_language(shop_client):
    def labels(**settings):
        reply = extend(shop_client, [ID + "oak"], {"id": "label", "settings": settings})
        return [cell["str"] for cell in reply.json["rows"][ID + "oak"]["label"]]

    assert labels(limit="0", language="") == ["Eiche", "Oak", "Quercus"]
    assert labels(limit="2") == labels(limit=2) == ["Eiche", "Oak"]
    assert labels(language="DE") == ["Eiche"]


def test_extension_shows_nothing_of_stored_documents(client, linker):
    nif = f"""@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
        <{KB}Ulm> a nif:Context ; nif:isString "A secret." ."""
    assert client.post("/nif", data=nif, content_type="text/turtle").status_code == 200
    assert linker.results.query(f"ASK {{ <{KB}Ulm> a nif:Context }}").boolean()

    row = extend(client, [KB + "Ulm"], "type").json["rows"][KB + "Ulm"]

    assert row == {"type": [{"str": EX + "City"}]}


def test_slow_extensions_leave_threads_for_queries(client, monkeypatch):
    waiting, go_on, run = threading.Semaphore(0), threading.Event(), StoredResults.run

    def slow(*arguments, **options):
        waiting.release()
        go_on.wait(60)
        return run(*arguments, **options)

    def status():
        return extend(client.application.test_client(), [KB + "Ulm"], "population").status_code

    monkeypatch.setattr(StoredResults, "run", slow)
    with ThreadPoolExecutor(MAX_PENDING_EXTENSIONS) as pool:
        slow_ones = [pool.submit(status) for _ in range(MAX_PENDING_EXTENSIONS)]
        assert all(waiting.acquire(timeout=60) for _ in slow_ones)
        refused, answered = status(), client.post("/reconcile", data={"queries": '{"q": {"query": "Ulm"}}'})
        go_on.set()

    assert (refused, answered.status_code) == (503, 200)
    assert [one.result() for one in slow_ones] + [status()] == [200] * (MAX_PENDING_EXTENSIONS + 1)
