"""Cases that users of other linkers hit, with default settings. Those of one subject stand with its tests."""

import json
import shutil

import pytest
from rdflib import Graph, URIRef

from linker import InputError, Linker, Settings
from linker.building import embedding
from linker.documents.vocabulary import ITSRDF, NIF
from linker.web.app import create_app

ID, KB = "http://shop.example/id/", "http://example.org/kb/"
DOCUMENT = "http://example.org/d#char="


@pytest.fixture
def client(sample_dir, tmp_path):
    return create_app(Linker.open(shutil.copytree(sample_dir, tmp_path / "sample"))).test_client()


def links_in(reply):
    """Return the entities of each span of a NIF reply, by where it begins."""
    assert reply.status_code == 200, reply.text
    graph = Graph().parse(data=reply.text, format="turtle")
    spans = graph.subjects(URIRef(NIF + "referenceContext"))
    return {
        int(graph.value(span, URIRef(NIF + "beginIndex"))): list(
            map(str, graph.objects(span, URIRef(ITSRDF + "taIdentRef")))
        )
        for span in spans
    }


def post_nif(client, text, spans=(), query=""):
    """Each span is a word of the text, and what else is said of it."""
    context = f"<{DOCUMENT}0,{len(text)}>"
    body = f'@prefix nif: <{NIF}> . {context} a nif:Context ; nif:isString "{text}" .\n'
    for word, more in spans:
        start, end = text.index(word), text.index(word) + len(word)
        body += f"""<{DOCUMENT}{start},{end}> nif:referenceContext {context} ; nif:anchorOf "{word}" ;
            nif:beginIndex {start} ; nif:endIndex {end} {more} .\n"""
    return client.post("/nif" + query, data=body, content_type="text/turtle")


def test_a_build_that_finds_no_entity_fails_and_lists_the_predicates_that_it_saw(build, tmp_path):
    with pytest.raises(InputError) as refusal:
        build(":a ex:staffCount 12 ; ex:supplies :b . :b ex:supplies :c .")

    assert "staffCount" in str(refusal.value) and "supplies" in str(refusal.value)
    assert not (tmp_path / "linker").exists()


def test_one_command_adds_a_name_and_trains_nothing_again(build, doser, tmp_path):
    before = build(':diabetes rdfs:label "diabetes mellitus" ; ex:harms :eye . :eye rdfs:label "retina" .')
    (tmp_path / "names.csv").write_text(f"name,entity\nsugar sickness,{ID}diabetes\n")
    text = "My aunt has sugar sickness."
    assert not before.link(text)

    assert doser("build", before.directory, "--names", tmp_path / "names.csv").returncode == 0

    after = Linker.open(before.directory)
    assert [(link.surface, link.entity) for link in after.link(text)] == [("sugar sickness", ID + "diabetes")]
    assert {stage.rpartition("-")[0] for stage in set(after.stages) - set(before.stages)} <= {
        "table",
        "listed_names",
    }


def test_an_unknown_a_known_and_a_linked_span_all_come_back_from_nif(client):
    spans = [("Zorblat", ""), ("Ulm", ""), ("Berlin", f"; <{ITSRDF}taIdentRef> <{ID}theirs>")]

    links = links_in(post_nif(client, "Zorblat left Ulm for Berlin.", spans))

    assert links.keys() == {0, 13, 21}
    assert (links[13], links[21]) == ([KB + "Ulm"], [ID + "theirs"])
    assert not any(entity.startswith(KB) for entity in links[0])


def test_5000_words_of_nif_are_linked_to_the_last_sentence(client):
    text = "Nothing much happened that day. " * 1000 + "Then we saw Fort Worth."

    assert links_in(post_nif(client, text)) == {text.index("Fort"): [KB + "Fort_Worth"]}


def test_a_confidence_of_zero_answers_where_the_default_does_not(sample, client, doser):
    text, start, end = "They met Alberta Einhorn.", 9, 24
    line = json.dumps({"text": text, "mentions": [{"start": start, "end": end}]})

    def answers(least):
        options = [] if least is None else ["--min-confidence", least]
        printed = doser("link", sample.directory, "-", "--input-format", "jsonl", *options, input=line).stdout
        reply = post_nif(
            client, text, [(text[start:end], "")], "" if least is None else f"?min-confidence={least}"
        )
        return [
            sample.link(text, [(start, end)], min_confidence=least)[0].entity,
            json.loads(printed)["mentions"][0]["entity"],
            next((entity for entity in links_in(reply)[start] if entity.startswith(KB)), None),
        ]

    assert answers(None) == [None] * 3
    assert answers(0) == [KB + "Albert_Einstein"] * 3


def test_ten_times_the_walks_come_in_blocks_no_larger_and_show_progress(build, monkeypatch):
    ring = "".join(f':e{n} rdfs:label "E{n}" ; ex:near :e{(n + 1) % 40} . ' for n in range(40))
    blocks_of, events = embedding._blocks, []

    def watched(*arguments, **options):
        for block in blocks_of(*arguments, **options):
            events.append(block.size)
            yield block

    def progress(step, done=0, total=None):
        events.extend([(done, total)] * ("on walks" in step and total is not None))

    def walked(steps_per_edge):
        events.clear()
        build(
            ring,
            settings=Settings(steps_per_edge=steps_per_edge, dimensions=4, window=1, negatives=1),
            progress=progress,
        )
        return [e for e in events if isinstance(e, int)], [e for e in events if isinstance(e, tuple)]

    monkeypatch.setattr(embedding, "_blocks", watched)
    (few, _), (many, reports) = walked(5200), walked(52_000)

    assert sum(many) == pytest.approx(10 * sum(few), rel=0.02)
    assert max(many) == max(few)
    assert len(reports) >= 10 and reports == sorted(set(reports)) and reports[-1][0] > 0.8 * reports[-1][1]
    # Training is under way before the last walks are made, so they are never all held.
    assert any(isinstance(event, int) for event in events[events.index(reports[len(reports) // 2]) :])
