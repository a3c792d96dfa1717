import json
import shutil
import zlib
from io import BytesIO
from itertools import count

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from linker import Document, InputError, Linker, write_documents
from linker.documents.reading import parse_documents
from linker.stored.corrections import displaced
from sparql.errors import NotFoundError

KB = "http://example.org/kb/"
TEXT = "We flew to Paris on Monday, and then went on to London, where the old smoke hung low."
PARIS, SMOKE = (11, 16), (66, 75)
LINKED = """SELECT ?name ?entity ?by {
    [] nif:anchorOf ?name ; itsrdf:taIdentRef ?entity ; itsrdf:taAnnotatorsRef ?by } ORDER BY ?name"""
NUMBERS = count()
USER, AUTO = "urn:doser:annotator:user", "urn:doser:annotator:auto"


@pytest.fixture
def linker(sample_dir, tmp_path):
    return Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))


def store(linker, text=TEXT, name="trip", **options):
    return linker.results.add(linker.link(Document(text, id=name), **options))[0].key


def links(linker, key):
    return [
        (link.surface, link.entity and link.entity.removeprefix(KB), link.corrected)
        for text in linker.results.get(key).texts
        for link in text.links
    ]


def queried(linker):
    return [tuple(row.values()) for row in linker.results.query(LINKED).rows()]


def exported(linker, *keys, **options):
    linker.results.export(out := BytesIO(), *keys, **options)
    return out.getvalue()


def entities(result):
    return {link.surface: link.entity and link.entity.removeprefix(KB) for link in result}


def test_a_correction_shows_in_queries_and_exports_at_once_and_can_be_undone(linker):
    key = store(linker)
    before = queried(linker), exported(linker)

    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    assert queried(linker) == [("London", KB + "London", AUTO), ("Paris", KB + "Paris_Texas", USER)]
    (document,) = parse_documents(exported(linker), "nif", name="export")
    assert [mention.entities for mention in document.mentions] == [(KB + "Paris_Texas",), (KB + "London",)]
    linker.results.undo_correction(key, span=PARIS)
    assert (queried(linker), exported(linker)) == before


def test_nil_and_an_added_mention(linker):
    key = store(linker)

    linker.results.correct(key, None, span=PARIS)
    linker.results.correct(key, KB + "London", span=SMOKE)

    assert links(linker, key) == [
        ("Paris", None, True),
        ("London", "London", False),
        ("old smoke", "London", True),
    ]


def test_an_added_mention_displaces_what_it_overlaps(linker):
    key = store(linker)
    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    linker.results.correct(key, KB + "France", span=(8, 16))

    assert links(linker, key) == [("to Paris", "France", True), ("London", "London", False)]
    assert linker.results.corrections()[0] == 1


def test_a_part_of_a_text_that_was_one_mention_can_be_added(linker):
    key = store(linker, "Eiffel Tower")

    linker.results.correct(key, KB + "Paris", span=(0, 6))

    assert links(linker, key) == [("Eiffel", "Paris", True)]


def test_a_callers_own_nodes_and_triples_stay(linker):
    write_documents(linker.link(Document(TEXT, id="http://news.example/1")), "ntriples", out := BytesIO())
    note = b'<http://news.example/1#char=11,16> <http://news.example/note> "checked" .\n'
    (document,) = parse_documents(out.getvalue() + note, "ntriples", name="sent")
    key = linker.results.add(linker.link(document))[0].key

    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    assert note in exported(linker, output_format="ntriples")
    assert links(linker, key)[0] == ("Paris", "Paris_Texas", True)


def test_corrections_outlive_relinking_and_a_rebuild(linker, turtle):
    key = store(linker)
    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    store(linker, method="prior")
    rebuilt = Linker.build(linker.directory, turtle(':ulm rdfs:label "Ulm" .'))

    assert ("Paris", KB + "Paris_Texas", USER) in queried(rebuilt)
    (fresh,) = linker.results.corrected([linker.link(Document(TEXT, id="trip"))])
    assert entities(fresh) == {"Paris": "Paris_Texas", "London": "London"}


def test_a_correction_follows_its_words_into_an_edited_text_and_no_further(linker):
    key = store(linker)
    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    store(linker, f"Dear diary! {TEXT} It rained.")
    assert links(linker, key)[0] == ("Paris", "Paris_Texas", True)
    store(linker, "The art of Paris is in the Louvre.")
    assert links(linker, key)[0] == ("Paris", "Paris", False)
    store(linker)
    assert links(linker, key)[0] == ("Paris", "Paris_Texas", True)


def test_a_cell_of_any_part_of_a_table_can_be_corrected(linker, monkeypatch):
    monkeypatch.setattr("linker.documents.storing._CELLS_PER_PART", 2)
    table = linker.link_table([["City"], ["London"], ["Berlin"], ["Madrid"], ["Paris"]], 0)
    key = linker.results.add(table)[0].key
    (before,) = linker.results.entries()

    linker.results.correct(key, KB + "Paris_Texas", cell=(4, 0))

    assert links(linker, key)[-1] == ("Paris", "Paris_Texas", True)
    assert linker.results.corrected([table])[0].cells[-1].link.entity == KB + "Paris_Texas"
    assert linker.results.entry(key).stamp != before.stamp
    linker.results.delete(key)
    assert queried(linker) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"entity": KB + "Atlantis", "span": PARIS}, "no entity"),
        ({"entity": None, "span": (80, 999)}, "outside the text"),
        ({"entity": None, "span": (5, 5)}, "invalid"),
        ({"entity": KB + "Paris", "span": (2, 3)}, "no word"),
        ({"entity": None, "span": (11, 14)}, "only a part"),
        ({"entity": None, "cell": (1, 0)}, "is a text"),
        ({"entity": None, "span": PARIS, "surface": "Rome"}, "has changed"),
    ],
)
def test_a_bad_correction_is_refused_and_changes_nothing(linker, arguments, message):
    key = store(linker)

    with pytest.raises(InputError, match=message):
        linker.results.correct(key, **arguments)
    assert linker.results.corrections() == (0, "")


def test_nil_lapses_where_the_linker_comes_to_have_a_longer_link(linker):
    text = "The Amazon rainforest burns."
    key = linker.results.add(linker.link(Document(text, id="fire"), [(4, 10)]))[0].key
    linker.results.correct(key, None, span=(4, 10))

    linker.results.add(longer := linker.link(Document(text, id="fire"), [(4, 21)]))

    assert links(linker, key) == [("Amazon rainforest", "Amazon_rainforest", False)]
    assert linker.results.corrected([longer]) == [longer]


def test_a_correction_that_did_not_follow_an_edit_can_be_undone(linker):
    key = store(linker)
    linker.results.correct(key, KB + "Paris_prince", span=PARIS)
    store(linker, TEXT.replace("Monday", "Friday"))

    linker.results.undo_correction(key, span=PARIS)

    assert linker.results.corrections()[0] == 0


def test_corrections_come_back_with_exported_nif(linker):
    key = store(linker)
    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)
    (document,) = parse_documents(exported(linker), "nif", name="export")
    linker.results.delete(key)

    for _ in range(2):
        linker.results.add(linker.link(document))

    assert linker.results.corrections()[0] == 1


def test_the_queue_has_the_least_certain_first_and_drops_what_was_reviewed(linker):
    texts = (TEXT, "Mercury rose.", "Georgia borders Florida.", "Jaguar and Python.")
    keys = [store(linker, text, f"text {number}", min_confidence=0) for number, text in enumerate(texts)]
    confidences = sorted(link.confidence for key in keys for link in linker.results.get(key).texts[0].links)

    queue = linker.results.review(3)
    assert [doubt.link.confidence for doubt in queue] == confidences[:3]
    first = queue[0]
    linker.results.correct(first.key, first.link.entity, span=(first.link.start, first.link.end))
    assert [doubt.link.confidence for doubt in linker.results.review(3)] == confidences[1:4]
    linker.results.undo_correction(first.key, span=(first.link.start, first.link.end))
    assert linker.results.review(3) == queue


def test_the_repeats_of_a_link_are_reviewed_and_corrected_as_one(linker):
    key = store(linker, "Paris is far from London, but Paris is home.")
    assert sorted((doubt.link.surface, doubt.times) for doubt in linker.results.review()) == [
        ("London", 1),
        ("Paris", 2),
    ]

    linker.results.correct(key, KB + "Paris_Texas", span=(0, 5), repeats=True)

    assert [entity for _, entity, _ in links(linker, key)] == ["Paris_Texas", "London", "Paris_Texas"]
    linker.results.undo_correction(key, span=(30, 35), repeats=True)
    assert linker.results.corrections()[0] == 0


def test_a_deleted_document_leaves_no_trace_after_the_next_build(linker):
    secret = "Zebediah Quillfeather saw Paris in the rain, and told nobody of it."
    key, other = store(linker, secret, "secret"), store(linker)
    linker.results.correct(key, KB + "Paris_Texas", span=(26, 31))
    store(linker, secret + " Then he left.", "secret")
    taught = Linker.build(linker.directory)
    packed = [
        zlib.compress(each.version.own_triples, 1)[20:80]
        for each in taught.results._journal.versions(superseded_too=True, whole=key)
    ]

    def traces():
        files = (file for file in linker.directory.rglob("*") if file.is_file())
        return {
            file.name for file in files if any(t in file.read_bytes() for t in (b"Quillfeather", *packed))
        }

    assert len(queried(taught)) == 3 and len(traces()) > 1
    taught.results.delete(key)

    assert traces() == set()
    assert [entry.key for entry in taught.results.entries()] == [other]
    assert len(queried(taught)) == 2 and b"Zebediah" not in exported(taught, all_versions=True)
    assert entities(Linker.build(linker.directory).link("I saw Paris.")) == {"Paris": "Paris"}


def test_deleting_an_unknown_key_deletes_none(linker):
    key = store(linker)

    with pytest.raises(NotFoundError, match="nonesuch"):
        linker.results.delete(key, "nonesuch")
    assert linker.results.count() == 1


def test_the_commands_list_export_and_delete_and_storing_answers_with_corrections(linker, doser):
    key = linker.results.add(linker.link(TEXT))[0].key
    other = store(linker, "Rain\tin\nBerlin")
    linker.results.correct(key, KB + "Paris_Texas", span=PARIS)

    answer = json.loads(doser("link", linker.directory, TEXT, "--store").stdout)["mentions"][0]
    assert (answer["entity"], answer["corrected"]) == (KB + "Paris_Texas", True)
    assert doser("list", linker.directory).stdout.splitlines()[1] == f'{other}\t"Rain\\tin\\nBerlin"'
    assert "We flew" not in doser("export", linker.directory, other).stdout
    assert doser("delete", linker.directory, other).returncode == 0
    assert "Nothing is stored under" in doser("export", linker.directory, other).stderr


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(min_size=2, max_size=12), st.data())
def test_the_last_correction_of_any_text_reads_back_and_links_never_overlap(linker, filler, data):
    text = f"{filler} Paris {filler} Berlin"
    key = store(linker, text, f"any {next(NUMBERS)}")
    for _ in range(3):
        start = data.draw(st.integers(0, len(text) - 1))
        span = start, data.draw(st.integers(start + 1, len(text)))
        assume(any(map(str.isalnum, text[slice(*span)])))
        linker.results.correct(key, KB + "Waco", span=span)

        (stored,) = linker.results.get(key).texts
        assert stored.text == text
        assert (*span, KB + "Waco") in [(link.start, link.end, link.entity) for link in stored.links]
        assert all(a.end <= b.start for a, b in zip(stored.links, stored.links[1:], strict=False))
    linker.results.delete(key)


def test_the_view_of_a_long_table_changes_cell_by_cell_as_a_remade_one_would(linker, monkeypatch):
    monkeypatch.setattr("kb_store.view_loading.LONG_FROM_BYTES", 0)
    monkeypatch.setattr("linker.stored.reading._BLOCK_BYTES", 3000)
    rows = [["City", "State"], *[["Paris", "Texas"], ["Waco", ""], ["Dallas", "Texas"]] * 4]
    key = linker.results.add(linker.link_table(rows, [0, 1], explain=True))[0].key
    view = linker.directory / "results" / "view"

    def everything():
        query = "SELECT * { GRAPH ?g { ?s ?p ?o } FILTER STRSTARTS(STR(?g), 'urn:doser:document:') }"
        return sorted(linker.results.query(query, format="tsv").body.splitlines())

    before = everything()
    linker.results.correct(key, KB + "London", cell=(10, 0))
    linker.results.correct(key, None, cell=(1, 1), repeats=True)
    patched = everything()
    shutil.rmtree(view)

    assert before != patched == everything()
    corrected = [text.cell for text in linker.results.get(key).texts if text.links[0].corrected]
    assert corrected == sorted([(10, 0), *((row, 1) for row in range(1, 13) if rows[row][1])])
    linker.results.undo_correction(key, cell=(10, 0))
    linker.results.undo_correction(key, cell=(1, 1), repeats=True)
    assert everything() == before
    with pytest.raises(NotFoundError, match="no linked cell"):
        linker.results.correct(key, None, cell=(2, 1))
    linker.results.delete(key)
    assert not list(view.rglob("*.note"))


def test_repeats_are_one_doubt_and_one_correction_in_all_parts_of_a_table(linker, monkeypatch):
    monkeypatch.setattr("linker.documents.storing._CELLS_PER_PART", 2)
    name = '"Paris"\u2028'
    rows = [["City"], [name], ["Waco"], ["Dallas"], [name], [name], ["Paris"], [name]]
    results = linker.results
    key = results.add(linker.link_table(rows, 0, min_confidence=0))[0].key
    results.correct(key, KB + "London", cell=(5, 0))

    def corrected():
        links = ((text.cell[0], text.links[0]) for text in results.get(key).texts)
        return {row: link.entity for row, link in links if link.corrected}

    assert [doubt.times for doubt in results.review() if doubt.link.surface == name] == [3]
    results.correct(key, None, cell=(4, 0), repeats=True)
    assert corrected() == {1: None, 4: None, 5: KB + "London", 7: None}
    assert name not in [doubt.link.surface for doubt in results.review()]
    results.undo_correction(key, cell=(7, 0), repeats=True)
    assert corrected() == {5: KB + "London"}


SPANS = st.sets(st.tuples(st.integers(0, 12), st.integers(1, 5)).map(lambda pair: (pair[0], sum(pair))))


@given(SPANS, SPANS)
def test_a_correction_displaces_its_own_span_or_else_what_it_overlaps(corrected, spans):
    added = corrected - spans
    overlapped = {(a, b) for a, b in spans for start, end in added if a < end and start < b}

    assert displaced(corrected, spans) == corrected & spans | overlapped
