import json

import pytest

from linker import InputError, evaluate
from linker.building.usage import Usage
from linker.documents.reading import read_corpus

MESH, WIKI = "http://id.nlm.nih.gov/mesh/", "https://en.wikipedia.org/wiki/"
KB = f'<{MESH}D006073> rdfs:label "gout" . <http://identifiers.org/ncbigene/9606> rdfs:label "ABC1" .'
PUBTATOR = "1|t|Podagra in men\n1\t0\t7\tPodagra\tDisease\tD006073\n1\t11\t14\tmen\tSpecies\t9606\n"
PAGES = {
    "Ulm": "'''Ulm''' lies on the [[Donau]], below the [[Alb/Ost|hills]].",
    "Danube": "The '''Danube''' passes [[Ulm]].",
    "Donau": "->Danube",
    "Blue": "* [[Danube]], a river\n{{disambiguation}}",
    "Void": "{{disambiguation}}",
}


def entity(linker, name):
    return linker.link(name, [(0, len(name))], method="prior")[0].entity


def test_ids_are_matched_to_the_kb_and_the_others_are_shown(build, write):
    linker = build(KB, corpus=write(PUBTATOR))
    gold = evaluate(linker, write(PUBTATOR), methods="prior").gold

    assert entity(linker, "podagra") == MESH + "D006073"
    assert (linker.summary.unknown_iris, linker.summary.unknown_examples) == (1, ["NCBITaxon:9606"])
    assert (gold.mentions, gold.not_in_kb, gold.not_in_kb_examples) == (2, 1, ["NCBITaxon:9606"])


def test_a_corpus_of_which_nothing_matches_is_refused(build, write):
    with pytest.raises(InputError, match=r"No IRI of the corpus .* such as MESH:D006073"):
        build(':a rdfs:label "Ash" .', corpus=write(PUBTATOR))


def test_a_corpus_defines_its_own_entities(build_implied, write):
    tagged = (
        '<e id="MSH:D006073">gout</e>, <e id="MESH:D006073">gout</e>, <e id="9606">Lot</e>, '
        '<e id="shop:a b">Ash</e>, <e id="http://x.example/a b">Elm</e>'
    )
    linker = build_implied(write(PUBTATOR), write(tagged, "tagged.txt"))

    assert (linker.summary.entities, linker.summary.unknown_iris) == (5, 0)
    assert linker.link("Podagra", [(0, 7)], method="prior")[0].label == "gout"
    assert entity(linker, "men") == "http://purl.obolibrary.org/obo/NCBITaxon_9606"
    assert entity(linker, "Ash") == "urn:doser:id:corpus:shop%3Aa%20b"


@pytest.mark.parametrize("site", [WIKI, "http://wiki.example/index.php?title="])
def test_a_wiki_defines_its_articles_and_what_they_link_to(build_implied, write, dump, site):
    linker = build_implied(write(dump(PAGES, site + "Main_Page"), "wiki.xml"))

    assert set(linker.index.entities.iris) == {site + title for title in ("Ulm", "Danube", "Alb/Ost")}
    assert set(linker.index.entities.labels) == {"Ulm", "Danube", "Alb/Ost"}
    assert {entity(linker, name) for name in ("Donau", "Blue")} == {site + "Danube"}
    assert (linker.summary.described, linker.summary.unknown_iris) == (2, 0)


def test_another_corpus_shares_a_wikis_entities(build_implied, write, dump):
    tagged = write('<e id="http://dbpedia.org/resource/Ulm">Spatzenstadt</e>')

    assert entity(build_implied(tagged, write(dump(PAGES), "wiki.xml")), "Spatzenstadt") == WIKI + "Ulm"


def test_beside_a_kb_only_a_wiki_implies_triples(implied, write, dump):
    ((name, path),) = implied(write(PUBTATOR), write(dump(PAGES), "wiki.xml"), alone=False)

    assert name == "wiki.xml"
    assert f"<{WIKI}Alb/Ost> <" not in path.read_text()


def test_a_large_corpus_trains_on_an_even_sample_and_still_gives_every_name(build, tmp_path):
    entities = build(KB).index.entities
    rows = [[f"gout {number:03}", [[0, 4, ["MESH:D006073"]], [5, 8, ["9606"]]]] for number in range(100)]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    usage = Usage(entities, [tmp_path], [], most_text=80)
    counts = {name: count for name, _, _, count in usage.annotated_names()}

    assert [document.text for document in usage.corpus] == [text for text, _ in rows[::10]]
    assert (len(counts), counts["gout"], usage.findings()["documents"]) == (101, 100, 100)
    assert len(Usage(entities, [tmp_path], []).corpus) == 100


def test_every_real_sample_is_read(shared_data):
    folders = ("bio/bioc", "bio/pubtator", "bio/iexml", "general/mediawiki", "general/nif")
    files = [path for folder in folders for path in (shared_data / "samples" / folder).iterdir()]
    documents = {path.name: [r.document for r in read_corpus(path) if r.document] for path in files}

    assert all(documents.values())
    in_each_format = [
        [document.mentions for document in documents[f"NCBIdevset-example.{suffix}"]]
        for suffix in ("txt", "xml", "json")
    ]
    assert in_each_format[0] == in_each_format[1] == in_each_format[2]
