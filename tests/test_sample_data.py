"""The built-in sample is consistent: nothing in it points at something that is not there."""

import json
from importlib.resources import files
from typing import Any

import pytest
from rdflib import DCTERMS, RDF, RDFS, SKOS, Graph, Namespace, URIRef
from rdflib.term import Node

SAMPLE = files("ontologies") / "sample"
CATEGORY = Namespace("http://example.org/category/")
EX = Namespace("http://example.org/ontology/")
KB = Namespace("http://example.org/kb/")


@pytest.fixture(scope="module")
def kb() -> Graph:
    return Graph().parse(data=(SAMPLE / "kb.ttl").read_bytes(), format="turtle")


@pytest.fixture(scope="module")
def entities(kb: Graph) -> set[Node]:
    return set(kb.subjects(RDFS.label))


@pytest.fixture(scope="module")
def documents() -> list[dict[str, Any]]:
    return [json.loads(line) for line in (SAMPLE / "documents.jsonl").read_bytes().splitlines()]


def test_each_entity_has_one_label_one_description_and_one_class(kb: Graph) -> None:
    subjects = {subject for subject in kb.subjects() if str(subject) in KB}
    faults = [
        (subject, predicate)
        for subject in subjects
        for predicate in (RDFS.label, RDFS.comment, RDF.type)
        if len(list(kb.objects(subject, predicate))) != 1
    ]

    assert len(subjects) > 250
    assert faults == []


def test_each_class_in_use_is_declared(kb: Graph) -> None:
    used = {*kb.objects(None, RDF.type), *kb.objects(None, RDFS.subClassOf)} - {RDFS.Class}

    assert used == set(kb.subjects(RDF.type, RDFS.Class))


def test_relations_point_at_entities_and_leave_none_alone(kb: Graph, entities: set[Node]) -> None:
    edges = [(s, o) for s, p, o in kb if str(p) in EX and isinstance(o, URIRef)]
    related = {end for edge in edges for end in edge}

    assert related - entities == set()
    assert entities - related - set(kb.subjects(DCTERMS.subject)) == set()


def test_categories_are_unlabelled_and_each_joins_several_entities(kb: Graph, entities: set[Node]) -> None:
    categories = set(kb.objects(None, DCTERMS.subject))

    assert categories
    assert categories & entities == set()
    for category in categories:
        assert str(category) in CATEGORY
        assert len(set(kb.subjects(DCTERMS.subject, category))) > 1, category


def test_each_city_lies_directly_in_a_state_or_country(kb: Graph) -> None:
    areas = {*kb.subjects(RDF.type, EX.State), *kb.subjects(RDF.type, EX.Country)}
    cities = set(kb.subjects(RDF.type, EX.City))

    assert KB.Paris_Texas in cities
    assert [city for city in cities if areas.isdisjoint(kb.objects(city, EX.locatedIn))] == []


def test_each_gold_entity_bears_the_name_in_its_span(kb: Graph, documents: list[dict[str, Any]]) -> None:
    gold = [
        (document["text"][mention["start"] : mention["end"]], URIRef(iri))
        for document in documents
        for mention in document["mentions"]
        for iri in mention["entities"]
    ]

    assert gold[0] == ("Paris", KB.Paris)
    for name, entity in gold:
        names = {str(known).casefold() for known in kb.objects(entity, RDFS.label | SKOS.altLabel)}
        assert name.casefold() in names, entity


def test_nil_mentions_name_nothing_in_the_kb(kb: Graph, documents: list[dict[str, Any]]) -> None:
    names = {str(name).casefold() for name in kb.objects(None, RDFS.label | SKOS.altLabel)}
    nil = {
        document["text"][mention["start"] : mention["end"]].casefold()
        for document in documents
        for mention in document["mentions"]
        if not mention["entities"]
    }

    assert nil
    assert nil & names == set()
