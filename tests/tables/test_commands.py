import json

import openpyxl
import pytest
from click.testing import CliRunner

from linker import read_documents
from linker.cli.main import main

KB = "http://example.org/kb/"
TOWNS = "Our towns\nCity;State;People\nDallas;Texas;1\nWaco;Texas;2\nQwxz;Texas;3\n"


@pytest.fixture
def link(sample_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "towns.csv").write_text(TOWNS)
    return lambda *words, **options: CliRunner().invoke(main, ["link", str(sample_dir), *words], **options)


def lines(run):
    assert run.exit_code == 0, run.output
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_table_comes_back_with_its_links_and_its_findings_are_reported(link):
    run = link("towns.csv", "--columns", "city,State")

    assert run.stdout.splitlines()[3].startswith(f"Waco;Texas;2;{KB}Waco;Waco;")
    assert "header in row 1" in run.stderr
    assert "column 0 (City): 2 of 3 cells linked, type http://example.org/ontology/City" in run.stderr
    assert "column 0 (City) to column 1 (State): http://example.org/ontology/locatedIn" in run.stderr


def test_json_lines_has_a_line_for_each_cell(link):
    cells = lines(link("towns.csv", "--columns", "0", "--format", "jsonl", "--explain"))

    assert [(cell["table"], cell["row"], cell["column"], cell["entity"]) for cell in cells] == [
        ("towns", 2, 0, KB + "Dallas"),
        ("towns", 3, 0, KB + "Waco"),
        ("towns", 4, 0, None),
    ]
    assert cells[0].keys() >= {"confidence", "text", "label", "ranking", "column_type", "column_relations"}


def test_standard_input_without_a_header(link):
    run = link("-", "--input-format", "csv", "--header", "none", "--format", "jsonl", input="Ulm\nWaco\n")

    assert [cell["entity"] for cell in lines(run)] == [KB + "Ulm", KB + "Waco"]


def test_the_name_after_o_converts_and_a_sheet_can_be_chosen(link, tmp_path):
    (tmp_path / "more.tsv").write_text("Person\nEinstein\n")

    link("towns.csv", "more.tsv", "-o", "both.xlsx")

    assert openpyxl.load_workbook("both.xlsx").sheetnames == ["towns", "more"]
    assert {
        cell["sheet"] for cell in lines(link("both.xlsx", "--columns", "Person", "--format", "jsonl"))
    } == {"more"}
    assert link("both.xlsx", "--sheet", "More", "--format", "csv").stdout.count("Person IRI") == 1
    assert "holds one table" in link("both.xlsx", "--format", "csv").stderr


def test_tables_and_documents_are_answered_in_order(link):
    found = lines(link("Ulm is old.", "towns.csv", "Waco is not.", "--columns", "City"))

    assert ["row" in line for line in found] == [False, True, True, True, False]


def test_a_page_is_text_if_it_has_no_table_or_on_request(link, tmp_path):
    (tmp_path / "story.html").write_text("<p>Einstein left Ulm.</p>")
    (tmp_path / "list.html").write_text("<table><tr><th>City<tr><td>Ulm</table>")

    assert lines(link("story.html"))[0]["text"] == "Einstein left Ulm."
    assert "mentions" in lines(link("list.html", "--input-format", "text"))[0]
    assert f"<td>{KB}Ulm</td>" in link("list.html").stdout


def test_the_readable_summary(link):
    assert "row 3, column 0  Waco" in link("towns.csv", "--format", "text").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["towns.csv", "Ulm is old."], "is not a table"),
        (["towns.csv", "missing.csv"], "No such file"),
        (["towns.csv", "--columns", "Town"], "no column 'Town'"),
        (["towns.csv", "--header", "9"], "no row 9"),
        (["towns.csv", "--header", "top"], "cannot be 'top'"),
        (["towns.csv", "--sheet", "A"], "no sheet 'A'"),
        (["Ulm is old.", "--columns", "0"], "are for tables"),
    ],
)
def test_a_fault_is_named_before_anything_is_linked(link, tmp_path, words, message):
    run = link(*words, "-o", "out.csv")

    assert (run.exit_code, message in run.stderr, "cells linked" in run.stderr) == (1, True, False)
    assert not (tmp_path / "out.csv").exists()


ABSTRACTS = (
    "Our abstracts\n\nPMID;Title;Abstract;Year\n"
    '7;Leaving Ulm;"It is often said that Einstein left as a child.";1999\n;;;\n'
    ";;We drove to Waco on a hot day in the summer.;\n"
)


def test_a_table_of_texts_is_a_document_a_row(link, tmp_path):
    (tmp_path / "abstracts.csv").write_text(ABSTRACTS)

    first, second = lines(link("abstracts.csv", "--text-columns", "title,abstract", "--id-column", "pmid"))

    assert (first["id"], first["row"], first["cells"]) == ("7", 3, {"Year": "1999"})
    assert first["text"].startswith("Leaving Ulm\n\nIt is")
    assert [mention["entity"] for mention in first["mentions"]] == [KB + "Ulm", KB + "Albert_Einstein"]
    assert (second["id"], second["mentions"][0]["start"]) == ("abstracts:5", 12)
    assert [each.id for each in read_documents("abstracts.csv", text_columns=[1, 2], id_column=0)] == [
        "7",
        "abstracts:5",
    ]


def test_the_links_of_documents_can_be_a_spreadsheet(link, tmp_path):
    (tmp_path / "abstracts.csv").write_text(ABSTRACTS.replace("7;", "=7;"))

    link("abstracts.csv", "--text-columns", "abstract", "--id-column", "0", "-o", "out.csv")

    assert [line.split(",")[:5] for line in (tmp_path / "out.csv").read_text().splitlines()] == [
        ["id", "start", "end", "text", "IRI"],
        ["'=7", "22", "30", "Einstein", KB + "Albert_Einstein"],
        ["abstracts:5", "12", "16", "Waco", KB + "Waco"],
    ]
    assert link("Nothing here.", "--format", "tsv").stdout == "id\tstart\tend\ttext\tIRI\tlabel\tconfidence\n"


def test_running_text_is_not_passed_over_in_silence(link, tmp_path):
    (tmp_path / "abstracts.csv").write_text(ABSTRACTS.replace("Ulm", "home"))

    run = link("abstracts.csv", "-o", "out.csv")

    assert (run.exit_code, "--text-columns Abstract" in run.stderr) == (1, True)
    assert not (tmp_path / "out.csv").exists()
    (tmp_path / "towns.csv").write_text("City\nUlm\nWaco\n")
    assert link("abstracts.csv", "towns.csv").exit_code == 0


def test_the_summary_counts_the_cells_that_came_near(link, tmp_path):
    (tmp_path / "near.csv").write_text("City\nPortland\nQwxz\n")

    strict, lenient = (link("near.csv", "--min-confidence", least) for least in ("0.99", "0.25"))

    assert "came near: 1. See --min-confidence 0.25" in strict.stderr
    assert "1 of 2 cells linked" in lenient.stderr and "came near" not in lenient.stderr
