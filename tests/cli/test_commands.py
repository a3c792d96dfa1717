import bz2
import gzip
import json
import lzma
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

KB = "http://example.org/kb/"
DOCUMENTS = Path(__file__).parents[2] / "ontologies/sample/documents.jsonl"


def test_the_demo_links_and_queries_from_any_folder(doser, tmp_path):
    done = doser("demo", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "paris-texas#char=0," in done.stdout.partition("ORDER BY")[2]
    assert f"{KB}Paris_Texas" in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_build_shows_progress_and_a_summary_on_standard_error(doser, turtle, tmp_path):
    done = doser("build", tmp_path / "linker", turtle(':a rdfs:label "Alder" .'))

    assert (done.returncode, done.stdout) == (0, "")
    assert all(
        part in done.stderr for part in ("Loading kb.ttl", "as label", "rdfs:label (1)", "lines skipped")
    )


def test_a_terminal_gets_readable_links(sample_dir):
    reader, terminal = pty.openpty()
    command = [Path(sys.executable).with_name("doser"), "link", sample_dir, "He left Ulm.\x1b[2J"]
    subprocess.run(command, stdout=terminal, check=True)
    shown = os.read(reader, 4096).decode()
    os.close(reader), os.close(terminal)

    assert shown.splitlines()[1].split()[:2] == ["8-11", "Ulm"]
    assert KB + "Ulm" in shown
    assert "\x1b" not in shown


def test_a_pipe_gets_json_lines_for_sentences_files_and_standard_input(doser, sample_dir, tmp_path):
    (tmp_path / "a note.txt").write_text("He left Ulm.")

    done = doser("link", sample_dir, "He left Ulm.", tmp_path / "a note.txt", "-", input="He left Ulm.")

    assert [json.loads(line)["mentions"][0]["entity"] for line in done.stdout.splitlines()] == [
        KB + "Ulm"
    ] * 3


@pytest.mark.parametrize("method", ["auto", "doser"])
def test_two_processes_give_the_same_bytes(doser, sample_dir, method):
    one, other = (
        doser(
            "link",
            sample_dir,
            DOCUMENTS,
            "--method",
            method,
            "--explain",
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )

    assert KB + "Paris_Texas" in one.stdout
    assert one.stdout == other.stdout


def test_a_bad_document_is_skipped_and_the_exit_status_says_so(doser, sample_dir, tmp_path):
    directory = shutil.copytree(sample_dir, tmp_path / "linker")
    (tmp_path / "in.jsonl").write_text(
        '{"text": "Ulm"}\n{"text": "Waco", "mentions": [{"start": 0, "end": 9}]}'
    )

    done = doser("link", directory, tmp_path / "in.jsonl", "--store", "-o", tmp_path / "out.jsonl")

    assert done.returncode == 3
    assert all(part in done.stderr for part in ("in.jsonl, line 2", "1 stored", "1 linked, 1 skipped"))
    assert json.loads((tmp_path / "out.jsonl").read_text())["text"] == "Ulm"
    assert [name in doser("export", directory).stdout for name in ("Ulm", "Waco")] == [True, False]


def test_a_file_in_another_format_fails_at_once_and_spares_the_output(doser, sample_dir, tmp_path):
    (tmp_path / "in.jsonl").write_text("City,State\n" * 100_000)
    (tmp_path / "out.jsonl").write_text("earlier")

    done = doser("link", sample_dir, "in.jsonl", "-o", "out.jsonl", cwd=tmp_path)

    assert (done.returncode, len(done.stderr.splitlines())) == (1, 2)
    assert "in.jsonl, line 1:" in done.stderr
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_a_terminal_gets_a_bar_with_faults_above_it(sample_dir, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Ulm"}\n{"text": 1}\n')
    reader, terminal = pty.openpty()
    command = [Path(sys.executable).with_name("doser"), "link", sample_dir, "in.jsonl", "-o", "out.jsonl"]
    subprocess.run(command, stderr=terminal, cwd=tmp_path, env=os.environ | {"TERM": "xterm"})
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader), os.close(terminal)

    assert all(part in shown for part in ("Skipped in.jsonl, line 2", "Linking (1 done)", "100%"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["link", "{}", "missing.txt"], "missing.txt: No such file"),
        (["link", "nowhere", "Ulm"], "There is no linker at nowhere"),
        (["link", "{}", "Ulm", "-o", "no/where.jsonl"], "its folder does not exist"),
        (["link", "{}", "AC/DC"], "echo AC/DC | doser link DIR -"),
        (["build", "new", "https://kb.example/kb.ttl"], "https://kb.example/kb.ttl names a file"),
        (["build", "new"], "needs a KB"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(doser, sample_dir, tmp_path, arguments, message):
    done = doser(*(argument.format(sample_dir) for argument in arguments), cwd=tmp_path)

    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_help_imports_nothing_heavy(doser):
    imported = doser("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "click" in imported
    assert not any(f" {name}\n" in imported for name in ("numpy", "flask", "rdflib", "gensim", "rich"))


@pytest.mark.parametrize(
    "arguments", [["link", "in.jsonl"], ["link", "-"], ["evaluate", "in.jsonl"], ["query", "-"]]
)
def test_the_output_never_replaces_an_input(doser, sample_dir, tmp_path, arguments):
    given = Path(shutil.copy(DOCUMENTS, tmp_path / "in.jsonl"))

    with given.open() as stdin:
        done = doser(arguments[0], sample_dir, arguments[1], "-o", given, cwd=tmp_path, stdin=stdin)

    assert "is also an input" in done.stderr
    assert given.read_bytes() == DOCUMENTS.read_bytes()


def test_the_output_never_replaces_a_part_of_the_linker(doser, sample_dir, tmp_path):
    directory = shutil.copytree(sample_dir, tmp_path / "linker")

    assert "belongs to the linker" in doser("export", directory, "-o", directory / "manifest.json").stderr


@pytest.mark.parametrize(
    ("name", "module", "start"),
    [("o.jsonl.gz", gzip, b"{"), ("o.ttl.bz2", bz2, b"@"), ("o.nt.XZ", lzma, b"<")],
)
def test_the_output_is_compressed_as_its_name_says(doser, sample_dir, tmp_path, name, module, start):
    doser("link", sample_dir, "He left Ulm.", "-o", tmp_path / name)

    assert module.decompress((tmp_path / name).read_bytes()).startswith(start)


@pytest.mark.parametrize(
    ("data", "input_format"), [('{"text": "Ulm"}', "jsonl"), ("# A note\n@prefix a: <urn:a> .", "nif")]
)
def test_markup_on_standard_input_is_linked_as_text_only_on_request(doser, sample_dir, data, input_format):
    refused = doser("link", sample_dir, "-", input=data)
    asked = doser("link", sample_dir, "-", "--input-format", "text", input=data)

    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"--input-format {input_format}" in refused.stderr
    assert json.loads(asked.stdout)["text"] == data


def test_top_bounds_the_ranking(doser, sample_dir):
    given = '{"text": "Paris", "mentions": [{"start": 0, "end": 5}]}'

    done = doser("link", sample_dir, "-", "--input-format", "jsonl", "--top", "2", input=given)

    assert len(json.loads(done.stdout)["mentions"][0]["ranking"]) == 2


def test_the_summary_lists_the_inputs_and_what_was_left_out(doser, build, turtle):
    directory = build(':a rdfs:label "Alder" .').directory
    trees = """ex:Tree a owl:Class ; rdfs:label "tree" . [] rdfs:label "Yew" .
        :b a ex:Tree ; rdfs:label "Birch" . :c a ex:Tree ; rdfs:label "Cedar" ."""

    shown = doser("build", directory, turtle(trees, "more.ttl"), "--remove", "kb.ttl").stderr

    for part in ("kb.ttl (removed)", "more.ttl (added)", "schema/Tree", "1 have a name but no IRI"):
        assert part in shown
