import pytest

PLANETS = """
a:mercury rdfs:label "Mercury" ; rdfs:comment "The smallest planet, whose orbit is closest to the sun." .
a:venus rdfs:label "Venus" ; rdfs:comment "The second planet." . a:lead rdfs:label "Lead Mountain" .
"""
METALS = """
b:mercury rdfs:label "Mercury" ; rdfs:comment "A toxic liquid metal in thermometers." ; b:population 900 .
b:zinc rdfs:label "Zinc" ; b:with b:mercury . b:copper rdfs:label "Copper" ; b:with b:mercury .
b:lead rdfs:label "Lead" .
"""


@pytest.fixture
def both(kb, linker_of):
    return linker_of(kb("planets", PLANETS), kb("metals", METALS))


def test_the_first_kb_keeps_a_name_that_nothing_else_decides(both, linker_of, meant):
    assert meant(both, "Mercury") == "a:mercury"
    assert meant(linker_of(prefer="metals.ttl"), "Mercury") == "b:mercury"


def test_a_later_kb_answers_where_it_has_the_better_name(both, meant):
    assert [meant(both, "Zinc"), meant(both, "Lead")] == ["b:zinc", "b:lead"]


def test_a_description_overrules_the_order(both, meant):
    assert meant(both, "The thermometer held [Mercury], which is toxic.") == "b:mercury"


def test_the_other_mentions_overrule_the_order(both):
    links = both.link("Zinc, Copper and Mercury", [(0, 4), (6, 12), (17, 24)])

    assert [link.source for link in links] == ["metals.ttl"] * 3


def test_a_corpus_overrules_the_order(both, linker_of, meant, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("".join(f'Case {n}: <e id="http://b.example/zinc">Zinc</e>.\n\n' for n in range(60)))

    assert meant(linker_of(corpus=corpus), "Mercury") == "b:mercury"


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ("b:sun rdfs:label 'Sun' .", 2),
        ("a:sun rdfs:label 'Sun' .", 1),
        ("b:sun rdfs:label 'Sun' ; b:lights a:venus .", 1),
        ("b:sun rdfs:label 'Sun' . b:venus rdfs:label 'Venus' ; owl:sameAs a:venus .", 1),
    ],
)
def test_files_that_share_a_namespace_edges_or_entities_are_one_domain(kb, linker_of, more, count):
    assert linker_of(kb("planets", PLANETS), kb("more", more)).index.federation.domain_count() == count


def test_a_corpus_about_one_kb_casts_no_doubt_on_another(both, linker_of, tmp_path):
    line = '<e id="http://a.example/venus">Venus</e> rose over <e id="http://a.example/none">Zinc</e>.\n\n'
    (tmp_path / "corpus.txt").write_text(line * 600)
    before = both.link("Copper", [(0, 6)])[0]

    after = linker_of(corpus=tmp_path / "corpus.txt").link("Copper", [(0, 6)])[0]

    assert (after.entity, after.confidence) == (before.entity, pytest.approx(before.confidence, abs=0.02))
