import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from kb_store.loading import load_source
from kb_store.progress import silent
from kb_store.remote.downloading import Endpoint, download
from kb_store.sources import source_graph
from sparql.errors import InputError

SHOPS = "".join(f':shop{n} a ex:Shop ; rdfs:label "Shop {n}"@en .\n' for n in range(25))
GRAPH = "http://shop.example/graph/"
SCHEMA = "http://shop.example/schema/"


def test_every_triple_comes_and_none_of_the_servers_own(triple_store, read, graph_of):
    triple_store.load(SHOPS)

    assert graph_of(read(triple_store.url)) == graph_of(SHOPS)


def test_a_subject_with_more_triples_than_the_row_cap_comes_whole(triple_store, read, graph_of):
    kb = "".join(
        f':hub rdfs:label "Hub"@en-x-v{n}, "{"long " * 900}{n}" ; ex:near :shop{n} ; ex:size {n} .\n'
        for n in range(15)
    )
    triple_store.load(kb)

    assert graph_of(read(triple_store.url)) == graph_of(kb)


def test_blank_nodes_come_with_their_subject(triple_store, read, graph_of):
    kb = "".join(f":part rdfs:subClassOf [ owl:someValuesFrom :whole{n} ] .\n" for n in range(14))
    kb += f":menu ex:items ( {' '.join(f':dish{n}' for n in range(20))} ) ; ex:nothing [] .\n"
    kb += ":mix owl:equivalentClass [ owl:intersectionOf ( :part [ owl:someValuesFrom :menu ] ) ] .\n"
    kb += f':deep ex:in {"[ ex:in " * 9} "core" {"]" * 9} .\n'
    kb += ':ring ex:has _:a . _:a ex:next _:b ; rdfs:label "A" . _:b ex:next _:a ; ex:of :ring .'
    triple_store.load(kb)

    assert graph_of(read(triple_store.url)) == graph_of(kb)


def test_both_servers_give_the_same_bytes(oxigraph, virtuoso, read):
    kb = SHOPS + ":shop1 ex:opens [ ex:day 1 ; ex:at [ ex:hour 9 ] ], [ ex:day 1 ; ex:at [ ex:hour 14 ] ] ."
    oxigraph.load(kb)
    virtuoso.load(kb)

    assert read(oxigraph.url) == read(virtuoso.url)


def test_all_graphs_are_read_unless_some_are_named(triple_store, read, graph_of):
    shared = ":shop a ex:Shop . "
    parts = {None: ':a rdfs:label "A" . ', GRAPH + "b": ":b ex:at [ ex:x 1 ] . ", GRAPH + "c": ":c ex:x 2 . "}
    for graph, part in parts.items():
        triple_store.load(shared + part, graph)

    whole = read(triple_store.url)

    assert graph_of(whole) == graph_of(shared + "".join(parts.values()))
    assert whole.count("Shop") == 1
    assert graph_of(read(triple_store.url, graphs=(GRAPH + "b", GRAPH + "c"))) == graph_of(
        shared + parts[GRAPH + "b"] + parts[GRAPH + "c"]
    )
    assert graph_of(read(f"{triple_store.url}?default-graph-uri={GRAPH}c")) == graph_of(
        shared + ":c ex:x 2 ."
    )


def test_a_cut_brings_names_and_subclasses_but_no_neighbours(triple_store, read, graph_of):
    vocabularies = """
    @prefix up: <http://purl.uniprot.org/core/> . @prefix mesh: <http://id.nlm.nih.gov/mesh/vocab#> .
    @prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix dbo: <http://dbpedia.org/ontology/> .
    """
    wanted = """
    ex:City rdfs:subClassOf ex:Place . ex:Capital rdfs:subClassOf ex:City .
    :ulm a ex:Capital ; ex:mayor :mara ; ex:relatedTerm :mara ; xl:altLabel :l1, [ xl:literalForm "Ulma" ] ;
        up:recommendedName :n1 ; up:encodedBy :gene ; mesh:preferredConcept :m1 .
    :l1 xl:literalForm "Ulm" . :n1 up:fullName "Ulm City" . :gene skos:prefLabel "ULM" .
    :m1 mesh:scopeNote "A city." ; mesh:term :t1 . :t1 mesh:prefLabel "Old Ulm" .
    :old dbo:wikiPageRedirects :ulm ; rdfs:label "Hulma" . :older dbo:wikiPageRedirects :old .
    :either dbo:wikiPageDisambiguates :ulm ; rdfs:label "U" .
    """
    wanted += "".join(f":alias{n} dbo:wikiPageRedirects :ulm .\n" for n in range(12))
    others = (
        ':mara a ex:Person ; rdfs:label "Mara" ; xl:altLabel :l2 ; ex:home :ulm . :l2 xl:literalForm "M" .'
    )
    triple_store.load(vocabularies + wanted + others)

    assert graph_of(read(triple_store.url, classes=(SCHEMA + "Place",))) == graph_of(vocabularies + wanted)


def test_a_cut_of_an_ontology_brings_the_branch(triple_store, read, graph_of):
    branch = (
        'ex:Ill rdfs:label "ill" . :flu rdfs:subClassOf ex:Ill . :h1 rdfs:subClassOf :flu ; rdfs:label "H1" .'
    )
    triple_store.load(branch + ' :leg rdfs:subClassOf ex:Limb ; rdfs:label "leg" .')

    assert graph_of(read(triple_store.url, classes=(SCHEMA + "Ill",))) == graph_of(branch)


def test_an_empty_store_and_a_mistyped_cut_are_errors(triple_store, read):
    with pytest.raises(InputError, match="has no triples"):
        read(triple_store.url)
    triple_store.load(SHOPS)

    with pytest.raises(InputError, match="Shoop> has no instances"):
        read(triple_store.url, classes=(SCHEMA + "Shop", SCHEMA + "Shoop"))
    with pytest.raises(InputError, match="other> has no triples"):
        read(triple_store.url, graphs=(GRAPH + "other",))


def test_invalid_iris_become_bad_lines_and_take_nothing_with_them(triple_store, tmp_path):
    odd = r"""
    <http://shop.example/a\u0020b> rdfs:label "space" ; a ex:Shop .
    <http://shop.example/\u0022\u003E\u007D\u005C> rdfs:label "closes a query" .
    :shop1 ex:near <http://shop.example/x\u000Ay> .
    """
    triple_store.load(SHOPS + odd)
    store = Store()

    file = download(Endpoint(triple_store.url), tmp_path / "work", silent)
    skipped = load_source(store, file, source_graph("kb"), strict=False, scratch=tmp_path, progress=silent)

    assert (len(store), skipped.count) == (50, 4)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.text("aZ'(é中Ａ😀", min_size=1, max_size=4),
        st.text('"\\u0041\n\r\t#{}>é\u2028😀'),
        min_size=1,
        max_size=14,
    )
)
def test_any_names_and_texts_survive(triple_store, read, graph_of, labels):
    kb = "".join(
        f"<http://shop.example/{name}> rdfs:label {json.dumps(label, ensure_ascii=False)} .\n"
        for name, label in labels.items()
    )
    triple_store.clear()
    triple_store.load(kb)

    assert graph_of(read(triple_store.url)) == graph_of(kb)


def test_a_digest_login(virtuoso, read, graph_of, monkeypatch):
    virtuoso.load(SHOPS)
    with pytest.raises(InputError, match="Set DOSER_LOGIN_URL"):
        read(virtuoso.login_url)
    monkeypatch.setenv("DOSER_LOGIN_URL", virtuoso.root)
    monkeypatch.setenv("DOSER_LOGIN_USER", "dba")
    monkeypatch.setenv("DOSER_LOGIN_PASSWORD", "wrong")
    with pytest.raises(InputError, match="refused the login"):
        read(virtuoso.login_url)
    monkeypatch.setenv("DOSER_LOGIN_PASSWORD", "dba")

    assert graph_of(read(virtuoso.login_url)) == graph_of(SHOPS)


def test_a_front_page_is_no_endpoint(oxigraph, read):
    with pytest.raises(InputError, match="often ends in /sparql or /query"):
        read(oxigraph.root)
