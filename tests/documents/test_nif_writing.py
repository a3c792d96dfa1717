from dataclasses import replace

import pytest
from pynif import NIFCollection
from pyoxigraph import RdfFormat, parse
from rdflib import RDF, XSD, Literal, Namespace, URIRef

from linker.documents.model import Candidate, Document, Mention
from linker.documents.naming import text_document
from linker.documents.reading import parse_documents, read_documents
from linker.documents.writing import to_graph
from sparql.errors import InputError

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
DOSER = Namespace("urn:doser:vocabulary#")
KB = Namespace("http://kb.example/")
D = Namespace("http://d.example/r#")

CONTEXT = (
    '<r#char=0,16> a nif:Context ; nif:isString "Rain fell on Ulm" ; nif:beginIndex 0 ; nif:endIndex 16 .'
)
REQUEST = f"""{CONTEXT}
    <r#char=0,4> nif:referenceContext <r#char=0,16> ; nif:beginIndex "0" ; nif:endIndex "4" ;
        itsrdf:taIdentRef kb:Rain ; itsrdf:taConfidence 0.90 .
    <r#char=13,16> nif:referenceContext <r#char=0,16> ; nif:beginIndex 13 ; nif:endIndex 16 ."""


def triples(turtle):
    return [quad.triple for quad in parse(turtle, RdfFormat.TURTLE)]


def reread(data):
    return parse_documents(data, "nif", name="answer")


def test_a_link_has_all_that_gerbil_reads(linked):
    document = Document("🌧 on Ulm", id="http://d.example/r")

    graph = to_graph([linked(document, (5, 8), types=(str(KB.City),))])

    assert set(graph.predicate_objects(D["char=5,8"])) == {
        (RDF.type, NIF.String),
        (RDF.type, NIF.Phrase),
        (RDF.type, NIF.RFC5147String),
        (NIF.anchorOf, Literal("Ulm")),
        (NIF.beginIndex, Literal("5", datatype=XSD.nonNegativeInteger)),
        (NIF.endIndex, Literal("8", datatype=XSD.nonNegativeInteger)),
        (NIF.referenceContext, D["char=0,8"]),
        (ITS.taIdentRef, KB.Ulm),
        (ITS.taConfidence, Literal("0.75", datatype=XSD.double)),
        (ITS.taClassRef, KB.City),
        (ITS.taAnnotatorsRef, URIRef("urn:doser:annotator:prior")),
    }
    assert graph.value(D["char=0,8"], NIF.isString) == Literal("🌧 on Ulm")


def test_a_settled_span_gains_only_its_anchor(nif, linked):
    graph = to_graph([linked(*nif(REQUEST))])

    assert sorted(map(str, graph.objects(D["char=0,4"]))) == [
        "0",
        "0.90",
        "4",
        "Rain",
        str(D["char=0,16"]),
        str(KB.Rain),
    ]
    assert graph.value(D["char=13,16"], ITS.taIdentRef) == KB.Ulm


def test_nil_has_an_iri_but_no_confidence_of_its_own(linked):
    graph = to_graph([linked(Document("Neu Ulm!", (Mention(0, 7),)), entity=None, confidence=0.25)])

    assert set(graph.objects(None, ITS.taIdentRef)) == {URIRef("http://aksw.org/notInWiki/Neu%20Ulm")}
    assert (None, ITS.taConfidence, None) not in graph
    assert (None, DOSER.rejectedConfidence, Literal(0.25)) in graph


def test_a_recognisers_confidence_is_not_joined_by_a_second(nif, linked):
    graph = to_graph([linked(*nif(REQUEST + "<r#char=13,16> itsrdf:taConfidence 0.5 ."))])

    assert list(map(float, graph.objects(D["char=13,16"], ITS.taConfidence))) == [0.5]
    assert float(graph.value(D["char=13,16"], NIF.taIdentConf)) == 0.75


def test_rivals_are_units_and_never_a_second_link(nif, linked):
    ranking = (Candidate(str(KB.Ulm), "Ulm", 0.75), Candidate(str(KB.Elm), "Elm", 1e-5))

    graph = to_graph([linked(*nif(REQUEST), ranking=ranking)])

    assert list(graph.objects(D["char=13,16"], ITS.taIdentRef)) == [KB.Ulm]
    assert {
        (
            int(graph.value(unit, DOSER.rank)),
            graph.value(unit, ITS.taIdentRef),
            str(graph.value(unit, NIF.confidence)),
        )
        for unit in graph.objects(None, NIF.annotationUnit)
    } == {(1, KB.Ulm, "0.750000"), (2, KB.Elm, "0.000010")}


def test_a_found_mention_of_the_whole_text_shares_the_contexts_node(nif, linked):
    graph = to_graph([linked(*nif(CONTEXT), (0, 16))])

    assert set(graph.subjects()) == {D["char=0,16"]}
    assert graph.value(D["char=0,16"], NIF.referenceContext) == D["char=0,16"]
    assert len(list(graph.objects(None, NIF.endIndex))) == 1


def test_spans_found_anew_reuse_the_callers_nodes(nif, linked):
    [document] = nif(REQUEST)

    graph = to_graph([linked(replace(document, mentions=None), (0, 4), (5, 9), (13, 16))])

    assert set(graph.subject_objects(ITS.taIdentRef)) == {
        (D["char=0,4"], KB.Rain),
        (D["char=5,9"], KB.Ulm),
        (D["char=13,16"], KB.Ulm),
    }


def test_a_found_span_does_not_take_an_iri_that_means_something_else(nif, linked, written):
    [document] = nif(
        CONTEXT + "<r#char=5,9> nif:referenceContext <r#char=0,16> ; nif:beginIndex 0 ; nif:endIndex 4 ."
    )

    [answer] = reread(written([linked(replace(document, mentions=None), (5, 9))]))

    assert [(each.start, each.settled) for each in answer.mentions] == [(0, False), (5, True)]


def test_spans_found_in_sibling_contexts_stay_with_their_own(nif, linked, written):
    documents = nif("""
        <r#char=0,8> nif:isString "Ulm. Rom" . <r#char=0,4> nif:isString "Ulm." .
        <r#char=5,8> nif:isString "Rom" . <r> nif:isString "Aue" .""")

    answers = reread(written([linked(document, (0, 3)) for document in documents]))

    assert [(each.id, len(each.mentions)) for each in answers] == [(each.id, 1) for each in documents]


def test_found_spans_count_as_the_callers_spans_do(nif, linked):
    [document] = nif("""<r#char=100,108> nif:isString "Ulm, Rom" .
        <r#char=100,103> nif:referenceContext <r#char=100,108> .""")

    graph = to_graph([linked(replace(document, mentions=None), (5, 8))])

    assert int(graph.value(graph.value(None, ITS.taIdentRef, KB.Ulm), NIF.beginIndex)) == 105


def test_a_span_given_twice_gets_one_link(linked):
    graph = to_graph([linked(Document("in Ulm", (Mention(3, 6), Mention(3, 6))))])

    assert len(list(graph.subjects(ITS.taIdentRef))) == 1


def test_triples_outside_any_context_come_back_once(nif, linked, written):
    documents = nif(REQUEST + '<s> nif:isString "Rom" . kb:Rain kb:wet [ kb:very true ] . kb:a kb:b kb:c .')

    answer = triples(written([linked(document) for document in documents * 2]))

    assert len(answer) == len(set(answer))
    assert {str(KB.wet), str(KB.very), str(KB.b)} <= {triple.predicate.value for triple in answer}


@pytest.mark.parametrize("name", ["Reuters-128.ttl", "oke2015-evaluation-task1.ttl"])
def test_a_linked_corpus_comes_back_as_it_is(nif_samples, linked, written, name):
    answer = triples(written(map(linked, read_documents(nif_samples / name))))

    assert sorted(map(str, answer)) == sorted(set(map(str, triples((nif_samples / name).read_bytes()))))


@pytest.mark.parametrize("output_format", ["turtle", "ntriples", "rdfxml", "json-ld"])
def test_the_same_input_gives_the_same_bytes(nif, linked, written, output_format):
    turtle = '[] nif:referenceContext [ nif:isString "in Ulm" ] ; nif:beginIndex 3 ; nif:endIndex 6 .'
    ranking = (Candidate(str(KB.Ulm), "Ulm", 1),)

    first, second = (written([linked(*nif(turtle), ranking=ranking)], output_format) for _ in range(2))

    assert first == second
    assert parse_documents(first, output_format, name="answer")[0].id.startswith("urn:doser:document:")


def test_different_texts_under_one_name_are_not_mixed(nif, linked, written):
    texts = ["Rain fell on Ulm", "Snow fell on Rom", "Hail fell on Aue too"]
    documents = [
        *nif(CONTEXT),
        *nif(CONTEXT.replace(texts[0], texts[1])),
        Document(texts[2], id="http://d.example/r"),
    ]
    results = [linked(document, (13, 16)) for document in documents]

    answers = reread(written(results))

    assert [(each.text, len(each.mentions)) for each in answers] == [(text, 1) for text in texts]
    assert answers[0].id == str(D["char=0,16"])
    assert to_graph(results).value(URIRef(answers[1].id), DOSER.sentAs) == D["char=0,16"]


@pytest.mark.parametrize(
    ("identifier", "context"),
    [
        ("http://d.example/r", "http://d.example/r#char=0,3"),
        ("http://d.example/r#", "http://d.example/r#char=0,3"),
        ("http://d.example/r#char=0,3", "http://d.example/r#char=0,3"),
        ("http://d.example/r#part", "http://d.example/r#part&char=0,3"),
        ("news/a b#1", "urn:doser:document:news%2Fa%20b%231#char=0,3"),
        ("\ud83d", "urn:doser:document:%ED%A0%BD#char=0,3"),
    ],
)
def test_the_id_names_the_context(linked, written, identifier, context):
    assert reread(written([linked(Document("Ulm", id=identifier))]))[0].id == context


@pytest.mark.parametrize(
    ("scheme", "ending"),
    [
        ("RFC5147String", "char=0,33"),
        ("OffsetBasedString", "offset_0_33"),
        # As pynif names this text.
        ("ContextHashBasedString", "hash_0_33_cf35b7e267d05b7ca8aba0651641050b_Diego%20Maradona%20is%20fr"),
    ],
)
def test_the_prefix_is_used_verbatim(linked, scheme, ending):
    document = text_document("Diego Maradona is from Argentina.", prefix="http://x.example/d/", scheme=scheme)

    assert (URIRef("http://x.example/d/" + ending), RDF.type, NIF[scheme]) in to_graph([linked(document)])


def test_uuids_depend_on_the_text_and_the_span_alone(linked):
    def names(text):
        return set(
            to_graph([linked(text_document(text, prefix="a:", scheme="CStringInst"), (0, 2))]).subjects()
        )

    assert names("Ulm") == names("Ulm")
    assert len(names("Ulm") | names("Rom")) == 4


@pytest.mark.parametrize(
    "naming", [{"prefix": "no iri"}, {"prefix": "http://x.example:80"}, {"scheme": "Words"}]
)
def test_an_unusable_prefix_or_scheme_is_refused(naming):
    with pytest.raises(InputError, match=next(iter(naming.values()))):
        text_document("Ulm", **naming)


@pytest.mark.parametrize(
    ("entity", "iri"),
    [
        ("Q3012", "urn:doser:entity:Q3012"),
        ('http://kb.example/"Neu Ulm"', "http://kb.example/%22Neu%20Ulm%22"),
    ],
)
def test_an_entity_that_is_no_iri_becomes_one(linked, written, entity, iri):
    assert reread(written([linked(Document("Ulm"), (0, 3), entity=entity)]))[0].mentions[0].entities == (iri,)


@pytest.mark.parametrize(
    ("extra", "output_format", "message"),
    [
        ('kb:a kb:b "page\\fbreak" .', "rdfxml", "U.000C at offset 4"),
        ("kb:a kb:12 kb:c .", "rdfxml", "XML name"),
        ("kb:a a kb:12 .", "rdfxml", "XML name"),
        ("<< kb:a kb:b [] >> kb:b kb:c .", "json-ld", "JSON-LD cannot carry"),
    ],
)
def test_what_a_syntax_cannot_carry_is_refused_and_fits_turtle(
    nif, linked, written, extra, output_format, message
):
    results = [linked(*nif(CONTEXT + extra))]

    with pytest.raises(InputError, match=message):
        written(results, output_format)
    assert len(triples(written(results))) > 4


def test_pynif_reads_our_answer_to_its_request(linked, written):
    request = NIFCollection(uri="http://d.example/all")
    context = request.add_context(uri="http://d.example/r", mention="🌧 fell\r\non Ulm")
    context.add_phrase(beginIndex=11, endIndex=14)

    answer = written([linked(*reread(request.dumps().encode()), types=(str(KB.City),))])

    [context] = NIFCollection.loads(answer.decode()).contexts
    [phrase] = context.phrases
    assert context.mention == "🌧 fell\r\non Ulm"
    assert (phrase.beginIndex, phrase.endIndex, phrase.mention) == (11, 14, "Ulm")
    assert (phrase.taIdentRef, phrase.score, phrase.taClassRef) == (str(KB.Ulm), 0.75, [str(KB.City)])
