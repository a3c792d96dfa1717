import pytest

from linker import InputError

DBPEDIA = """
dbr:Paris rdfs:label "Paris"@en ; a dbo:City ; dct:subject dbr:Category:Towns ; dbp:label "Columbia"@en .
dbr:Paris_Hilton rdfs:label "Paris Hilton"@en ; a dbo:Person ;
    dbo:wikiPageWikiLink dbr:Lutetia, dbr:Unwritten .
dbr:Lyon rdfs:label "Lyon"@en ; dct:subject dbr:Category:Towns . dbr:Category:Towns rdfs:label "Towns"@en .
dbr:Cheese rdfs:label "Cheese"@en . dbo:City rdfs:subClassOf dbo:Place .
dbr:Lutetia rdfs:label "Lutetia"@en ; dbo:wikiPageRedirects dbr:City_of_Light .
dbr:City_of_Light dbo:wikiPageRedirects dbr:Paris .
dbr:Ping rdfs:label "Ping"@en ; dbo:wikiPageRedirects dbr:Pong .
dbr:Pong rdfs:label "Pong"@en ; dbo:wikiPageRedirects dbr:Ping .
dbr:Capital rdfs:label "Capital (disambiguation)"@en ; dbo:wikiPageDisambiguates dbr:Lutetia, dbr:Lyon .
dbr:Metropolis rdfs:label "Metropolis"@en ; dbo:wikiPageRedirects dbr:Capital .
"""


def rivals(linker, name):
    ranking = linker.link(name, [(0, len(name))], method="prior", explain=True)[0].ranking
    return sorted(candidate.label for candidate in ranking)


def test_dbpedias_redirects_and_disambiguation_pages_are_names_and_never_targets(
    kb, linker_of, meant, targets
):
    linker = linker_of(kb("dump", DBPEDIA))

    assert linker.summary.profiles == {"dump.ttl": ["DBpedia"]}
    assert targets(linker) == ["dbr:Cheese", "dbr:Lyon", "dbr:Paris", "dbr:Paris_Hilton"]
    assert meant(linker, "Lutetia") == meant(linker, "City of Light") == "dbr:Paris"
    assert rivals(linker, "Capital") == rivals(linker, "Metropolis") == ["Lyon", "Paris"]
    assert rivals(linker, "Ping") == rivals(linker, "Columbia") == []
    entities = linker.index.entities
    paris, hilton = (
        entities.number(f"http://dbpedia.org/resource/{page}") for page in ("Lutetia", "Paris_Hilton")
    )
    assert entities.graph[hilton].tolist() == [paris]
    assert linker.summary.hidden_nodes == 1


@pytest.mark.parametrize(
    ("page", "expected"), [("Lutetia", "dbr:Paris"), ("Paris_Hilton", "dbr:Paris_Hilton")]
)
def test_anchor_texts_count_as_often_as_the_dump_repeats_them(kb, linker_of, meant, tmp_path, page, expected):
    line = (
        '<http://dbpedia.org/resource/{}> <http://dbpedia.org/ontology/wikiPageWikiLinkText> "Belle"@en .\n'
    )
    anchors = tmp_path / "anchor_text_en.ttl"
    anchors.write_text(
        "".join(map(line.format, ["Lutetia", "Paris_Hilton", "Unwritten"])) + line.format(page) * 30
    )
    linker_of(kb("dump", DBPEDIA), anchors)
    anchors.unlink()

    linker = linker_of(kb("more", 'dbr:Ulm rdfs:label "Ulm"@en .'))

    assert meant(linker, "Belle", method="prior") == meant(linker, "Belle") == expected
    assert (linker.summary.anchors, linker.summary.entities) == (2, 5)


def test_named_entities_restrict_dbpedia_and_no_other_kb(kb, linker_of, targets):
    linker = linker_of(kb("dump", DBPEDIA), kb("own", 'a:flu rdfs:label "flu" .'), named_entities=True)

    assert targets(linker) == ["a:flu", "dbr:Paris", "dbr:Paris_Hilton"]
    assert linker_of(named_entities=False).summary.entities == 5


def test_named_entities_need_a_profile_that_has_them(kb, linker_of):
    with pytest.raises(InputError, match="--all-entities"):
        linker_of(kb("own", 'a:flu rdfs:label "flu" .'), named_entities=True)


def test_borrowing_dbpedias_terms_makes_no_targets_of_its_resources(kb, linker_of, targets):
    linker = linker_of(
        kb("own", 'a:ada rdfs:label "Ada" ; dbo:birthPlace dbr:Ulm . dbr:Ada owl:sameAs a:ada .')
    )

    assert (targets(linker), linker.summary.kbs) == (["a:ada"], {"own.ttl": 1})


def test_yago3_in_turtle(tmp_path, linker_of, meant, targets):
    (tmp_path / "yagoLabels.ttl").write_text("""@base <http://yago-knowledge.org/resource/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<yagoTheme_yagoLabels>\t<hasGloss>\t"All labels" .
#@ <id_1>
<Ada_Quill>\tskos:prefLabel\t"Ada Quill"@eng .
<Ada_Quill>\trdfs:label\t"Ace"@eng .
<Ada_Quill>\trdfs:label\t"Federkiel"@deu .
<Ada_Quill>\t<redirectedFrom>\t"The Inkling"@eng .
<Ada_Quill>\trdf:type\t<wikicat_Poets> .
<Ada_Quill>\t<livesIn>\t<de/Bad_Tinte> .
<Bo_Reed_(poet)>\trdf:type\t<wikicat_Poets> .
<wikicat_Poets>\trdfs:label\t"Poets"@eng .
""")

    linker = linker_of(tmp_path / "yagoLabels.ttl", languages="EN")

    assert targets(linker) == ["yago:Ada_Quill", "yago:Bo_Reed_(poet)", "yago:de/Bad_Tinte"]
    assert linker.link("The Inkling", [(0, 11)])[0].label == "Ada Quill"
    assert [meant(linker, name) for name in ("Bad Tinte", "Bo Reed", "Federkiel")] == [
        *targets(linker)[:0:-1],
        None,
    ]
    assert meant(linker_of(languages="all"), "Federkiel") == "yago:Ada_Quill"
    assert linker.summary.hidden_nodes == 1


def test_yago4_keeps_its_labels(kb, linker_of):
    linker = linker_of(
        kb("labels", 'yago:Ada_Q7 rdfs:label "Ada Quill"@en ; schema:alternateName "Ace"@en .')
    )

    assert (linker.link("Ace", [(0, 3)])[0].label, linker.summary.kbs) == ("Ada Quill", {"YAGO": 1})


def test_wikidata_truthy(kb, linker_of, meant, targets):
    triples = """
    wd:Q1 rdfs:label "Ada Quill"@mul ; skos:prefLabel "Ada Quill"@mul ; wdt:P31 wd:Q5 ; wdt:P1449 "Ace"@en .
    wd:Q5 rdfs:label "human"@en . wd:Q9 owl:sameAs wd:Q1 . wd:P31 rdfs:label "instance of"@en .
    wd:Q2 rdfs:label "Quill"@en ; wdt:P31 wd:Q4167410 .
    """
    linker = linker_of(kb("truthy", triples), languages="en")

    assert targets(linker) == ["wd:Q1", "wd:Q5"]
    assert meant(linker, "Ace", types="wd:Q5") == meant(linker, "Ada Quill") == "wd:Q1"
    assert linker.index.entities.number("http://www.wikidata.org/entity/Q9") is not None


def test_umls2rdf_concepts_are_entities_and_semantic_types_are_not(kb, linker_of, meant, targets):
    sty = "<http://purl.bioontology.org/ontology/STY/T047>"
    triples = f"""
    a:D1 a owl:Class ; skos:prefLabel "Quill fever"@en ; umls:cui "C1" ; umls:hasSTY {sty} .
    a:D2 a owl:Class ; skos:prefLabel "Ink rash"@en ; umls:cui "C1" ; rdfs:subClassOf a:D1 .
    {sty} a owl:Class ; skos:prefLabel "Disease or Syndrome"@en .
    """
    linker = linker_of(kb("MSH", triples))

    assert (targets(linker), meant(linker, "quill fever", types="T047")) == (["a:D1", "a:D2"], "a:D1")


def test_other_filters_need_umls_again(tmp_path, linker_of, meant):
    row = "C{}|{}|P|L1|PF|S1|Y|A1||||{}|PT|D1|{}|0|N||\n".format
    (tmp_path / "MRCONSO.RRF").write_text(
        row(1, "ENG", "MSH", "Quill fever") + row(2, "ENG", "NCI", "Ink rash")
    )
    assert linker_of(tmp_path / "MRCONSO.RRF", vocabularies="msh").summary.entities == 1

    with pytest.raises(InputError, match="Give UMLS's files again"):
        linker_of(vocabularies="all")
    assert meant(linker_of(tmp_path / "MRCONSO.RRF", vocabularies="all"), "ink rash").endswith("/C2")


def entry(accession, name, taxon):
    return f"""
    protein:{accession} a up:Protein ; up:mnemonic "{name}" ; up:organism taxon:{taxon} ;
        up:recommendedName a:name ; up:encodedBy a:gene{taxon} ;
        up:annotation a:note{taxon} ; up:replaces protein:X{taxon} .
    a:name a up:Structured_Name ; up:fullName "Quill receptor" .
    a:gene{taxon} a up:Gene ; skos:prefLabel "QLR" .
    a:note{taxon} a up:Function_Annotation ; rdfs:comment "Binds ink." .
    """


@pytest.mark.parametrize(
    "taxa", ["", 'taxon:9606 a up:Taxon ; up:scientificName "Homo sapiens" ; up:commonName "Human" .']
)
def test_a_texts_organism_chooses_among_uniprots_namesakes(kb, linker_of, meant, targets, taxa):
    entries = entry("P1", "QLR_HUMAN", 9606) + entry("P2", "QLR_MOUSE", 10090) + entry("P3", "QLR_RAT", 10116)
    linker = linker_of(kb("entries", entries + taxa))

    assert targets(linker) == ["protein:P1", "protein:P2", "protein:P3", *["taxon:9606"] * bool(taxa)]
    assert (
        meant(linker, "We measured the rate of the [quill receptor] in the blood of humans.") == "protein:P1"
    )
    assert meant(linker, "Mice that lack [QLR] are pale.") == meant(linker, "QLR_MOUSE") == "protein:P2"
    assert meant(linker, "In rats, the [quill receptor] is large.") == "protein:P3"
    assert meant(linker, "Human [quill receptor] was then expressed in mice.") == "protein:P1"
    assert "Binds ink." in list(linker.index.entities.descriptions)


def test_mesh_has_its_terms_as_names_of_descriptors(kb, linker_of, meant, targets):
    triples = """
    mesh:D000001 rdfs:label "Quill Fever" ; meshv:preferredConcept mesh:M0000001 ;
        meshv:treeNumber mesh:C01.5 .
    mesh:M0000001 rdfs:label "Quill Fever" ; meshv:term mesh:T000001 ;
        meshv:scopeNote "A fever of scribes." .
    mesh:T000001 meshv:prefLabel "Pen Ague" . mesh:C01.5 rdfs:label "C01.5" .
    mesh:D000001Q000008 rdfs:label "Quill Fever/therapy" ; meshv:hasDescriptor mesh:D000001 .
    mesh:C000002 rdfs:label "inkamycin" ; meshv:preferredMappedTo mesh:D000001Q000008 .
    mesh:D000003 rdfs:label "Vapours" ; meshv:active false .
    """
    linker = linker_of(kb("mesh", triples))

    assert (targets(linker), meant(linker, "pen ague")) == (["mesh:C000002", "mesh:D000001"], "mesh:D000001")
    assert (linker.summary.described, linker.summary.edges) == (1, 1)


def test_obo_scopes_restrictions_and_replacements(kb, linker_of, meant, targets):
    triples = """
    obo:Q_1 rdfs:label "quill" ; oio:hasExactSynonym "feather pen" ; oio:hasAlternativeId "Q:9" .
    obo:Q_2 rdfs:label "nib" ; oio:hasRelatedSynonym "feather pen", "steel point" ; oio:hasDbXref "X:1" ;
        rdfs:subClassOf [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:Q_1 ] .
    obo:Q_3 rdfs:label "ink" ;
        owl:equivalentClass [ owl:intersectionOf ( obo:Q_0 [ owl:someValuesFrom obo:Q_2 ] ) ] .
    obo:Q_4 rdfs:label "obsolete calamus" ; owl:deprecated true ; obo:IAO_0100001 obo:Q_1 .
    obo:Q_5 rdfs:label "obsolete atrament" ; owl:deprecated true ; obo:IAO_0100001 "Q:3" .
    obo:Q_6 rdfs:label "obsolete stylus" ; owl:deprecated true ; oio:consider obo:Q_1 .
    """
    linker = linker_of(kb("quills", triples))
    entities = linker.index.entities

    assert (targets(linker), linker.summary.edges) == (["obo:Q_1", "obo:Q_2", "obo:Q_3"], 2)
    names = ("feather pen", "steel point", "calamus", "atrament")
    for method in ("auto", "prior"):
        assert [meant(linker, name, method=method) for name in names] == [f"obo:Q_{n}" for n in (1, 2, 1, 3)]
    assert meant(linker, "stylus") is None
    assert entities.labels[entities.number("http://purl.obolibrary.org/obo/Q_9")] == "quill"


def test_a_skos_concept_follows_its_replacement_and_a_product_does_not(kb, linker_of, meant):
    triples = """
    a:1 a skos:Concept ; skos:prefLabel "wireless" ; dct:isReplacedBy a:2 .
    a:2 a skos:Concept ; skos:prefLabel "radio" .
    a:3 rdfs:label "Walkman" ; dct:isReplacedBy a:4 . a:4 rdfs:label "Discman" .
    """
    linker = linker_of(kb("terms", triples))

    assert [meant(linker, "wireless"), meant(linker, "Walkman")] == ["a:2", "a:3"]


@pytest.mark.parametrize("labels", ["", 'a:Calzone rdfs:label "Calzone" .'])
def test_a_readable_iri_names_an_entity_of_any_kb(kb, linker_of, meant, targets, labels):
    linker = linker_of(
        kb("pizza", f"a:FourSeasons a a:Pizza . a:Calzone a a:Pizza . a:p17 a a:Pizza . {labels}")
    )

    assert (targets(linker), meant(linker, "four seasons")) == (
        ["a:Calzone", "a:FourSeasons"],
        "a:FourSeasons",
    )


def test_a_helper_node_beside_labelled_entities_is_not_named(kb, linker_of, targets):
    linker = linker_of(
        kb("staff", 'a:ada a a:Person ; rdfs:label "Ada" ; a:at a:adasHome . a:adasHome a a:Address .')
    )

    assert targets(linker) == ["a:ada"]


def test_a_users_profile_replaces_the_one_of_its_name(kb, linker_of, meant, tmp_path):
    own = tmp_path / "own.toml"
    own.write_text('[kb]\nname = "dbpedia"\nvocabulary = ["dbo:"]\n[alias]\npredicates = ["dbp:label"]')

    linker = linker_of(kb("dump", DBPEDIA), kb("own", 'a:flu rdfs:label "flu" .'), profile=own)

    assert linker.summary.profiles == {"dump.ttl": ["dbpedia"], "own.ttl": []}
    assert [meant(linker, "Columbia"), meant(linker, "Lutetia")] == ["dbr:Paris", "dbr:Lutetia"]
