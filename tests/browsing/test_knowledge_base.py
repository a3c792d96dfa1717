import shutil
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker import Linker
from linker.browsing import Edge, Term
from sparql.errors import InputError

KB, EX = "http://example.org/kb/", "http://example.org/ontology/"
ID, SCHEMA = "http://shop.example/id/", "http://shop.example/schema/"


def found(linker, text, **options):
    return [entity.iri.rpartition("/")[2] for entity in linker.kb.search(text, **options)]


def test_an_entity_comes_with_its_description_types_and_other_names(sample):
    germany = sample.kb.entity(KB + "Germany")

    assert (germany.label, germany.names) == ("Germany", ("Deutschland",))
    assert germany.types == (Term(EX + "Country", "Country"),)
    assert germany.description.startswith("Federal republic")
    assert sample.kb.label(KB + "Germany") == "Germany"
    assert sample.kb.entity(KB + "Atlantis") is sample.kb.label(KB + "Atlantis") is None


def test_a_twin_stands_for_its_entity(build):
    kb = build(':oak rdfs:label "Oak" ; owl:sameAs <http://flora.example/quercus> .').kb

    assert kb.entity("http://flora.example/quercus").iri == ID + "oak"
    assert kb.entity(ID + "oak").twins == ("http://flora.example/quercus",)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Germany", "Germany"),
        ("germ", "Germany"),
        ("deutschl", "Germany"),
        ("espana", "Spain"),
        ("united k", "United_Kingdom"),
        ("kingd", "United_Kingdom"),
        ("curie mar", "Marie_Curie"),
        ("Switzerlnd", "Switzerland"),
        ("Lodnon", "London"),
        (f" <{KB}Ulm> ", "Ulm"),
    ],
)
def test_search_finds_what_is_being_typed(sample, text, first):
    assert found(sample, text)[0] == first


def test_an_exact_name_comes_first_and_then_the_best_known(build):
    linker = build("""
        :ash rdfs:label "Ash" ; ex:population 1 .
        :ashby rdfs:label "Ashby" ; ex:population 50 .
        :ashford rdfs:label "Ashford" ; ex:population 90000 .""")

    assert found(linker, "ash") == ["ash", "ashford", "ashby"]
    assert found(linker, "ash", limit=2) == ["ash", "ashford"]
    assert [entity.label for entity in linker.kb.examples(2)] == ["Ashford", "Ashby"]


def test_search_keeps_to_a_type_and_its_subclasses(sample):
    assert found(sample, "mercur", types=["CelestialBody"]) == ["Mercury_planet"]
    assert found(sample, KB + "Ulm", types="Person") == []
    with pytest.raises(InputError, match="closest are: Planet"):
        sample.kb.search("mercury", types="Plant")


@given(st.text(st.characters(exclude_categories=()), max_size=30), st.integers(0, 5))
def test_any_text_finds_distinct_entities_within_the_limit(sample, text, limit):
    iris = found(sample, text, limit=limit)

    assert len(set(iris)) == len(iris) <= limit


def test_edges_have_their_direction_and_predicate(sample):
    edges = sample.kb.edges([KB + "Paris", KB + "France", KB + "Ulm", KB + "Atlantis"])

    assert set(edges) == {
        Edge(KB + "France", Term(EX + "capital", "capital"), KB + "Paris"),
        Edge(KB + "Paris", Term(EX + "locatedIn", "located in"), KB + "France"),
    }
    assert sample.kb.edges([]) == []


def test_a_class_counts_each_entity_once_and_takes_the_kbs_label(build):
    kb = build("""
        ex:C1 a rdfs:Class ; rdfs:label "plant"@en, "Pflanze"@de .
        ex:WoodyPlant rdfs:subClassOf ex:C1 . ex:Herb rdfs:subClassOf ex:C1 .
        ex:p7 a owl:ObjectProperty ; rdfs:label "grows beside" .
        :oak a ex:WoodyPlant, ex:C1 ; rdfs:label "Oak"@en ; ex:p7 :ash, :sage .
        :ash a ex:WoodyPlant ; rdfs:label "Ash"@en . :elm a ex:WoodyPlant ; rdfs:label "Elm"@en .
        :sage a ex:Herb, ex:WoodyPlant ; rdfs:label "Sage"@en .
        :mint a ex:Herb ; rdfs:label "Mint"@en .""").kb

    assert [(use.term.label, use.count) for use in kb.classes(2)] == [("plant", 5), ("Woody plant", 4)]
    assert [(use.term, use.count) for use in kb.predicates(9)] == [(Term(SCHEMA + "p7", "grows beside"), 2)]
    assert [term.label for term in kb.entity(ID + "oak").types] == ["Woody plant", "plant"]


def test_a_linker_whose_folder_is_gone_still_shows_its_entities(sample_dir, tmp_path):
    linker = Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))
    shutil.rmtree(linker.directory)

    assert linker.kb.entity(KB + "Ulm").types[0].label == "City"


def test_format_1_has_edges_without_predicates(tmp_path):
    with tarfile.open(Path(__file__).parent.parent / "stored/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    kb = Linker.open(tmp_path / "linker").kb

    edges = kb.edges(entity.iri for entity in kb.examples(100))

    assert kb.search("ald")[0].iri == ID + "alder"
    assert {edge.predicate.label for edge in edges} == {"related"}
    assert len({frozenset([edge.subject, edge.object]) for edge in edges}) == len(edges)
    assert kb.predicates(5) == []
