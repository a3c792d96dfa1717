import pytest

from kb_store.identifiers import iri_of, spellings

MESH, GENE = "http://id.nlm.nih.gov/mesh/", "http://identifiers.org/ncbigene/"
DBR = "http://dbpedia.org/resource/"
OWN = "urn:doser:id:"


@pytest.mark.parametrize(
    ("identifier", "iri"),
    [
        ("MeSH:D003920", MESH + "D003920"),
        ("UMLS:C0011849", "https://uts.nlm.nih.gov/uts/umls/concept/C0011849"),
        ("go:0005634", "http://purl.obolibrary.org/obo/GO_0005634"),
        ("HGNC:HGNC:5", "http://identifiers.org/hgnc/5"),
        ("wiki:what? (song)", "https://en.wikipedia.org/wiki/What%3F_(song)"),
        ("D003920", None),
        ("shop:17", None),
        ("MESH:", None),
    ],
)
def test_a_known_prefix_gives_the_usual_iri(identifier, iri):
    assert iri_of(identifier) == iri


def test_another_languages_wikipedia_is_not_the_english_dbpedia():
    spelt = list(spellings("https://de.wikipedia.org/wiki/Gift"))

    assert "http://de.dbpedia.org/resource/Gift" in spelt
    assert not {DBR + "Gift", "http://yago-knowledge.org/resource/Gift"} & set(spelt)


def test_ids_find_their_entity_and_no_other(build):
    found = {
        MESH + "D003920": ["MSH:D003920", "D003920", "http://purl.bioontology.org/ontology/MESH/D003920"],
        "http://purl.bioontology.org/ontology/MSH/D000001": ["MESH:D000001", MESH + "D000001"],
        GENE + "9606": ["NCBIGene:9606", "9606", "https://www.ncbi.nlm.nih.gov/gene/9606"],
        GENE + "5": ["EntrezGene:5"],
        DBR + "Köln": ["http://en.wikipedia.org/wiki/K%C3%B6ln#Dom", "wiki:köln", "Köln"],
        DBR + "AC/DC": ["https://en.m.wikipedia.org/wiki/AC/DC"],
        "http://yago-knowledge.org/resource/Ulm": [DBR + "Ulm"],
        OWN + "terms:D000002": ["D000002", "MESH:D000002"],
        OWN + "terms:acme%3A7": ["acme:7"],
        OWN + "genes:77": ["77", "NCBIGene:77"],
        "http://shop.example/id/5": ["shop:5"],
        "http://shop.example/id/ACME_8": ["ACME:8"],
    }
    unknown = [
        "NCBITaxon:9606",
        "OMIM:9606",
        "lab:9606",
        "NCBITaxon:77",
        "lab:77",
        "5",
        "DC",
        "NCIT:D003920",
        "",
    ]
    unknown += ["https://de.wikipedia.org/wiki/Köln", "http://other.example/9606", "\ud800"]
    entities = build("".join(f'<{iri}> rdfs:label "x" .\n' for iri in found)).index.entities

    for iri, identifiers in found.items():
        assert [entities.number(each) for each in identifiers] == [entities.number(iri)] * len(identifiers)
        assert entities.iri(entities.number(iri)) == iri
    assert [each for each in unknown if entities.number(each) is not None] == []
