import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker.web.app import create_app

KB, EX = "http://example.org/kb/", "http://example.org/ontology/"
STAFF = """
    :ann1 a ex:Clerk ; rdfs:label "Ann Lee" ; ex:born "1970-03-01"^^<http://www.w3.org/2001/XMLSchema#date> ;
        ex:badge "A-17" ; ex:zip "75001" ; ex:height 1.624 ; ex:team <http://teams.example/Red> .
    :ann2 a ex:Clerk, ex:Driver ; rdfs:label "Ann Lee" ; ex:badge "A-18" ; ex:zip "75002" ; ex:height 1.91 ;
        ex:born "1975-03-01"^^<http://www.w3.org/2001/XMLSchema#date> ; ex:team <http://teams.example/Blue> .
    :bob1 rdfs:label "Bob Ray" . :bob2 rdfs:label "Bob Ray" ."""


@pytest.fixture(scope="module")
def client(sample):
    return create_app(sample).test_client()


def batch(client, queries):
    reply = client.post("/reconcile", data={"queries": json.dumps(queries)})
    assert reply.status_code == 200, reply.text
    return reply.json


def ask(client, query=None, properties=(), **more):
    properties = [{"pid": pid, "v": value} for pid, value in dict(properties).items()]
    return batch(client, {"q": {"query": query, "properties": properties, **more}})["q"]["result"]


def matched(result):
    return [candidate["id"].rpartition("/")[2] for candidate in result if candidate["match"]]


def test_a_name_of_one_entity_matches_it(client):
    first, *others = ask(client, "  Marie  Curie ")

    assert first["id"] == KB + "Marie_Curie" and first["match"] and first["description"]
    assert first["type"] == [{"id": EX + "Scientist", "name": "Scientist"}]
    assert all(other["score"] < 10 for other in others)


@pytest.mark.parametrize("name", ["Mercury", "Paris", "Jacques Curie", "New Berlin", "Zzyx", "", "?!"])
def test_an_ambiguous_or_unknown_name_matches_nothing(client, name):
    assert matched(ask(client, name)) == []


def test_an_id_is_its_entity(client):
    assert matched(ask(client, KB + "Paris_Texas")) == ["Paris_Texas"]
    assert ask(client, KB + "Paris_Texas", type="Person") == []


def test_a_type_takes_in_its_subclasses_and_leaves_out_the_rest(client):
    assert matched(ask(client, "Mercury", type=EX + "CelestialBody", type_strict="should")) == [
        "Mercury_planet"
    ]
    either = ask(client, "Mercury", type=["Planet", "MythicalFigure"])
    assert {candidate["id"] for candidate in either[:2]} == {KB + "Mercury_planet", KB + "Mercury_god"}


def test_an_unknown_type_fails_only_its_own_query(client):
    answers = batch(client, {"a": {"query": "Ulm", "type": "Citty"}, "b": {"query": "Ulm"}})

    assert answers["a"]["result"] == [] and "City" in answers["a"]["error"]
    assert matched(answers["b"]["result"]) == ["Ulm"]


@pytest.mark.parametrize(
    "properties",
    [
        {EX + "locatedIn": {"id": KB + "Texas", "name": "Texas"}},
        {EX + "locatedIn": {"id": "Q1439", "name": "Texas"}},
        {"located in": ["Ohio", "Texas"]},
        {"locatedIn": "United States"},
        {"state": "Texas", "blank": None},
        {EX + "population": 25000},
        {"inhabitants": "25,000"},
    ],
)
def test_a_property_chooses_the_lesser_namesake(client, properties):
    assert matched(ask(client, "Paris", properties)) == ["Paris_Texas"]


@pytest.mark.parametrize(
    ("name", "properties"),
    [
        ("Ulm", {EX + "locatedIn": "Japan"}),
        ("Germany", {"population": 5}),
        ("Germany", {"continent": "Asia"}),
        ("Paris", {"locatedIn": "Japan"}),
    ],
)
def test_a_contradiction_prevents_a_match(client, name, properties):
    assert matched(ask(client, name, properties)) == []


def test_a_figure_that_is_near_or_a_property_that_is_missing_contradicts_nothing(client):
    assert matched(ask(client, "Germany", {"population": 83_200_000})) == ["Germany"]
    assert matched(ask(client, "Marie Curie", {"population": 1, "mood": "fine"})) == ["Marie_Curie"]


@pytest.mark.parametrize("country", ["Country", "nation"])
def test_a_shared_country_does_not_hide_the_state_that_tells_namesakes_apart(build, country):
    states = ["Texas", "Maine", "Ohio", "Idaho", "Iowa", "Utah"]
    towns = "".join(
        f':{state} rdfs:label "{state}" . :in{state} rdfs:label "Salem" ; ex:in :{state} ; ex:nation :us .'
        for state in states
    )
    client = create_app(build(f'{towns} :us rdfs:label "United States" .')).test_client()

    alone = ask(client, "Salem", {"State": "Iowa"})
    both = ask(client, "Salem", {"State": "Iowa", country: "United States"})

    assert matched(alone) == matched(both) == ["inIowa"]


def test_no_property_makes_a_near_name_a_match(client):
    assert matched(ask(client, "Paris Springs", {"locatedIn": "Texas"})) == []


def test_properties_alone_find_an_entity(client):
    assert matched(ask(client, None, {EX + "capital": "Berlin"})) == ["Germany"]
    in_europe = ask(client, None, {EX + "locatedIn": {"id": KB + "Europe"}}, limit=3)
    assert len(in_europe) == 3 and matched(in_europe) == []


def test_literals_tell_namesakes_apart_and_a_tie_is_no_match(build):
    client = create_app(build(STAFF)).test_client()
    of_first = [("born", "1970-03-01"), ("born", 1970), ("badge", "a17"), ("zip", 75001), ("height", 1.62)]

    for pair in [*of_first, ("team", "Red"), ("unheard of", "A-17")]:
        assert matched(ask(client, "Ann Lee", [pair])) == ["ann1"], pair
    assert matched(ask(client, "Ann Lee", {"zip": "75003"})) == []
    assert matched(ask(client, "Ann Lee", type=["Clerk", "Driver"], type_strict="all")) == ["ann2"]
    one, other = ask(client, "Bob Ray")[:2]
    assert one["score"] == other["score"] and not one["match"]
    assert matched(ask(client, "Bob Ray", limit=1)) == []


VALUES = st.sampled_from(["Texas", "France", 25000, 1e300, True, {"id": KB + "Europe"}]) | st.text(max_size=8)
QUERIES = st.fixed_dictionaries(
    {
        "query": st.sampled_from(["Paris", "Curie", "Marie Curie", "Mercury", "Texas", ""])
        | st.text(max_size=8)
    },
    optional={
        "type": st.sampled_from(["Place", "Person"]),
        "limit": st.integers(0, 7),
        "properties": st.lists(
            st.fixed_dictionaries({"pid": st.sampled_from(["locatedIn", "population", "x"]), "v": VALUES}),
            max_size=3,
        ),
    },
)


@given(st.dictionaries(st.text(max_size=3), QUERIES, max_size=5))
def test_a_query_is_answered_the_same_alone_and_in_a_batch(client, queries):
    together = batch(client, queries)

    assert together == {key: batch(client, {key: query})[key] for key, query in queries.items()}
    for key, answer in together.items():
        scores = [candidate["score"] for candidate in answer["result"]]
        assert scores == sorted(scores, reverse=True) and len(scores) <= queries[key].get("limit", 5)


@pytest.mark.parametrize(
    ("field", "sent", "status", "words"),
    [
        ("queries", "{", 400, "`queries` cannot be read"),
        ("queries", '{"q": {"x": ' + "[" * 100_000, 400, "nested more than 64"),
        ("queries", '{"q7": {"query": "a", "limit": -1}}', 400, "Query 'q7'"),
        ("queries", '{"q": {"query": "\\ud800"}}', 400, "cannot be read"),
        ("queries", json.dumps({n: {} for n in range(201)}), 413, "201 queries. Send at most 200"),
        ("queries", json.dumps({"q": {"properties": [{"pid": "a", "v": 1}] * 51}}), 413, "51 properties"),
        ("queries", json.dumps({"q": {"properties": [{"pid": "a", "v": [1] * 10_001}]}}), 413, "values"),
        ("extend", '{"ids": []}', 400, "`properties`"),
        ("extend", json.dumps({"ids": ["a"] * 1001, "properties": []}), 413, "1,001 ids"),
        ("query", "Paris", 400, "neither `queries` nor `extend`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_with_its_cause(client, field, sent, status, words):
    reply = client.post("/reconcile", data={field: sent})

    assert reply.status_code == status and words in reply.text
