"""The default graph is a set, and each named graph is whole, whatever they share."""

import random
import shutil
from collections import Counter

import pytest
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, parse

from linker import Document, Linker
from sparql.dataset import Merger, dataset_for
from sparql.query import Query
from tests.sparql.viewing import Results

PATTERNS = [
    "?s ?p ?o",
    "?s <a:p> ?o . ?o ?q ?v",
    "?s <a:p>/<a:q>* ?o",
    "GRAPH ?g { ?s ?p ?o }",
    "GRAPH ?g {}",
    "GRAPH <urn:doser:source:1> { ?s <a:p> ?o } OPTIONAL { ?s ?p ?v }",
]


def some_triples(chance, subjects):
    values = [*(f"<a:{n}>" for n in range(3)), '"a text of some length"', "_:b"]
    lines = [f"<a:{s}> <a:{p}> {o} .\n" for s in subjects for p in "pq" for o in values]
    lines += ["_:b <a:p> <a:0> .\n"]
    return "".join(chance.sample(lines, chance.randint(1, len(lines) // 2)))


def expected_store(graphs, default, named):
    store = Store()
    for name, lines in graphs.items():
        for quad in parse(lines, RdfFormat.N_TRIPLES, rename_blank_nodes=True):
            if name in default:
                store.add(quad)
            if name in named:
                store.add(Quad(*quad.triple, NamedNode(name)))
    return store


def rows(solutions):
    return Counter(tuple("_" if isinstance(t, BlankNode) else str(t) for t in row) for row in solutions)


def compare(results, graphs, chance, scratch):
    default, named = chance.choices(list(graphs), k=4), chance.choices(list(graphs), k=chance.randrange(3))
    clauses = "".join([*(f"FROM <{g}> " for g in default), *(f"FROM NAMED <{g}> " for g in named)])
    with results.view.snapshot() as folder:
        for clause, expected in [
            ("", expected_store(graphs, graphs, graphs)),
            (clauses, expected_store(graphs, default, named)),
        ]:
            query = Query(f"ASK {clause} {{}}")
            store, dataset = dataset_for(query, {}, Store.read_only(str(folder)), folder, scratch)
            for pattern in PATTERNS:
                found = store.query(f"SELECT * {clause} {{ {pattern} }}", **dataset)
                assert rows(found) == rows(expected.query(f"SELECT * {{ {pattern} }}")), (clause, pattern)
    shutil.rmtree(scratch, ignore_errors=True)


@pytest.mark.parametrize("seed", range(8))
def test_any_history_gives_the_answers_of_the_merged_set(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("kb_store.view_loading.BULK_FROM_BYTES", chance.choice([0, 1 << 30]))
    monkeypatch.setattr("kb_store.view_loading.LONG_FROM_BYTES", chance.choice([0, 1 << 30]))
    if seed % 4 == 1:
        for module in ("view_sources", "view_merging"):
            monkeypatch.setattr(f"kb_store.{module}.MANY_SUBJECTS", 1)
    sources = {n: some_triples(chance, [0, 1] if seed % 2 else [n]) for n in range(chance.randint(1, 5))}
    results, documents = Results(tmp_path, sources), {}
    for step in range(6):
        if documents and chance.random() < 0.25:
            results.store.erase([key := chance.choice(list(documents))])
            del documents[key]
        else:
            keys = chance.sample("abc", chance.randint(1, 2))
            news = {key: some_triples(chance, [key, *[chance.choice("0a")] * (step > 1)]) for key in keys}
            results.put(news)
            documents |= news
        graphs = {f"urn:doser:source:{name}": lines for name, lines in sources.items()}
        graphs |= {f"urn:doser:document:{key}": lines for key, lines in documents.items()}
        compare(results, graphs, chance, tmp_path / "scratch")


def test_nothing_is_copied_while_nothing_is_shared(tmp_path):
    results = Results(tmp_path, {"x": "<a:s> <a:p> <a:1> .", "y": "<a:s> <a:p> <a:2> ."})
    results.put({"a": "<a:s> <a:p> <a:3> .\n", "b": "<a:s> <a:p> <a:4> .\n"})

    with results.view.snapshot() as folder:
        assert Merger.of(folder) is None
    assert results.count() == 4


def test_the_sources_are_compared_once_however_often_documents_are_deleted(tmp_path):
    results = Results(tmp_path, dict.fromkeys("xy", "<a:s> <a:p> <a:o> ."))
    results.put({"a": "<a:s> <a:p> <a:o> .\n"})
    assert results.count() == 1
    results.store.erase(["a"])

    assert results.query("SELECT ?o { ?s ?p ?o }", progress=pytest.fail) == [{"o": "a:o"}]


@pytest.mark.parametrize(
    "start",
    [
        "PREFIX s: <urn:doser:source:> SELECT ?o FROM s:x FROM s:y",
        "BASE <urn:doser:source:x> select?o from<>from<urn:doser:source:y>FROM NAMED<>",
        "SELECT ?o ('FROM <a:>' AS ?from) FROM <urn:doser:source:x> # FROM <a:b>\nFROM <urn:doser:source:x>",
    ],
)
def test_from_clauses_are_read_however_they_are_written(tmp_path, start):
    results = Results(tmp_path, {**dict.fromkeys("xy", "<a:s> <a:p> <a:o> ."), "z": "<a:s> <a:p> <a:z> ."})

    assert [row["o"] for row in results.query(start + " { ?s ?p ?o }")] == ["a:o"]
    assert not list(results.folder.glob("*/scratch*"))


def test_two_ontologies_that_declare_one_class_do_not_double_its_mentions(tmp_path, turtle):
    files = [
        turtle(f':fever a owl:Class ; rdfs:label "fever" . :{name} rdfs:label "{name}" .', f"{name}.ttl")
        for name in ("cough", "rash")
    ]
    linker = Linker.build(tmp_path / "linker", files)
    linker.results.add(linker.link(Document("A fever.", id="note"), min_confidence=0))

    counted = "SELECT ?name (COUNT(*) AS ?n) { [] itsrdf:taIdentRef/rdfs:label ?name } GROUP BY ?name"
    assert linker.results.query(counted).rows() == [{"name": "fever", "n": 1}]
    stated = "SELECT ?g { [] itsrdf:taIdentRef ?e GRAPH ?g { ?e a owl:Class } } ORDER BY ?g"
    assert [row["g"] for row in linker.results.query(stated).rows()] == [
        "urn:doser:source:cough.ttl",
        "urn:doser:source:rash.ttl",
    ]
