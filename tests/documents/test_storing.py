from linker.documents.descriptions import triples_of
from linker.documents.model import Document
from linker.documents.storing import stored_form


def test_texts_of_different_lengths_under_one_iri_share_a_key(nif, linked):
    [short] = nif('<request_0#char=0,3> nif:isString "Ulm" .')
    [long] = nif('<request_0#offset_0_4> nif:isString "Bonn" .')
    plain = Document("Worms", id="http://d.example/request_0")

    forms = [stored_form(linked(document)) for document in (short, long, plain)]

    assert {form.key for form in forms} == {"http://d.example/request_0#"}
    assert (forms[0].context, forms[0].text) == ("http://d.example/request_0#char=0,3", "Ulm")


def test_sibling_contexts_have_their_own_keys(nif, linked):
    documents = nif("""<r#char=0,4> nif:isString "Ulm." . <r#char=5,9> nif:isString "Rom." .
        <r#char=0,9> nif:isString "Ulm. Rom." .""")

    keys = [stored_form(linked(document)).key.removeprefix("http://d.example/") for document in documents]

    assert keys == ["r#char=0,4", "r#char=5,9", "r#"]


def test_blank_nodes_are_stable_and_particular_to_their_document(nif, linked):
    def stored(text):
        turtle = f'[] nif:referenceContext [ nif:isString "{text}" ] ; nif:beginIndex 0 ; nif:endIndex 2 .'
        return triples_of(stored_form(linked(*nif(turtle))).triples)

    assert stored("Ulm") == stored("Ulm")
    assert {each.subject for each in stored("Ulm")}.isdisjoint(each.subject for each in stored("Rom"))


def test_queries_see_no_posted_fact_about_an_entity(nif, linked):
    [document] = nif("""
        <r#char=0,6> nif:isString "in Ulm" ; kb:title "Mine" ; owl:sameAs kb:FALSE .
        kb:Rom kb:country kb:FALSE .
        kb:Bonn nif:referenceContext <r#char=0,6> ; nif:beginIndex 3 ; nif:endIndex 6 ;
            a kb:FALSE ; kb:country kb:FALSE .""")

    form = stored_form(linked(document))

    own = triples_of(form.own_triples)
    hidden = set(triples_of(form.triples)) - set(own)
    assert [triple.object.value for triple in hidden] == ["http://kb.example/FALSE"] * 4
    assert {"Mine", "http://kb.example/Ulm"} <= {triple.object.value for triple in own}


def test_each_document_keeps_what_it_leads_to(nif, linked):
    _, second = nif("""
        <a> nif:isString "Ulm" . <b> nif:isString "Rom" ; kb:author kb:Mara .
        kb:Mara kb:name "Mara" . <all> nif:hasContext <a>, <b> .""")

    values = {triple.object.value for triple in triples_of(stored_form(linked(second)).triples)}

    assert {"Mara", "http://d.example/b"} <= values
    assert values.isdisjoint({"Ulm", "http://d.example/a"})
