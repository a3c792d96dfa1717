import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Literal, URIRef

from linker import InputError, to_graph
from linker.building.merging import _joined
from linker.building.origins import Origins
from linker.index.ragged import Ragged

OURS = 'a:ulm rdfs:label "Ulm" ; a:near a:blau . a:blau rdfs:label "Blau" .'
THEIRS = """
b:ulm rdfs:label "Hulma" ; rdfs:comment "A town on the Danube." ; a b:Town ; b:on b:danube ; b:population 5 .
b:danube rdfs:label "Danube" . b:vienna rdfs:label "Vienna" ; b:on b:danube .
"""


@pytest.mark.parametrize("link", ["a:ulm owl:sameAs b:ulm .", "b:ulm skos:exactMatch a:ulm ."])
def test_twins_are_one_entity_under_the_first_sources_iri(kb, linker_of, link):
    linker = linker_of(kb("ours", OURS), kb("theirs", THEIRS), kb("links", link))

    found = linker.link("Hulma", [(0, 5)], types="Town", explain=True)[0]
    entities = linker.index.entities
    ulm = entities.number("http://b.example/ulm")

    assert (found.entity, found.label, found.source) == ("http://a.example/ulm", "Ulm", "ours.ttl")
    assert (found.twins, len(found.ranking)) == (("http://b.example/ulm",), 1)
    assert (entities.descriptions[ulm], entities.popularity[ulm]) == ("A town on the Danube.", 5)
    assert sorted(entities.labels.take(entities.graph[ulm])) == ["Blau", "Danube"]
    assert (linker.summary.kbs, linker.summary.merged) == ({"ours.ttl": 2, "theirs.ttl": 2}, 1)


def test_another_kb_can_be_preferred(kb, linker_of, meant):
    linker_of(kb("ours", OURS + "a:ulm owl:sameAs b:ulm ."), kb("theirs", THEIRS))

    assert meant(linker_of(prefer="theirs.ttl"), "Ulm") == "b:ulm"
    with pytest.raises(InputError, match=r"no KB 'their' to prefer. There are: theirs.ttl, ours.ttl"):
        linker_of(prefer="their")
    assert meant(linker_of(remove="theirs.ttl"), "Ulm") == "a:ulm"


def test_an_optional_source_adds_evidence_and_neither_adds_nor_takes_targets(kb, linker_of, meant, targets):
    theirs = kb(
        "theirs", THEIRS + "b:ulm owl:sameAs a:ulm . a:blau owl:deprecated true ; skos:altLabel 'Lauter' ."
    )

    linker = linker_of(kb("ours", OURS), optional=theirs, prefer="theirs.ttl")

    assert targets(linker) == ["a:blau", "a:ulm"]
    assert [meant(linker, name) for name in ("Hulma", "Lauter", "Vienna")] == ["a:ulm", "a:blau", None]
    assert (linker.summary.hidden_nodes, linker.summary.other_entities) == (1, 2)
    assert meant(linker_of(theirs), "Vienna") == "b:vienna"


def test_a_core_entity_may_have_all_its_names_from_an_optional_source(kb, linker_of, meant, targets):
    linker = linker_of(
        kb("ours", "a:1 owl:sameAs b:ulm . b:vienna a a:Office ."), optional=kb("theirs", THEIRS)
    )

    assert (targets(linker), meant(linker, "Hulma")) == (["a:1", "b:vienna"], "a:1")


def test_optional_sources_alone_are_refused(kb, linker_of):
    with pytest.raises(InputError, match="without --optional"):
        linker_of(optional=kb("theirs", THEIRS))


@pytest.mark.parametrize(
    "links",
    [
        "a:ulm owl:sameAs a:blau .",
        "a:ulm skos:exactMatch c:x . a:blau skos:exactMatch c:x .",
        "a:ulm skos:exactMatch c:x . b:ulm skos:exactMatch c:x .",
        "a:ulm skos:exactMatch b:ulm . a:blau skos:exactMatch b:ulm .",
        "a:ulm rdfs:seeAlso b:ulm ; skos:closeMatch b:ulm ; oio:hasDbXref b:ulm .",
    ],
)
def test_what_is_no_clear_identity_merges_nothing(kb, linker_of, links):
    linker = linker_of(kb("ours", OURS + links), kb("theirs", THEIRS))

    assert (linker.summary.entities, linker.index.entities.number("http://c.example/x")) == (5, None)


@given(st.lists(st.integers(0, 3), min_size=12, max_size=12), st.lists(st.tuples(*[st.integers(0, 11)] * 2)))
def test_no_chain_of_links_joins_two_entities_of_one_source(homes, links):
    homes, pairs = np.array(homes), sorted({pair for a, b in links if a != b for pair in ((a, b), (b, a))})
    origins = Origins(Ragged(np.arange(13), homes), homes, np.ones(12, bool), list("abcd"), homes)

    groups = _joined(*np.array(pairs, np.int64).reshape(-1, 2).T, origins)

    assert len(set(zip(groups, homes, strict=True))) == 12
    for a, b in pairs:
        if homes[a] != homes[b] and sum(a in pair or b in pair for pair in pairs) == 2:
            assert groups[a] == groups[b]


def test_yagos_links_reach_dbpedia_in_its_own_encoding(kb, linker_of):
    dbpedia = kb("labels", '<http://dbpedia.org/resource/Who%3F> rdfs:label "Who?"@en .')
    links = "<http://yago-knowledge.org/resource/Who?> owl:sameAs <http://dbpedia.org/resource/Who?> ."

    linker = linker_of(dbpedia, kb("links", links))

    assert linker.summary.kbs == {"DBpedia": 1, "YAGO": 0}
    assert linker.link("Who?", [(0, 4)], min_confidence=0)[0].twins[0].startswith("http://yago")


def test_each_output_says_where_an_answer_is_from(kb, linker_of, doser, meant):
    linker = linker_of(
        kb("ours", OURS + "a:ulm owl:sameAs dbr:Ulm ."), kb("dump", "dbr:Ulm rdfs:label 'Ulm' .")
    )
    line = json.dumps({"text": "Ulm", "mentions": [{"start": 0, "end": 3, "source": "mine"}]})

    written = doser("link", linker.directory, "-", "--input-format", "jsonl", input=line).stdout
    graph = to_graph([linker.link("Ulm", [(0, 3)])])

    mention = json.loads(written)["mentions"][0]
    assert (mention["entity_source"], mention["source"]) == ("ours.ttl", "mine")
    assert mention["entity_twins"] == ["http://dbpedia.org/resource/Ulm"]
    assert list(graph.objects(None, URIRef("http://www.w3.org/2005/11/its/rdf#taSource"))) == [
        Literal("ours.ttl")
    ]
    assert [meant(linker, name, sources="dbpedia") for name in ("Ulm", "Blau")] == ["a:ulm", None]


def test_a_wiki_adds_its_redirects_and_text_to_a_kb_and_builds_alone(kb, linker_of, meant, targets, tmp_path):
    revision = "<revision><id>1</id><text>{}</text></revision>"
    page = ("<page><title>{}</title><ns>0</ns><id>1</id>{}" + revision + "</page>").format
    wiki = tmp_path / "wiki.xml"
    wiki.write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/"><siteinfo><dbname>enwiki</dbname>'
        "<base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"
        + page("Ulm", "", "Ulm has a tall minster, and lies on the [[Danube|Donau]].")
        + page("Hulma", '<redirect title="Ulm"/>', "#REDIRECT [[Ulm]]")
        + page("Vienna", "", "A city below [[Ulm]].")
        + "</mediawiki>"
    )
    alone = linker_of(corpus=wiki)
    assert meant(alone, "Hulma") == "https://en.wikipedia.org/wiki/Ulm"

    linker = linker_of(kb("dump", "dbr:Ulm rdfs:label 'Ulm' . dbr:Danube rdfs:label 'Danube' ."))

    assert targets(linker) == ["dbr:Danube", "dbr:Ulm"]
    assert [meant(linker, "Hulma"), meant(linker, "Donau")] == ["dbr:Ulm", "dbr:Danube"]
    assert any("minster" in text for text in linker.index.entities.descriptions)
    assert meant(linker_of(remove="wiki.xml"), "Hulma") is None


@pytest.mark.parametrize(
    "triples",
    [
        "dbr:Zurigo dbo:wikiPageRedirects dbr:Z%C3%BCrich .",
        "dbr:Z%C3%BCrich dbo:abstract 'A town.' ; skos:altLabel 'Zurigo' .",
        "dbr:Z%C3%BCrich rdfs:label 'Zurigo' .",
        "dbr:Z%C3%BCri dbo:wikiPageRedirects dbr:Zürich . dbr:Züri rdfs:label 'Zurigo' .",
    ],
)
def test_an_iri_with_and_without_escapes_is_one_entity(kb, linker_of, meant, targets, triples):
    linker = linker_of(kb("labels", "dbr:Zürich rdfs:label 'Zürich' ."), kb("more", triples))

    assert targets(linker) == [meant(linker, "Zurigo")] == ["dbr:Zürich"]


def test_a_third_source_that_names_both_twins_does_not_part_them(kb, linker_of, meant):
    third = kb("third", "a:ulm skos:altLabel 'Olm' . b:ulm rdfs:label 'Hulm' ; skos:exactMatch a:ulm .")

    linker = linker_of(kb("ours", OURS), kb("theirs", THEIRS), third)

    assert [meant(linker, "Hulm"), meant(linker, "Hulma")] == ["a:ulm", "a:ulm"]


def test_an_optional_redirect_leaves_an_entity_that_its_iri_names(kb, linker_of, meant):
    optional = kb("more", "dbr:Ada_Quill dbo:wikiPageRedirects dbr:Quills . dbr:Quills rdfs:label 'Quills' .")

    linker = linker_of(kb("types", "dbr:Ada_Quill a dbo:Person ."), optional=optional)

    assert meant(linker, "Ada Quill") == "dbr:Ada_Quill"


def test_two_vocabularies_of_one_stem_do_not_share_their_ids(linker_of, tmp_path):
    (tmp_path / "terms.csv").write_text("id,name\n1,Tisane\n")
    (tmp_path / "terms.tsv").write_text("id\tname\n1\tHammer\n")

    with pytest.raises(InputError, match="rename one file"):
        linker_of(tmp_path / "terms.csv", tmp_path / "terms.tsv")


def test_a_folder_reports_what_was_not_read_and_is_removed_whole(kb, linker_of, tmp_path):
    (folder := tmp_path / "dump").mkdir()
    (folder / "terms.csv").write_text("name,entity\nTisane,urn:tea\n")
    kb("dump/one", OURS), kb("dump/two", "a:iller rdfs:label 'Iller' .")

    assert linker_of(folder, kb("theirs", THEIRS)).summary.passed_over == ["terms.csv"]
    assert linker_of(remove="dump").summary.kbs == {"theirs.ttl": 3}


@pytest.mark.parametrize("ending", ['"X"@en ;', '"""open'])
def test_a_dumps_line_that_seems_to_lead_on_is_only_a_bad_line(linker_of, tmp_path, ending):
    line = "<http://a.example/{}> <http://www.w3.org/2000/01/rdf-schema#label> {}\n".format
    lines = [line(n, ending if n == 4 else f'"Alder {n}"@en .') for n in range(9)]
    (tmp_path / "labels_en.ttl").write_text("".join(lines))

    summary = linker_of(tmp_path / "labels_en.ttl").summary

    assert (summary.entities, summary.skipped_lines) == (8, 1)
