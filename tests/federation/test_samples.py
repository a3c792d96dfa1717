"""Excerpts of real dumps and corpora, each with no settings."""

import pytest

UMLS = "https://uts.nlm.nih.gov/uts/umls/concept/"
OKE = "http://www.ontologydesignpatterns.org/data/oke-challenge/task-1/sentence-"
WIKIPEDIA = "https://en.wikipedia.org/wiki/"


@pytest.mark.parametrize(
    ("sample", "name", "entity"),
    [
        ("general/dbpedia-2015-10", "KLM Royal Dutch Airlines", "dbr:KLM"),
        ("general/dbpedia-lookup", "Capital of East Germany", "dbr:Berlin"),
        ("general/yago/yagoTypes.tsv", "50 Cent", "yago:50_Cent"),
        ("general/yago/yago15k_test.txt", "Kevin Gallacher", "yago:Kevin_Gallacher"),
        ("bio/umls-rrf-scispacy", "(131)I-MAA", UMLS + "C0000005"),
        ("bio/umls-rrf-icd10cm", "Intestinal infectious diseases", UMLS + "C0178238"),
        ("bio/umls2rdf", "Enzyme", "http://purl.bioontology.org/ontology/STY/T126"),
        ("bio/uniprot", "In humans, the [erythropoietin receptor] makes red cells.", "protein:P19235"),
        ("bio/uniprot/P12345.rdf", "mAspAT", "protein:P12345"),
        ("bio/mesh-rdf", "A 23187", "mesh:D000001"),
        ("bio/obo/go-nucleus.obo", "cell nucleus", "obo:GO_0005634"),
        ("bio/obo/go-nucleus.owl", "cell nucleus", "obo:GO_0005634"),
        ("bio/obo/CL.obo", "T-lymphocyte", "obo:CL_0000084"),
    ],
)
def test_a_kb_builds_and_links(shared_data, linker_of, meant, sample, name, entity):
    assert meant(linker_of(shared_data / "samples" / sample), name) == entity


@pytest.mark.parametrize(
    ("sample", "name", "entity"),
    [
        ("bio/pubtator/CDR_sample.txt", "hypotension", "mesh:D007022"),
        ("bio/pubtator/NCBIdevset-example.txt", "ataxia-telangiectasia", "mesh:D001260"),
        ("bio/bioc/NCBIdevset-example.json", "ataxia-telangiectasia", "mesh:D001260"),
        ("bio/bioc/NCBIdevset-example.xml", "ataxia-telangiectasia", "mesh:D001260"),
        ("bio/bioc/BC5CDR-example.xml", "lidocaine", "mesh:D008012"),
        ("bio/bioc/nlm-gene-12461077.xml", "ICSBP", "http://identifiers.org/ncbigene/15900"),
        ("general/mediawiki/enwiki-minidump.xml.bz2", "Berlin", WIKIPEDIA + "Berlin"),
        ("general/mediawiki/enwiki-pages-articles-head.xml.bz2", "Anarchism", WIKIPEDIA + "Anarchism"),
        ("general/nif/Reuters-128.ttl", "New York Stock Exchange", "dbr:New_York_Stock_Exchange"),
        ("general/nif/RSS-500.ttl", "Associated Press", "dbr:Associated_Press"),
        ("general/nif/oke2015-evaluation-task1.ttl", "Harvard University", OKE + "Harvard_University"),
        ("general/nif/reuters-nif21.ttl", "CBS Inc", "dbr:CBS_Corporation"),
        ("general/nif/context-hash-based.ttl", "Diego Maradona", "dbr:Diego_Maradona"),
    ],
)
def test_a_corpus_builds_alone_and_links(shared_data, linker_of, meant, sample, name, entity):
    assert meant(linker_of(corpus=shared_data / "samples" / sample), name) == entity


def test_one_linker_serves_dbpedia_yago_umls_and_uniprot(shared_data, linker_of):
    samples = ("general/dbpedia-2015-10", "general/yago", "bio/umls-rrf-icd10cm", "bio/uniprot")
    text = "50 Cent flew KLM, to study the human erythropoietin receptor and intestinal infectious diseases."

    links = linker_of(*(shared_data / "samples" / sample for sample in samples)).link(text)

    assert {link.source: link.entity.rpartition("/")[2] for link in links} == {
        "YAGO": "50_Cent",
        "DBpedia": "KLM",
        "UniProt": "P19235",
        "UMLS": "C0178238",
    }
