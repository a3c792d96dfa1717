import pytest

from linker import InputError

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
    """)

    assert (linker.summary.entities, linker.summary.names) == (1, 1)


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
