from importlib.resources import files

import pytest
from pyshacl import validate
from rdflib import RDFS, Graph, Literal, Namespace

from linker.documents.model import Candidate, Document, Mention
from linker.documents.writing import to_graph

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
DOSER = Namespace("urn:doser:vocabulary#")
D = Namespace("http://d.example/r#")


def shipped(name):
    return Graph().parse(data=(files("ontologies") / name).read_bytes(), format="turtle")


def conforms(graph):
    return validate(graph, shacl_graph=shipped("shapes.ttl"))[0]


@pytest.fixture
def answers(nif, linked):
    ranking = (Candidate("http://kb.example/Ulm", "Ulm", 0.75),)
    [request] = nif("""
        <c> nif:isString "Ulm, Rom" .
        [] nif:referenceContext <c> ; nif:beginIndex "0" ; nif:endIndex "3" ; itsrdf:taConfidence 0.5 .
        <c#char=5,8> nif:referenceContext <c> ; itsrdf:taIdentRef kb:a, kb:b ;
            itsrdf:taAnnotatorsRef kb:me .""")
    return to_graph(
        [
            linked(Document("in Ulm", id="http://d.example/r"), (3, 6), types=("a:City",), ranking=ranking),
            linked(Document("Aue", (Mention(0, 3),), id="http://d.example/r"), entity=None),
            linked(request, ranking=ranking),
        ]
    )


def test_our_answers_conform(answers):
    assert conforms(answers)


@pytest.mark.parametrize(
    ("node", "predicate", "values"),
    [
        ("char=3,6", ITS.taIdentRef, [D.one, D.two]),
        ("char=3,6", ITS.taIdentRef, [Literal("Ulm")]),
        ("char=3,6", ITS.taIdentRef, []),
        ("char=3,6", ITS.taConfidence, [Literal(1.5)]),
        ("char=3,6", ITS.taConfidence, []),
        ("char=3,6", NIF.anchorOf, []),
        ("char=3,6", NIF.beginIndex, [Literal(-1)]),
        ("char=3,6", NIF.referenceContext, [D.nowhere]),
        ("char=3,6", DOSER.rejectedConfidence, [Literal(0.5)]),
        ("char=3,6&rank=1", NIF.confidence, []),
        ("char=0,6", NIF.isString, [Literal("in Ulm"), Literal("in Rom")]),
    ],
)
def test_a_damaged_answer_does_not_conform(answers, node, predicate, values):
    answers.remove((D[node], predicate, None))
    for value in values:
        answers.add((D[node], predicate, value))

    assert not conforms(answers)


def test_the_vocabulary_defines_every_term_of_ours_that_we_write(answers):
    used = {term for triple in answers for term in triple if term.startswith(DOSER)}

    assert used >= {DOSER.rank, DOSER.rejectedConfidence, DOSER.sentAs}
    assert used <= set(shipped("doser.ttl").subjects(RDFS.comment))
