import pytest

from linker import InputError, Linker

ID = "http://shop.example/id/"


def entity(linker, name):
    return linker.link(name, [(0, len(name))], method="prior")[0].entity


@pytest.mark.parametrize(
    "triples",
    [
        ':a <https://schema.org/name> "Alder"@de .',
        ':a ex:has_Name "Alder" .',
        ':a ex:called "Alder" . ex:called rdfs:subPropertyOf rdfs:label .',
        ':a <http://purl.org/dc/terms/title> "Alder" .',
        ':a skos:prefLabel "Erle"@de ; skos:altLabel "Alder"@en .',
        ':a a owl:Class ; <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "Alder" .',
        "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . :a xl:prefLabel :l . :l xl:literalForm 'Alder' .",
        ':a rdfs:label "A" . :z rdfs:label "Alder" ; <http://dbpedia.org/ontology/wikiPageRedirects> :a .',
        ':a rdfs:label "Alder (tree)" .',
    ],
)
def test_names_are_found_with_no_settings(build, triples):
    assert entity(build(triples), "Alder") == ID + "a"


@pytest.mark.parametrize("name", ["Ærøskøbing", "Москва", "Αθήνα", "東京", "नई दिल्ली", "القاهرة", "서울"])
def test_a_name_in_any_script_links(build, name):
    assert entity(build(f':a rdfs:label "{name}" . :b rdfs:label "Birch" .'), name.upper()) == ID + "a"


def test_the_schema_and_deprecated_terms_are_no_entities(build):
    linker = build("""
        ex:Plant a owl:Class ; rdfs:label "Plant" .
        ex:Tree a owl:Class ; rdfs:label "Tree" ; rdfs:subClassOf ex:Plant .
        ex:height a owl:DatatypeProperty ; rdfs:label "height" .
        :a a ex:Tree ; rdfs:label "Alder" ; ex:title "Queen" . :b rdfs:label "Birch" ; owl:deprecated true .
        :c a ex:Tree ; rdfs:label "Cedar" . :e a ex:Tree ; rdfs:label "Elm" .
    """)

    assert (linker.summary.entities, linker.summary.names) == (3, 3)
    assert linker.summary.schema_examples == [f"http://shop.example/schema/{c}" for c in ("Plant", "Tree")]


def test_the_summary_says_which_predicate_played_which_role(build):
    summary = build("""
        :a rdfs:label "Alder" ; rdfs:comment "A tree." ; ex:population 5 ; ex:near :b ; ex:in :wood, :lone .
        :b rdfs:label "Birch" ; ex:in :wood ; ex:population "many" .
    """).summary

    assert (summary.entities, summary.described, summary.edges, summary.hidden_nodes) == (2, 1, 3, 1)
    assert summary.roles["label"] == {"rdfs:label": 2}
    assert summary.roles["popularity"] == {"http://shop.example/schema/population": 1}


def test_an_unknown_predicate_can_be_declared_to_hold_names(build, tmp_path):
    profile = tmp_path / "own.toml"
    profile.write_text('[alias]\npredicates = ["http://shop.example/schema/aka"]')

    linker = build(
        ':a ex:called "Alder" ; ex:aka "Erle" .', labels="http://shop.example/schema/called", profile=profile
    )

    assert [entity(linker, "Alder"), entity(linker, "Erle")] == [ID + "a"] * 2


@pytest.mark.parametrize(
    "text", ["[lable]", "[label]\npredicate = []", "[label]\npatterns.x = '?entity'", "["]
)
def test_a_bad_profile_is_named(build, tmp_path, text):
    (tmp_path / "own.toml").write_text(text)

    with pytest.raises(InputError, match=r"own\.toml is not a valid profile"):
        build(':a rdfs:label "Alder" .', profile=tmp_path / "own.toml")


ONTOLOGY = """
    :A a owl:Class ; rdfs:label "asthma" ; rdfs:subClassOf :D . :case1 a :A ; rdfs:label "Case 1" .
    :D a owl:Class ; rdfs:label "disease" ; rdfs:subClassOf owl:Thing .
"""


def test_an_ontology_with_some_individuals_keeps_its_classes(build):
    linker = build(ONTOLOGY)

    assert [entity(linker, "asthma"), entity(linker, "disease")] == [ID + "A", ID + "D"]


def test_a_schema_and_an_ontology_in_one_kb_are_told_apart(build):
    schema = """
        ex:City a owl:Class ; rdfs:label "city" ; rdfs:subClassOf owl:Thing .
        ex:Person a owl:Class ; rdfs:label "person" . :p a ex:Person ; rdfs:label "Ada" .
    """
    linker = build(ONTOLOGY + schema + "".join(f':c{n} a ex:City ; rdfs:label "C{n}" .' for n in range(20)))

    assert [entity(linker, name) for name in ("asthma", "city", "person")] == [ID + "A", None, None]
    assert linker.summary.schema_classes == 2


def test_a_protein_takes_the_names_of_its_name_nodes(build):
    linker = build("""
        @prefix up: <http://purl.uniprot.org/core/> .
        :p up:recommendedName :n ; up:alternativeName [ up:fullName "Quillase" ; up:shortName "QLS" ] .
        :n up:fullName "Quill hydrolase" ; up:shortName "QH" .
        :q up:submittedName :m . :m up:fullName "Inkin" .
    """)

    assert {entity(linker, name) for name in ("Quill hydrolase", "QH", "Quillase", "QLS")} == {ID + "p"}
    assert entity(linker, "Inkin") == ID + "q"
    assert (linker.summary.entities, linker.summary.named_blank_nodes) == (2, 0)


def test_real_uniprot_entries_link_to_proteins(shared_data, tmp_path):
    linker = Linker.build(tmp_path / "linker", shared_data / "samples/bio/uniprot")

    assert entity(linker, "mAspAT") == "http://purl.uniprot.org/uniprot/P12345"


def test_given_and_family_name_stand_in_only_for_a_missing_name(build):
    linker = build("""
        @prefix foaf: <http://xmlns.com/foaf/0.1/> .
        :a foaf:givenName "Ada" ; foaf:familyName "Quill" ; foaf:title "Dr" .
        :b foaf:givenName "Bo" ; foaf:familyName "Reed" ; foaf:name "Zephyr" .
    """)

    assert sorted(linker.index.entities.names) == ["Ada Quill", "Zephyr"]


def test_a_kb_of_blank_nodes_is_told_that_it_lacks_iris(build):
    with pytest.raises(InputError, match=r"only blank nodes \(2\)"):
        build('[] rdfs:label "Alder" ; skos:altLabel "Erle" . [] rdfs:label "Birch" .')
