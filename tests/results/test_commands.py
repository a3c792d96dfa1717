import gzip
import json
import os
import shutil

import pytest
from click.testing import CliRunner
from pyoxigraph import RdfFormat, parse

from linker import Linker
from linker.cli.main import main
from linker.documents.model import Document

TEXTS = "SELECT ?text ?none { [] nif:isString ?text }"


@pytest.fixture(scope="module")
def directory(sample_dir, tmp_path_factory):
    linker = Linker.open(shutil.copytree(sample_dir, tmp_path_factory.mktemp("stored") / "linker"))
    for text in ("Dallas.", "[bold]Waco\x1b[2J"):
        linker.results.add([linker.link(Document(text, id="note"))])
    return str(linker.directory)


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def test_a_piped_answer_is_json_or_turtle(directory):
    assert json.loads(run("query", directory, TEXTS).stdout)["head"] == {"vars": ["text", "none"]}
    assert '"Waco" .' in run("query", directory, "CONSTRUCT WHERE { ?s rdfs:label 'Waco' }").stdout


def test_a_query_may_come_from_standard_input(directory):
    assert run("query", directory, "-", "--format", "csv", input="SELECT (1 AS ?n) {}").stdout == "n\n1\n"


def test_a_table_shows_stored_text_as_text(directory):
    table = run("query", directory, TEXTS, "--format", "table").stdout

    assert r"[bold]Waco\x1b[2J" in table
    assert "1 row" in table
    assert run("query", directory, "ASK {}", "--format", "table").stdout == "true\n"


def test_a_failed_query_writes_nothing(directory, tmp_path):
    failed = run(
        "query", directory, "SELECT * {?s ?p ?o}", "--query-output", "0.01", "-o", str(tmp_path / "out")
    )

    assert failed.exit_code == 1
    assert "output limit" in failed.stderr
    assert not list(tmp_path.iterdir())


def test_export_gives_superseded_texts_only_on_request(directory, tmp_path):
    run("export", directory, "--all-versions", "-o", str(tmp_path / "all.ttl"))
    current = run("export", directory).stdout

    assert "Waco" in current
    assert "Dallas" not in current
    assert '"Dallas."' in (tmp_path / "all.ttl").read_text()


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("all.nt", RdfFormat.N_TRIPLES),
        ("all.NT.gz", RdfFormat.N_TRIPLES),
        ("all.rdf", RdfFormat.RDF_XML),
        ("all.xml", RdfFormat.RDF_XML),
        ("all.jsonld", RdfFormat.JSON_LD),
        ("all.json", RdfFormat.JSON_LD),
        ("all.ttl", RdfFormat.TURTLE),
    ],
)
def test_the_ending_of_an_export_names_its_syntax(sample_dir, tmp_path, name, syntax):
    linker, file = Linker.open(shutil.copytree(sample_dir, tmp_path / "linker")), tmp_path / name
    linker.results.add(linker.link("Dallas."))

    run("export", str(linker.directory), "-o", str(file))

    written = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    turtle = run("export", str(linker.directory)).stdout
    assert set(parse(written, syntax)) == set(parse(turtle, RdfFormat.TURTLE)) != set()


def test_an_export_is_no_table_and_a_format_given_overrules_the_ending(directory, tmp_path):
    file = tmp_path / "all.csv"

    assert "an export is RDF" in run("export", directory, "-o", str(file)).stderr
    assert not file.exists()
    run("export", directory, "-o", str(file), "--format", "nif")
    assert file.read_text().startswith("@prefix")


def test_a_graph_goes_into_a_json_file_as_json_ld(directory, tmp_path):
    run("query", directory, "CONSTRUCT WHERE { ?s rdfs:label 'Waco' }", "-o", str(tmp_path / "out.json"))

    assert [quad.object.value for quad in parse(path=tmp_path / "out.json", format=RdfFormat.JSON_LD)] == [
        "Waco"
    ]


@pytest.mark.parametrize("arguments", [["query", "ASK {}"], ["export"]])
def test_a_read_only_linker_says_what_to_do(directory, monkeypatch, arguments):
    # File modes do not bind root, as whom the tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)

    failed = run(arguments[0], directory, *arguments[1:])

    assert failed.exit_code == 1
    assert "is read-only" in failed.stderr
    assert "writable copy" in failed.stderr
