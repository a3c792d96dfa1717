import multiprocessing
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import psutil
import pytest
import rdflib
from pyoxigraph import Literal, NamedNode, RdfFormat, Store

from kb_store.journal import Journal
from kb_store.versions import Version
from kb_store.view import View
from linker import stored
from linker.documents.model import Document, Link, LinkedDocument
from linker.documents.reading import parse_documents
from linker.documents.vocabulary import DOSER, ITSRDF, NIF
from linker.stored.overlay import corrected_triples
from sparql.errors import InputError, StorageError
from sparql.query import Query
from sparql.runner import run_query

EX = "http://example.org/"
LINKS = (
    "SELECT ?text ?label { [] nif:referenceContext/nif:isString ?text ; itsrdf:taIdentRef/rdfs:label ?label }"
)


def results_in(folder, kb):
    return stored.StoredResults(folder, lambda: kb, resolve=lambda link: link)


def make_kb(folder, ulm="Ulm"):
    folder.parent.mkdir(parents=True)
    store = Store(folder)
    triples = f'<{EX}ulm> <{rdflib.RDFS.label}> "{ulm}" . <{EX}bonn> <{rdflib.RDFS.label}> "Bonn" .'
    store.load(triples, RdfFormat.TURTLE, to_graph=NamedNode("urn:kb"))
    store.flush()
    return folder


def linked(name, text="Ulm is old.", entity="ulm"):
    return LinkedDocument(Document(text, id=EX + name), (Link(0, 3, text[:3], EX + entity, 0.9),), "prior")


def links(results):
    return sorted((row["text"], row["label"]) for row in results.query(LINKS).rows())


def outcomes(results, *documents):
    return [receipt.outcome for receipt in results.add(documents)]


def exported(results, **options):
    out = BytesIO()
    results.export(out, **options)
    return out.getvalue()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "linker" / "results"


@pytest.fixture
def kb(folder):
    return make_kb(folder.parent / "kb-1" / "store")


@pytest.fixture
def results(folder, kb):
    return results_in(folder, kb)


def test_nothing_is_written_until_the_results_are_used(results, folder):
    assert not folder.exists()
    assert results.query("ASK { ?s rdfs:label 'Ulm' }").boolean()


def test_sending_a_document_again_changes_nothing(results):
    assert outcomes(results, linked("a")) == ["stored"]
    before = exported(results, all_versions=True)

    assert outcomes(results, linked("a")) == ["unchanged"]
    assert exported(results, all_versions=True) == before
    assert links(results) == [("Ulm is old.", "Ulm")]


def test_other_links_for_the_same_text_replace_the_earlier_links(results):
    results.add([linked("a")])
    assert links(results) == [("Ulm is old.", "Ulm")]

    assert outcomes(results, linked("a", entity="bonn")) == ["updated"]
    assert links(results) == [("Ulm is old.", "Bonn")]
    assert b"/ulm>" not in exported(results, all_versions=True)


@pytest.mark.parametrize("later", ["Bon is new.", "Bon is much newer."])
def test_another_text_supersedes_the_earlier_one_and_does_not_mix_with_it(results, later):
    results.add([linked("a")])
    links(results)

    assert outcomes(results, linked("a", later, "bonn")) == ["superseded"]
    assert links(results) == [(later, "Bonn")]
    assert b"Ulm is old." not in exported(results)
    everything = exported(results, all_versions=True)
    documents = parse_documents(everything, "turtle", name="export")
    assert {document.text: [mention.entities for mention in document.mentions] for document in documents} == {
        "Ulm is old.": [(EX + "ulm",)],
        later: [(EX + "bonn",)],
    }
    originals = rdflib.Graph().parse(data=everything).objects(predicate=rdflib.URIRef(DOSER + "sentAs"))
    assert list(originals) == [rdflib.URIRef(EX + "a#char=0,11")]


def test_a_superseded_text_that_comes_back_is_current_again_and_kept_once(results):
    old, new = linked("a"), linked("a", "Bon is new.", "bonn")

    assert outcomes(results, old, new, old) == ["stored", "superseded", "superseded"]
    assert links(results) == [("Ulm is old.", "Ulm")]
    assert exported(results, all_versions=True).count(b"nif:isString") == 2


def test_the_export_keeps_the_datatypes_that_oxigraph_would_change(results):
    results.add([linked("a")])

    graph = rdflib.Graph().parse(data=exported(results, output_format="ntriples"), format="nt")
    assert {index.datatype for index in graph.objects(predicate=rdflib.URIRef(NIF + "endIndex"))} == {
        rdflib.XSD.nonNegativeInteger
    }


def test_what_a_caller_says_of_an_entity_is_exported_but_not_queried(results):
    nif = f"""<{EX}a#char=0,3> a <{NIF}Context> ; <{NIF}isString> "Ulm" .
        <{EX}ulm> <{rdflib.RDFS.label}> "Fake" ."""
    (document,) = parse_documents(nif.encode(), "turtle", name="test")
    results.add([LinkedDocument(document, (Link(0, 3, "Ulm", EX + "ulm", 1),), "prior")])

    assert links(results) == [("Ulm", "Ulm")]
    assert b"Fake" in exported(results)


def test_documents_are_stored_all_or_none(results, folder):
    results.add([linked("first")])
    with closing(sqlite3.connect(folder / "journal.sqlite")) as db:
        db.execute(
            "CREATE TRIGGER fail BEFORE INSERT ON versions WHEN new.key LIKE '%/c#' "
            "BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        )

    with pytest.raises(StorageError, match="disk full"):
        results.add([linked("b"), linked("c")])
    assert len(links(results)) == 1


def test_every_thread_sees_its_own_write(results):
    def write_then_read(number):
        results.add([linked(f"d{number}")])
        return results.query(f"ASK {{ <{EX}d{number}#char=0,3> itsrdf:taIdentRef [] }}").boolean()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(write_then_read, range(12)))
    assert len(links(results)) == 12


def test_a_new_kb_keeps_the_results(results, folder, kb):
    results.add([linked("a")])
    links(results)
    rebuilt = results_in(folder, make_kb(folder.parent / "kb-2" / "store", ulm="Ulm an der Donau"))
    shutil.rmtree(kb.parent)

    assert links(rebuilt) == [("Ulm is old.", "Ulm an der Donau")]
    with pytest.raises(StorageError, match="Open it again"):
        links(results)


def test_a_copy_stands_alone(results, folder, tmp_path):
    results.add([linked("a")])
    links(results)
    copy = shutil.copytree(folder.parent, tmp_path / "copy")
    shutil.rmtree(folder.parent)
    moved = results_in(copy / "results", copy / "kb-1" / "store")
    moved.add([linked("b")])

    assert len(links(moved)) == 2


@pytest.mark.parametrize("pattern", ["CURRENT", "MANIFEST-*", "*.sst"])
@pytest.mark.parametrize("more", [[], [linked("b")]], ids=["on reading", "on advancing"])
def test_a_damaged_view_is_remade(results, folder, pattern, more):
    results.add([linked("a")])
    links(results)
    for file in (folder / "view").glob(f"*/{pattern}"):
        file.unlink()
    (folder / "view" / "aside-unfinished").mkdir()
    results.add(more)

    assert len(links(results)) == 1 + len(more)
    assert len(list((folder / "view").iterdir())) == 2  # the KB alone, and the newest


def test_the_view_follows_a_journal_restored_from_a_backup(results, folder, tmp_path):
    results.add([linked("a")])
    shutil.copy(folder / "journal.sqlite", tmp_path / "backup")
    results.add([linked("b", "Ulm is lost.")])
    links(results)
    shutil.copy(tmp_path / "backup", folder / "journal.sqlite")
    results.add([linked("c", "Ulm is back.")])

    assert [text for text, _ in links(results)] == ["Ulm is back.", "Ulm is old."]


def test_a_snapshot_is_removed_only_after_its_last_reader(results, folder, kb):
    view = View(folder / "view", kb, Journal(folder / "journal.sqlite"), corrected_triples)
    results.add([linked("a")])
    with view.snapshot() as held:
        results.add([linked("b")])
        assert len(links(results)) == 2
        assert len(run_query(held, Query(f"SELECT * {{ ?s <{ITSRDF}taIdentRef> ?o }}")).rows()) == 1
    links(results)

    assert not held.exists()


def test_a_snapshot_does_not_gain_files_with_every_write(results, folder, kb):
    view = View(folder / "view", kb, Journal(folder / "journal.sqlite"), corrected_triples)
    for number in range(60):
        results.add([linked(f"d{number}")])
        with view.snapshot() as snapshot:
            files = len(list(snapshot.iterdir()))

    # RocksDB lets up to 20 new files gather in each of the 8 indexes that are written to.
    assert files < 180


def test_a_journal_of_a_later_format_is_left_alone(results, folder):
    results.add([linked("a")])
    with closing(sqlite3.connect(folder / "journal.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")

    with pytest.raises(StorageError, match="format 99"):
        results.add([linked("b")])


def test_an_unknown_format_is_refused(results):
    with pytest.raises(InputError, match="turtle"):
        exported(results, output_format="jsonl")
    with pytest.raises(InputError, match="csv"):
        results.query("ASK {}", format="yaml")


def test_a_journal_that_was_kept_open_is_one_file_again_afterwards(results, folder, tmp_path):
    with results.kept_open(), ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: results.add([linked(f"d{number}")]), range(12)))
        assert (folder / "journal.sqlite-wal").exists()
    (tmp_path / "backup").mkdir()

    assert (
        Journal(shutil.copy(folder / "journal.sqlite", tmp_path / "backup" / "journal.sqlite")).count() == 12
    )


def test_a_journal_that_is_kept_open_follows_its_path_when_the_folder_is_moved(results, folder):
    with results.kept_open():
        results.add([linked("a"), linked("b")])
        moved = folder.rename(folder.with_name("moved"))
        results.add([linked("c")])

    assert (Journal(moved / "journal.sqlite").count(), results.count()) == (2, 1)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_no_connection_is_carried_across_a_fork(results, folder):
    def in_child():
        assert not any("journal" in file.path for file in psutil.Process().open_files())
        results.add([linked("b")])

    with results.kept_open():
        results.add([linked("a")])
        child = multiprocessing.get_context("fork").Process(target=in_child)
        child.start()
        child.join()
        results.add([linked("c")])

    assert (child.exitcode, results.count()) == (0, 3)


def test_deleting_leaves_no_trace_while_the_journal_is_kept_open(results, folder):
    with results.kept_open():
        (receipt,) = results.add([linked("Quillfeather")])
        results.delete(receipt.key)

        assert not any(b"Quillfeather" in file.read_bytes() for file in folder.glob("journal*"))


@pytest.mark.parametrize("bulk_from", [0, 1 << 30], ids=["in bulk", "one by one"])
def test_documents_do_not_share_a_blank_node_and_a_text_is_not_taken_for_one(results, monkeypatch, bulk_from):
    monkeypatch.setattr("kb_store.view_loading.BULK_FROM_BYTES", bulk_from)
    text = "Ulm _:b .\n_:c ."

    def version(name):
        lines = f"<{EX}{name}> <{EX}has> _:b .\n_:b <{EX}text> {Literal(text)} .\n".encode()
        return Version(name, name, name, EX + name, lines, lines, None)

    results.append([version("a"), version("b")])

    rows = results.query(f"SELECT ?d ?text {{ ?d <{EX}has>/<{EX}text> ?text }}").rows()
    assert [row["text"] for row in rows] == [text, text]


def test_bringing_the_view_up_to_date_tells_its_progress(results):
    results.add([linked("a"), linked("b")])
    heard = []

    for _ in range(2):
        results.query("ASK {}", progress=lambda step, done, total: heard.append((done, total)))

    assert heard == [(0, 2), (1, 2)]
