import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from linker import Linker
from linker.cli.main import main

KB = "http://example.org/kb/"
ONE, TWO = {"id": 1, "text": "Einstein left Ulm."}, {"id": 2, "text": "We drove to Waco."}
LINES = f"{json.dumps(ONE)}\n{json.dumps(TWO)}\n"
GOLD = f'{{"text": "He left Ulm.", "mentions": [{{"start": 8, "end": 11, "entities": ["{KB}Ulm"]}}]}}'
NIF = """@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
<urn:all> nif:hasContext <urn:a>, <urn:b> ; <urn:x:title> "All" .
<urn:a> nif:isString "He left Ulm." . <urn:a#char=8,11> nif:referenceContext <urn:a> .
<urn:b> nif:isString "Off to Waco." . <urn:b#char=7,11> nif:referenceContext <urn:b> .
"""


@pytest.fixture
def run(sample_dir, tmp_path, monkeypatch):
    """Save the files, and run a command on the sample."""
    monkeypatch.chdir(tmp_path)

    def invoke(command, files, *words, **options):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(main, [command, str(sample_dir), *(words or files)], **options)

    return invoke


def entities(done):
    lines = map(json.loads, done.stdout.splitlines())
    return [each["entity"].removeprefix(KB) for line in lines for each in line.get("mentions", [line])]


SAVED = {
    "old-mac.jsonl": LINES.replace("\n", "\r"),
    "JOINED.JL": "".join(f"\ufeff{line}\r\n" for line in LINES.splitlines()),
    "capitals.jsonl": LINES.replace('"text"', '"Text"').replace('"id"', '"ID"'),
    "jq.json": json.dumps(ONE, indent=2) + "\n" + json.dumps(TWO, indent=2),
    "commas.json": LINES.replace("}\n", "},\n"),
    "hanging.json": LINES.replace(', "', ',\n "'),
    "array.json": f"\ufeff\r\n{json.dumps([ONE, TWO])}\r\n",
    "page.HTM": "<style>p {font: Georgia}</style><p>Einstein&nbsp;left <b>&#85;lm</b>.<p>We drove to Waco.",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_has_the_links_of_a_clean_one(run, name):
    done = run("link", {name: SAVED[name]})

    assert (done.exit_code, entities(done)) == (0, ["Albert_Einstein", "Ulm", "Waco"])


@pytest.mark.parametrize(
    "gold",
    [
        GOLD.replace('"text', '"Text').replace("mentions", "Mentions").replace("start", "START"),
        GOLD.replace("8", '"8"'),
        GOLD.replace(f"{KB}Ulm", f" <{KB}Ulm> "),
    ],
)
def test_gold_as_people_type_it_scores_as_clean_gold(run, gold):
    clean, typed = (run("evaluate", {"gold.jsonl": each}) for each in (GOLD, gold))

    assert typed.exit_code == 0
    assert typed.stdout.splitlines()[:8] == clean.stdout.splitlines()[:8]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", "# Usage\n\n<!--introduced_in=v1-->\n<!--type=misc-->"),
        ("a.md", "<table><tr><td>Logo</table>"),
        ("a.txt", "<DOC>\n<DOCNO>1</DOCNO>"),
        ("a.txt", "<ann@example.org> <bo@example.org>"),
        ("a.txt", "Base <b>camp</b>"),
        ("a.txt", '{"Qwxz"}'),
        ("a.txt", "The \0rst o\0ce"),
    ],
)
def test_prose_may_start_oddly(run, name, start):
    assert entities(run("link", {name: f"{start}\nWe drove to Waco."})) == ["Waco"]


def test_a_key_in_capitals_beside_text_is_the_callers_own(run):
    done = run("link", {"a.jsonl": '{"text": "We drove to Waco.", "ID": 1, "Mentions": ["@ann"]}'})

    assert (entities(done), json.loads(done.stdout).get("id")) == (["Waco"], None)


MISTAKEN = {
    "report.PDF": ("%PDF-1.4 (Ulm)", ".pdf files are not read. Save it as plain text"),
    "report.docx": (b"PK\3\4\x84", ".docx files are not read. Save it as plain text"),
    "towns.xls": ("<table><tr><td>Ulm", "Save it as .xlsx or CSV"),
    "wordpad.txt": (r"{\rtf1{\fonttbl Georgia;} Ulm}", "an RTF file"),
    "packed.txt": (gzip.compress(b"Ulm"), "compressed"),
    "notepad.jsonl.txt": (LINES, "looks like jsonl"),
    "corpus": (NIF, "looks like nif"),
    "abstracts.txt": ("1|t|Ulm\n1|a|Waco\n", "looks like pubtator"),
    "zeros.txt": (bytes(99), "full of NUL bytes"),
    "wide.txt": ("He left Ulm.".encode("utf-16-le"), "full of NUL bytes"),
    "nif.json": ('[{"@id": "urn:a"}]', "end the file's name with .jsonld"),
    "cut.json": (json.dumps([ONE, TWO], indent=1)[:-9], "line 6: the JSON from here on is never closed"),
}


@pytest.mark.parametrize("name", MISTAKEN)
def test_a_file_of_another_kind_is_named_with_its_mend(run, name):
    content, message = MISTAKEN[name]

    done = run("link", {name: content})

    assert done.exit_code == 1
    assert name in done.stderr and message in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["my notes"], "Did you mean my notes.txt?"),
        (["My Notes.txr"], "Did you mean my notes.txt?"),
        (["artciles"], "Did you mean articles?"),
        (["articles/second one"], "No such file"),
        (["TOWNS.CVS"], "No such file"),
        (["annual report.docx"], "No such file"),
        ([r"C:\Users\me\My Documents\notes"], "No such file"),
        (["corpus", "--input-format", "JSONL"], "No such file"),
        (["Ulm", "-o", "out.xls"], ".xls files are not written"),
    ],
)
def test_a_mistyped_name_is_not_taken_for_a_text(run, words, message):
    done = run("link", {"my notes.txt": "Ulm", "articles/first.txt": "Ulm"}, *words)

    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    "text", ["Waco", "Waco and/or us", "Waco" + " and so on" * 99, "Waco is at waco.com"]
)
def test_words_are_linked_beside_the_files_that_are_named_after_them(run, text):
    assert "Waco" in run("link", {"Waco.jsonl": LINES, "Waco.txt": ""}, text).stdout


def test_a_folder_is_linked_but_for_what_is_no_document(run):
    litter = dict.fromkeys(
        ["Thumbs.db", "desktop.ini", "~$b.docx", "z.txt~", "z.txt:Zone.Identifier"], b"\xff"
    )
    files = litter | {"a.csv": "City\nUlm", "b.docx": b"PK", "z.txt": ONE["text"]}

    done = run("link", {f"in/{name}": content for name, content in files.items()}, "in")

    assert (done.exit_code, entities(done)) == (3, ["Albert_Einstein", "Ulm"])
    assert [line.split(":")[0] for line in done.stderr.splitlines()[:-1]] == [
        "Skipped in/a.csv",
        "Skipped in/b.docx",
    ]


@pytest.mark.parametrize(
    "fault",
    [
        '<urn:a#char=8,11> nif:anchorOf "Rom" .',
        '<urn:a#char=8,11> nif:endIndex "eleven" .',
        '<urn:a> nif:isString "Another text" .',
    ],
)
def test_a_bad_span_or_context_costs_only_its_own_document(run, fault):
    done = run("link", {"in.ttl": NIF + fault})

    assert (done.exit_code, done.stderr.count("Skipped in.ttl: ")) == (3, 1)
    assert [part in done.stdout for part in (KB + "Waco", '"All"', "urn:a>")] == [True, True, False]


def test_a_span_without_a_context_costs_no_document(run):
    done = run("link", {"in.ttl": NIF + '<urn:c> nif:anchorOf "Rom" .'}, "in.ttl", "--format", "jsonl")

    assert (done.exit_code, entities(done)) == (3, ["Ulm", "Waco"])
    assert "<urn:c> has no text" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "Dallas\nWaco\nHouston\n", []),
        ("a.csv", "Dallas\n\nWaco\nHouston\n", []),
        ("a.csv", "Dallas,red\nWaco,green\nHouston,blue\n", ["--columns", "0"]),
        ("a.html", "<table><tr><td>Dallas<tr><td>Waco<tr><td>Houston</table>", []),
        ("a.csv", "Stops\nDallas\nWaco\nHouston\n", []),
        ("a.csv", "Einstein\nDallas\nWaco\nHouston\n", []),
        ("a.csv", "Austin\nDallas\nWaco\nHouston\n", ["--columns", "Austin"]),
    ],
)
def test_a_first_row_is_data_if_it_names_what_the_other_rows_do(run, name, content, words):
    done = run("link", {name: content}, name, "--format", "jsonl", *words)

    assert entities(done) == ["Dallas", "Waco", "Houston"]


def test_a_heading_stays_one_though_the_kb_has_it_as_a_concept(tmp_path):
    (tmp_path / "kb.csv").write_text("name\nCancer\nMelanoma\nLeukaemia\n")
    (tmp_path / "cases.csv").write_text("Cancer\nMelanoma\nLeukaemia\n")

    linked = Linker.build(tmp_path / "linker", tmp_path / "kb.csv").link_table(tmp_path / "cases.csv")

    assert [cell.link.label for cell in linked] == ["Melanoma", "Leukaemia"]
