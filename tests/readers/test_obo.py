import pytest

from linker import InputError

ONTOLOGY = r"""format-version: 1.2
ontology: ink
idspace: EX http://x.example/id/

[Term]
id: INK:1
name: quill {tip} ! a comment
def: "A \"pen\"! Cut\nby hand." [isbn 123, http://x.example/a b]
synonym: "feather pen" EXACT []
synonym: "pen" BROAD PLURAL [A:b] {source="x"}
synonym: "plume"
narrow_synonym: "goose quill" []
alt_id: INK:9
xref: Wiki:Quill "the article"
is_a: INK:2 {is_inferred="true"} ! tool
is_a: INK:7 {gci_relation="part_of", gci_filler="INK:8"}
relationship: part_of EX:desk ! desk
intersection_of: INK:2
intersection_of: made_of INK:4
own_tag: anything

! A comment
[Term]
id: INK:3
is_obsolete: True
replaced_by: INK:1

[Instance]
id: EX:mine
instance_of: INK:1
relationship: part_of EX:desk
property_value: age "3" xsd:integer

[Typedef]
id: part_of
name: part of
xref: BFO:0000050
is_a: near
"""


def test_an_ontology_becomes_the_triples_of_its_owl_form(write, load):
    loaded = load(write("ink.obo", ONTOLOGY.replace("\n", "\r\n")), strict=True)

    assert loaded.triples >= {
        ("INK_1", "type", "Class"),
        ("INK_1", "label", "quill {tip}"),
        ("INK_1", "IAO_0000115", 'A "pen"! Cut\nby hand.'),
        ("INK_1", "hasExactSynonym", "feather pen"),
        ("INK_1", "hasBroadSynonym", "pen"),
        ("INK_1", "hasRelatedSynonym", "plume"),
        ("INK_1", "hasNarrowSynonym", "goose quill"),
        ("INK_1", "hasAlternativeId", "INK:9"),
        ("INK_1", "hasDbXref", "Wiki:Quill"),
        ("mine", "type", "INK_1"),
        ("mine", "BFO_0000050", "desk"),
        ("mine", "age", "3"),
        ("BFO_0000050", "type", "ObjectProperty"),
        ("BFO_0000050", "subPropertyOf", "near"),
    }
    assert loaded.pairs("subClassOf") == {("INK_1", "INK_2"), ("INK_1", "_")}
    assert loaded.pairs("deprecated") == {("INK_3", "true"), ("INK_9", "true")}
    assert loaded.pairs("IAO_0100001") == {("INK_3", "INK_1"), ("INK_9", "INK_1")}
    assert loaded.store.query(
        """PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX obo: <http://purl.obolibrary.org/obo/>
        ASK { GRAPH ?g {
            obo:INK_1 ?p [ owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom <http://x.example/id/desk> ] ;
                owl:equivalentClass [ owl:intersectionOf ( obo:INK_2 [ owl:someValuesFrom obo:INK_4 ] ) ]
        } }"""
    )


def test_bad_lines_are_counted_once_and_do_not_merge_terms(write, load):
    path = write("a.obo", '[Term]\nid: A:1\ndef: "open\nname: one\nis_a:\n[Term\nid: A:2\nname: two\n')

    loaded = load(path)

    assert loaded.pairs("label") == {("A_1", "one"), ("A_2", "two")}
    assert loaded.bad_places == [f"a.obo, line {number}" for number in (3, 5, 6)]
    with pytest.raises(InputError, match="line 3: this is not valid OBO"):
        load(path, strict=True)


def test_a_published_ontology_reads_as_its_owl_file_does(shared_data, load):
    obo, owl = (
        load(shared_data / f"samples/bio/obo/go-nucleus.{end}", strict=True) for end in ("obo", "owl")
    )
    terms = {subject for subject, _ in obo.pairs("id")}

    for predicate in ("label", "hasExactSynonym", "hasRelatedSynonym", "IAO_0000115", "subClassOf"):
        assert obo.pairs(predicate) == {pair for pair in owl.pairs(predicate) if pair[0] in terms}
    for predicate in ("someValuesFrom", "onProperty", "IAO_0100001"):
        assert obo.pairs(predicate) == owl.pairs(predicate)


def test_an_id_that_its_idspace_cannot_hold_keeps_the_usual_iri(write, load):
    loaded = load(write("a.obo", "idspace: EX http://x.example:\n[Term]\nid: EX:a\nname: A"))

    assert loaded.subjects == {"http://purl.obolibrary.org/obo/EX_a"}
