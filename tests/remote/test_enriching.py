import shutil

import pytest
from pyoxigraph import Literal, parse

from linker import InputError, Linker, enrich
from sparql.client import Client
from tests.remote.articles import BODY, FRANCE, ID, KB, LINKS, MAIN, TEXAS, articles

ARTICLES = articles(12)


def test_articles_are_enriched_in_place_and_stay_as_they_were(site, linker, doser):
    site.server.load(ARTICLES, MAIN)
    before = site.triples(MAIN)

    first, second = (doser("enrich", linker.directory, "--to", site.to, "--text", BODY) for _ in range(2))

    assert "12 read, 12 linked" in first.stderr, first.stderr
    assert {(f"a{n}", "Louvre" if n % 2 else "Dallas") for n in range(12)} <= site.mentions()
    assert "0 linked" in second.stderr and "12 unchanged; 0 triples sent" in second.stderr
    assert site.triples(MAIN) == before and len(before) == 12


@pytest.mark.parametrize("protocol", ["to", "graph_store"])
def test_the_graph_follows_what_is_stored_and_is_undone(site, linker, store, protocol):
    to = getattr(site, protocol)
    france, _ = store(a=FRANCE, b=TEXAS)
    assert enrich(linker, to, form="both").added == 2
    store(c=FRANCE)
    assert enrich(linker, to, form="both").unchanged == 2

    linker.results.delete(france)

    assert enrich(linker, to, form="both").retracted == 1
    assert {name for name, _ in site.mentions()} == {"b", "c"}
    assert site.rows("?s", f'?s ?p ?o FILTER(STRSTARTS(STR(?s), "{france}"))') == set()
    enrich(linker, to, undo=True)
    assert site.triples() == set()


def test_corrections_outlive_edits_and_vanished_texts_lose_their_links(site, linker):
    site.server.load(f':a ex:body "{FRANCE}", "{TEXAS}"@en . :b ex:body "{TEXAS}" .', MAIN)
    enrich(linker, site.to, text=BODY)
    (key,) = (e.key for e in linker.results.entries() if linker.results.title(e.key)[0] == FRANCE)
    linker.results.correct(key, KB + "Troy", span=(19, 24))
    site.update(f"CLEAR GRAPH <{MAIN}>")
    site.server.load(f':a ex:body "{FRANCE} It rained." .', MAIN)

    report = enrich(linker, site.to, text=BODY)

    assert (report.updated, report.retracted, report.texts_linked) == (1, 1, 1)
    assert ("a", "Troy") in site.mentions()
    assert not {("a", "Paris"), ("a", "Dallas"), ("b", "Dallas")} & site.mentions()
    assert [entry.key for entry in linker.results.entries()] == [key]
    assert enrich(linker, site.to, text=BODY, link_options={"method": "prior"}).texts_linked == 1
    linker.results.delete(key)
    assert enrich(linker, site.to, text=BODY).texts_deleted == 1
    assert site.mentions() == set()


def test_a_select_does_not_read_our_output_and_texts_stay_text(site, linker):
    text = FRANCE + ' "} } ; \\u0022 \\ 😀 \x01\r\n' + " and so on" * 900
    site.server.load(f":a ex:body {Literal(text)} .", MAIN)
    select = (
        "PREFIX x: <urn:x:> SELECT ?text ?s { GRAPH ?g { ?text ?p ?s } "
        'FILTER(CONTAINS(STR(?s), "Louvre") || STRENDS(STR(?p), "#seal")) } # ours too'
    )

    first, second = (enrich(linker, site.to, select=select, form="both") for _ in range(2))

    assert (first.texts_read, second.texts_read, second.triples_sent) == (1, 1, 0)
    assert site.rows("?o", '?s ?p ?o FILTER(STRENDS(STR(?p), "#isString"))') == {(text,)}


def test_triples_of_others_are_refused_and_outlive_an_undo(site, linker, store):
    store(a=FRANCE)
    enrich(linker, site.to)
    theirs = (f"{ID}a", "http://schema.org/mentions", f"{KB}Troy")
    site.update(f"INSERT DATA {{ GRAPH <{LINKS}> {{ <{'> <'.join(theirs)}> }} }}")

    with pytest.raises(InputError, match="1 triples that DoSeR did not write"):
        enrich(linker, site.to)
    with pytest.raises(InputError, match="only delete it whole"):
        enrich(linker, site.graph_store, undo=True)

    assert enrich(linker, site.to, undo=True).foreign_triples == 1
    assert site.triples() == {theirs}


@pytest.mark.parametrize("lost", ["?p", "<http://schema.org/mentions>"])
def test_what_the_store_has_lost_is_sent_again(site, linker, store, lost):
    store(a=FRANCE, b=TEXAS)
    enrich(linker, site.to)
    before = site.mentions()
    site.update(
        f"DELETE {{ GRAPH <{LINKS}> {{ ?s {lost} ?o }} }} WHERE {{ GRAPH <{LINKS}> {{ ?s {lost} ?o }} }}"
    )

    enrich(linker, site.to)

    assert site.mentions() == before != set()


def test_a_copy_replaces_the_links_of_the_original_only_when_told(site, linker, store, tmp_path):
    store(a=FRANCE)
    copy = Linker.open(shutil.copytree(linker.directory, tmp_path / "copy"))
    store(b=TEXAS)
    enrich(linker, site.to)

    with pytest.raises(InputError, match="another linker"):
        enrich(copy, site.to)

    assert enrich(copy, site.to, take_over=True).retracted == 1


def test_a_dry_run_changes_nothing(site, linker):
    site.server.load(ARTICLES, MAIN)

    assert enrich(linker, site.to, text=BODY, dry_run=True).added == 12
    assert site.triples() == set() and not (linker.directory / "results").exists()


def test_a_correction_shows_in_the_next_run(site, linker):
    site.server.load(f':é ex:body "{FRANCE}" . :b ex:body "{TEXAS}" .', MAIN)
    enrich(linker, site.to, text=BODY)
    key, louvre = f"{ID}é#doser-text=1&", FRANCE.index("Louvre")
    linker.results.correct(key, KB + "Troy", span=(19, 24))
    linker.results.correct(key, None, span=(louvre, louvre + 6))

    corrected = enrich(linker, site.to, text=BODY)

    assert (corrected.texts_linked, corrected.updated, corrected.unchanged) == (0, 1, 1)
    assert ("é", "Troy") in site.mentions() and not {("é", "Paris"), ("é", "Louvre")} & site.mentions()


def test_a_rebuild_relinks_and_keeps_the_corrections(oxigraph, site_of, build):
    site, kb = site_of(oxigraph), ':alder rdfs:label "Alder" . :birch rdfs:label "Birch" . '
    oxigraph.load(':a ex:body "An Alder and a Cedar." .')
    linker = build(kb)
    enrich(linker, site.to, text=BODY, min_confidence=0.3)
    linker.results.correct(f"{ID}a#doser-text=1&", ID + "birch", span=(3, 8))

    build(kb + ':cedar rdfs:label "Cedar" .')

    assert enrich(linker, site.to, text=BODY, min_confidence=0.3).texts_linked == 1
    assert site.mentions() == {("a", ID + "birch"), ("a", ID + "cedar")}


def test_a_correction_follows_an_edit_that_another_job_reads_first(site, linker, tmp_path):
    site.server.load(f':a ex:body "{FRANCE}" .', MAIN)
    enrich(linker, site.to, text=BODY)
    linker.results.correct(f"{ID}a#doser-text=1&", KB + "Troy", span=(19, 24))
    site.update(f"CLEAR GRAPH <{MAIN}>")
    site.server.load(f':a ex:body "{FRANCE} It rained." .', MAIN)

    enrich(linker, tmp_path / "links.nt", text=BODY, from_url=site.server.url)
    enrich(linker, site.to, text=BODY)

    assert f"<{KB}Troy>" in (tmp_path / "links.nt").read_text() and ("a", "Troy") in site.mentions()


def test_a_lost_ledger_costs_no_correction_and_doubles_nothing(site, linker):
    site.server.load(f':a ex:body "{FRANCE}", "{TEXAS}" . :b ex:body "{TEXAS}" .', MAIN)
    enrich(linker, site.to, text=BODY)
    (key,) = (e.key for e in linker.results.entries() if linker.results.title(e.key)[0] == FRANCE)
    linker.results.correct(key, KB + "Troy", span=(19, 24))
    shutil.rmtree(linker.directory / "results/enrichment")

    with pytest.raises(InputError, match="--take-over"):
        enrich(linker, site.to, text=BODY)
    report = enrich(linker, site.to, text=BODY, take_over=True)

    assert (report.added, report.updated, report.unchanged, linker.results.count()) == (0, 1, 1, 3)
    assert ("a", "Troy") in site.mentions()


@pytest.mark.parametrize("form", ["compact", "both"])
def test_a_stored_table_is_written_corrected_and_retracted(site, linker, form, monkeypatch):
    monkeypatch.setattr("linker.enrichment.records.ROWS_PER_RECORD", 2)
    table = linker.link_table([["Sight"], ["Louvre"], ["Eiffel Tower"], ["Seine"]], 0)
    (receipt,) = linker.results.add([table])
    enrich(linker, site.to, form=form)
    (cell,) = (subject for subject, entity in site.mentions() if entity == "Louvre")
    linker.results.correct(receipt.key, KB + "Troy", cell=(1, 0))

    report = enrich(linker, site.to, form=form)

    assert (report.updated, report.unchanged, len(site.mentions())) == (1, 1, 3)
    assert len(site.rows("?s", "?s <urn:doser:vocabulary#row> ?row")) == (3 if form == "both" else 0)
    assert len(site.rows("?s", "?s a <http://www.w3.org/ns/csvw#Column>")) == (form == "both")
    assert {entity for subject, entity in site.mentions() if subject == cell} == {"Troy"}
    assert site.rows("?s", f"?s ?p <{KB}Louvre>") == set()
    linker.results.delete(receipt.key)
    enrich(linker, site.to, form=form)
    assert len(site.triples()) == 1


def test_the_blank_nodes_of_a_callers_nif_are_named_and_so_can_be_retracted(site, linker, doser, turtle):
    louvre = FRANCE.index("Louvre")
    nif = "@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> ." + "".join(
        f"""{context} a nif:Context ; nif:isString "{FRANCE}" ; ex:by [ rdfs:label "Mara" ] .
        [] a nif:Phrase ; nif:referenceContext {context} ; nif:anchorOf "Louvre" ;
            nif:beginIndex {louvre} ; nif:endIndex {louvre + 6} ; nif:annotationUnit [ nif:posTag "NNP" ] ."""
        for context in (":a", ":b", "_:c")
    )
    done = doser("link", linker.directory, turtle(nif, "nif.ttl"), "--store")
    assert done.returncode == 0, done.stderr

    first, second = (enrich(linker, site.to, form="both") for _ in range(2))

    assert (first.added, second.triples_sent) == (3, 0)
    assert {("a", "Louvre"), ("b", "Louvre")} < site.mentions()
    assert site.rows("?p", "?s ?p ?o FILTER(isBlank(?s) || isBlank(?o))") == set()
    enrich(linker, site.to, undo=True)
    assert site.triples() == set()


def test_a_build_from_an_enriched_store_leaves_the_links_out(site, linker, read):
    site.server.load(f':a ex:body "{FRANCE}" ; <http://schema.org/mentions> <{KB}Louvre> .', MAIN)
    site.server.load(':b rdfs:label "Alder" .')
    before = read(site.server.url)
    site.server.__dict__.get("graphs", set()).add("urn:more")

    for graph in (LINKS, "urn:more"):
        enrich(linker, site.to, text=BODY, form="both", graph=graph)

    assert read(site.server.url) == before


def test_links_are_not_read_back_from_a_default_graph_that_is_the_union(oxigraph, linker, read, site_of):
    site = site_of(oxigraph)
    oxigraph.load(
        f':a ex:body "{FRANCE}" ; <http://schema.org/mentions> <{KB}Louvre> ; ex:by [ ex:n 1 ] .', MAIN
    )
    before = read(oxigraph.url)

    enrich(linker, site.to, text=BODY, form="both")

    with Client(union := f"{oxigraph.url}?union-default-graph") as client:
        assert client.select(f"SELECT ?p {{ <{LINKS}> ?p ?o }}")
    assert read(union) == before
    assert enrich(linker, site.to, text=BODY, form="both", from_url=union).unchanged == 1


@pytest.mark.parametrize("name", ["links.ttl", "links.nq"])
def test_a_file_is_written_but_no_other_is_replaced(linker, store, tmp_path, name):
    store(a=FRANCE)
    file = tmp_path / name
    for _ in range(2):
        enrich(linker, file)
    assert f"<{KB}Louvre>" in {str(quad.object) for quad in parse(path=file)}
    file.write_text("# mine")

    with pytest.raises(InputError, match="did not write"):
        enrich(linker, file)


def test_an_article_in_the_kb_is_not_said_to_mention_itself(oxigraph, site_of, doser, tmp_path):
    site = site_of(oxigraph)
    oxigraph.load("""@prefix schema: <http://schema.org/> .
        :brindle rdfs:label "Brindle Ltd" .
        :news schema:name "Quill Shortage Looms" ; schema:text "Quill Shortage Looms at Brindle Ltd." .""")
    Linker.build(tmp_path / "linker", oxigraph.url)

    done = doser(
        "enrich", tmp_path / "linker", "--to", site.to, "--text", "schema:text", "--min-confidence", 0
    )

    assert site.mentions() == {("news", ID + "brindle")}, done.stderr
    assert "name their own resource" in done.stderr
