import json

import pytest

from linker.documents.model import Mention
from linker.documents.reading import parse_documents, read_documents
from sparql.errors import InputError

CONTEXT = '<c> a nif:Context ; nif:isString "Rain fell on Ulm"@en .\n'
ULM = "nif:referenceContext <c> ; nif:beginIndex 13 ; nif:endIndex 16"
RDF_XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
IS_STRING = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#isString"


def surfaces(document):
    return [document.text[mention.start : mention.end] for mention in document.mentions]


@pytest.mark.parametrize(
    "span",
    [
        f"<m> {ULM} .",
        f'[] {ULM} ; nif:anchorOf "Ulm"@de .',
        f"<m> a nif:Word, nif:Phrase ; {ULM} .",
        '<m> nif:referenceContext <c> ; nif:beginIndex "13" ; nif:endIndex "16"^^xsd:int .',
        f"<c#char=0,4> {ULM} .",
        "<c#offset_13_16> nif:referenceContext <c> .",
        "<s> a nif:Sentence ; nif:referenceContext <c> ; nif:beginIndex 10 ; nif:endIndex 16 ."
        '<m> nif:referenceContext <s> ; nif:beginIndex 3 ; nif:endIndex 6 ; nif:anchorOf "Ulm" .',
    ],
)
def test_a_span_is_found_however_it_is_written(nif, span):
    [document] = nif(CONTEXT + span)

    assert document.mentions == (Mention(13, 16),)


@pytest.mark.parametrize(
    "string",
    [
        "",
        f"<w> a nif:Word ; {ULM} .",
        f'<w> nif:posTag "NNP" ; {ULM} .',
        f'<s> a nif:Sentence ; nif:isString "Ulm" ; {ULM} .',
        "<c> nif:referenceContext <c> ; nif:beginIndex 0 ; nif:endIndex 16 .",
    ],
)
def test_words_and_sentences_leave_the_mentions_to_be_found(nif, string):
    assert [document.mentions for document in nif(CONTEXT + string)] == [None]


def test_a_context_can_be_its_own_mention(nif):
    [document] = nif(
        CONTEXT + "<c> a nif:Phrase ; nif:referenceContext <c> ; nif:beginIndex 0 ; nif:endIndex 16 ."
    )

    assert surfaces(document) == ["Rain fell on Ulm"]


@pytest.mark.parametrize("begin", [3, 103])
def test_offsets_count_from_a_later_sentence_or_from_its_document(nif, begin):
    [document] = nif(f"""
        <s> a nif:Context ; nif:isString "In Ulm" ; nif:beginIndex 100 ; nif:endIndex 106 .
        <m> nif:referenceContext <s> ; nif:beginIndex {begin} ; nif:endIndex {begin + 3} .""")

    assert surfaces(document) == ["Ulm"]


@pytest.mark.parametrize(
    ("link", "entities"),
    [
        ("kb:Ulm", ("http://kb.example/Ulm",)),
        ("<http://aksw.org/notInWiki/Ulm>", ()),
        ("<http://aksw.org/unknown_entity/Ulm>", ()),
        (
            "kb:z . kb:z owl:sameAs kb:b . kb:a owl:sameAs kb:z",
            tuple(f"http://kb.example/{x}" for x in "zba"),
        ),
    ],
)
def test_a_given_link_is_settled(nif, link, entities):
    [document] = nif(f"{CONTEXT} <m> {ULM} ; itsrdf:taIdentRef {link} .")

    assert document.mentions == (Mention(13, 16, entities=entities, settled=True),)


def test_an_anchor_may_run_on_by_whole_words_only_where_the_link_is_given(nif):
    span = (
        CONTEXT + '<m> nif:referenceContext <c> ; nif:anchorOf "Rain fell" ; nif:beginIndex 0 ; nif:endIndex'
    )

    assert surfaces(*nif(f"{span} 4 ; itsrdf:taIdentRef kb:Rain .")) == ["Rain"]
    for rest in ("4 .", "3 ; itsrdf:taIdentRef kb:Rain ."):
        with pytest.raises(InputError, match="anchorOf"):
            nif(f"{span} {rest}")


def test_relative_iris_of_different_inputs_stay_apart():
    [first], [second] = (
        parse_documents(f'<#char=0,3> <{IS_STRING}> "{text}" .'.encode(), "nif", name="in")
        for text in ("Ulm", "Rom")
    )

    assert first.id != second.id


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (CONTEXT + "\n<m> nif:anchorOf .", "line 3: this is not valid Turtle"),
        ("kb:a kb:b kb:c .", "no document. Add a nif:Context"),
        (CONTEXT + '<c> nif:isString "Snow" .', "example/c> has more than one text"),
        ("<c> nif:isString kb:a .", "not a literal"),
        (
            CONTEXT + f'<m> {ULM} ; nif:anchorOf "Rom" .',
            "example/m> .*'Rom', but the text at 13..16 is 'Ulm'",
        ),
        (CONTEXT + "<m#char=13,17> nif:referenceContext <c> .", "outside its text of 16 code points"),
        (CONTEXT + "<m#char=3,3> nif:referenceContext <c> .", "endIndex exceed"),
        (CONTEXT + "<m> nif:referenceContext <c> ; nif:beginIndex -1 .", "one whole number"),
        (CONTEXT + f"<m> {ULM} ; nif:endIndex 15 .", "one whole number"),
        (CONTEXT + "<m> nif:referenceContext <c> .", "no offsets"),
        pytest.param(
            CONTEXT
            + f"<m> {ULM} ; itsrdf:taIdentRef kb:a ."
            + "".join(f"<{n}> owl:sameAs kb:a ." for n in range(301)),
            "over 300 owl:sameAs",
            id="twins",
        ),
        (CONTEXT + "<m#char=0,4> nif:referenceContext <other> .", "has no text"),
        (CONTEXT + '<m#char=0,4> nif:anchorOf "Rain" .', "has no text"),
        (CONTEXT + f'<m> {ULM} ; itsrdf:taIdentRef "Ulm" .', "not an IRI"),
    ],
)
def test_bad_nif_is_named_with_its_cause(nif, turtle, message):
    with pytest.raises(InputError, match=f"^in.ttl.*{message}"):
        nif(turtle)


BAD_RDF = {
    "cut XML": ("rdfxml", RDF_XML, "line 2: this is not well-formed XML"),
    "bad IRI": ("rdfxml", RDF_XML + '\n<rdf:Seq rdf:about="a b"/>\n\n</rdf:RDF>', "line 3: .*Invalid IRI"),
    "entities": ("rdfxml", '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><a>&b;</a>', "DOCTYPE"),
    "deep XML": ("rdfxml", "<a>" * 65, "nested more than 64"),
    "deep triples": ("turtle", "<a:a> <a:b> " + "<<( <a:a> <a:b> " * 50_000, "nested more than 64"),
    "deep behind comments": ("ntriples", "<a:a> <a:b> " + "<<( <a:a#> <a:b> # >> '\n" * 65, "nested more"),
    "deep JSON": ("json-ld", '{"]}\\"":' * 20_000, "nested more than 64"),
    "cut JSON": ("json-ld", '{\n"a":', "line 2: this is not valid JSON"),
    "remote context": ("json-ld", '{"@context": "urn:example:context"}', "never fetched"),
    "chain of terms": (
        "json-ld",
        json.dumps({"@context": {f"t{n}": f"t{n + 1}" for n in range(30_000)}}),
        "1000 keys",
    ),
}


@pytest.mark.parametrize("case", BAD_RDF)
def test_input_that_would_break_a_parser_is_refused(case):
    input_format, text, message = BAD_RDF[case]

    with pytest.raises(InputError, match=message):
        parse_documents(text.encode(), input_format, name="body")


def test_brackets_in_the_text_are_not_nesting(nif):
    text = '" << [{' * 100
    json_ld = json.dumps({"@id": "a:b", IS_STRING: text}).encode()

    assert nif(f'<c> nif:isString """{text}""" .')[0].text == text
    assert nif(f"<c> nif:isString {json.dumps(text)} .")[0].text == text
    assert parse_documents(json_ld, "json-ld", name="body")[0].text == text


@pytest.mark.parametrize(
    ("name", "contexts", "mentions"),
    [
        ("RSS-500.ttl", 500, 1000),
        ("Reuters-128.ttl", 128, 880),
        ("context-hash-based.ttl", 1, 1),
        ("gerbil-request-kore50.ttl", 50, 0),
        ("oke2015-evaluation-task1.ttl", 101, 664),
        ("reuters-nif21.ttl", 1, 3),
    ],
)
def test_published_corpora_are_read_whole(nif_samples, name, contexts, mentions):
    documents = list(read_documents(nif_samples / name))

    assert (len(documents), sum(len(each.mentions or ()) for each in documents)) == (contexts, mentions)
