"""Files as people, Windows and spreadsheets save them give what the clean ones give, or a message."""

import datetime
import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pyoxigraph import NamedNode

from kb_store.iris import as_path, mended_iri
from kb_store.readers.files import with_line_feeds
from linker import InputError
from linker.building.names import read_name_table

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">{}</rdf:RDF>\n'
CAFE = '<rdf:Description rdf:about="urn:cafe"><e:name>Café</e:name>{}</rdf:Description>'
OBO = 'ontology: x\n\n[Term]\nid: X:1\nname: Café\nsynonym: "Bar" EXACT []\nis_a: X:2\n'
CLEAN = {
    "a.nt": '# A comment\n<urn:a> <urn:name> "Café" .\n<urn:b> <urn:name> "Bar" .\n',
    "a.ttl": '@prefix e: <urn:e:> .\n# A comment\ne:a e:name "Café" ;\n  e:near e:b .\n',
    "a.rdf": RDF.format("\n" + CAFE.format("<e:text>Two\nlines</e:text>")),
    "a.jsonld": '{\n"@id": "urn:a",\n"urn:name": "Café"\n}\n',
    "a.obo": OBO,
    "a.csv": 'id,name,description\n1,Café,"Two\nlines"\n',
    "MRCONSO.RRF": "".join(f"C{n}|FRE|P|L1|PF|S1|Y|A1||||DEMO|PT|D1|Café|0|N||\n" for n in (1, 2)),
    "geonames.txt": 2 * ("https://sws.geonames.org/1/\n" + RDF.format("\t" + CAFE.format(""))),
    "yago.tsv": '\t<a>\trdfs:label\t"Café"\n\t<a>\t<near>\t<b>\n',
}


def book(*rows):
    workbook, out = Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(out)
    return out.getvalue()


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("name", CLEAN)
def test_line_ends_a_mark_and_capitals_in_the_ending_change_nothing(write, load, name, end):
    stem, ending = name.split(".")
    saved = write(f"saved/{stem}.{ending.swapcase()}", "\ufeff" + CLEAN[name].replace("\n", end) + end)

    triples = load(saved, strict=True).triples

    assert triples == load(write(name, CLEAN[name])).triples
    assert any(value.startswith("Café") for _, _, value in triples)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("name", CLEAN)
def test_another_encoding_is_named_as_the_cause(write, load, name, encoding):
    with pytest.raises(InputError, match=rf"{name}.*UTF-8"):
        load(write(name, CLEAN[name].encode(encoding)), strict=True)


@given(st.lists(st.text("a\r\n", min_size=1)))
def test_line_ends_are_found_across_chunks(chunks):
    whole = io.StringIO("".join(chunks), newline=None).read()

    assert b"".join(with_line_feeds(map(str.encode, chunks))).decode() == whole


@given(st.text())
def test_any_text_becomes_a_valid_iri(text):
    for iri in ("http://x.example/" + as_path(text), mended_iri("http://x.example/" + text)):
        assert NamedNode(iri).value == mended_iri(iri)


def test_spaces_may_follow_a_row_of_umls(write, load):
    assert len(load(write("MRCONSO.RRF", CLEAN["MRCONSO.RRF"].replace("\n", " \n"))).subjects) == 2


@pytest.mark.parametrize(
    ("clean", "typed"),
    [("name:", "Name :"), ("id: X:1", "ID: X: 1"), ("X:2", "X: 2"), ("[Term]", "[ term ]"), ("[Term]", "")],
)
def test_obo_typed_by_hand(write, load, clean, typed):
    assert (
        load(write("b.obo", OBO.replace(clean, typed)), strict=True).triples
        == load(write("a.obo", OBO)).triples
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obo", OBO.replace('"Bar"', "“Bar”"), "line 6.*straight quotes"),
        ("a.obo", OBO.replace('"Bar"', "Bar"), "line 6.*straight quotes"),
        ("a.obo", OBO.replace("id: X:1\n", ""), "line 3.*has no id"),
        ("a.json", '[{"name": "Pen"}]', "neither JSON-LD nor RDF/XML"),
        ("a.owl", '<?xml version="1.0"?>\n<Ontology xmlns="urn:owl"/>', "Save it as RDF/XML or Turtle"),
        ("a.owl", "Prefix(:=<urn:a>)\nOntology(<urn:a>)", "Save it as RDF/XML or Turtle"),
        ("a.xls", "", "Save it as .xlsx"),
        ("a.csv", "id,name\n9.00000E+17,Pen", "line 2: '9.00000E.17' is a rounded number"),
        ("a.xlsx", book(["id", "name"], [900000000000207008, "Pen"]), "row 2.*a rounded number"),
        ("a.csv", "id,name\n4735,2-Sep", "line 2: '2-Sep' is a date"),
        ("a.xlsx", book(["name"], [datetime.date(2020, 9, 2)]), "row 2.*is a date"),
        ("a.xlsx", book(["name", "alias"], ["Pen", "=LOWER(A2)"]), "B2 has no computed value"),
        ("a.csv", "id,name\nNA,Pen\nNA,Ink", "line 3.*line 2 has the same id"),
        ("a.csv", "Title,Colours\nBy,Us\n\nname,hex\nRed,f00", "line 4: this row may be the header"),
        ("a.csv", '"id,name"\n"1,Pen"', "each in a cell of its own"),
        ("a.csv", "id，name\n1，Pen", "each in a cell of its own"),
        ("a.txt", CLEAN["a.ttl"], "give it the ending of its format"),
        ("a.csv", "id,name\n1,#REF!", "line 2: the name is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_slip_is_explained(write, load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content), strict=True)


@pytest.mark.parametrize(
    "parent", ["42", "42.0", "42,00", "4.2E+01", "４２", "writing  TOOL", "\u200b042", '="042"']
)
def test_a_parent_is_found_however_it_was_rewritten(write, load, parent):
    table = f"id;name;parent\n042;Writing tool\n7;Pen;{parent}"

    assert load(write("a.csv", table)).pairs("broader") == {("7", "042")}


@pytest.mark.parametrize("word", ["NA", "NaN", "NULL", "None", "n/a", "#N/A", "-", "\\N"])
def test_a_word_for_no_value_is_an_empty_cell(write, load, word):
    table = "id,name,synonyms,description,parent,type\n1,Pen,?,?,?,?\n2,Ink,?,?,1,?\n3,Nib,Tip,Steel,?,Part"

    assert (
        load(write("b.csv", table.replace("?", word))).triples
        == load(write("a.csv", table.replace("?", ""))).triples
    )


def test_a_stray_cell_in_a_sheets_far_corner_is_explained(write, load):
    workbook, out = Workbook(), io.BytesIO()
    workbook.active["A1"], workbook.active["XFD1048576"] = "name", "x"
    workbook.save(out)

    with pytest.raises(InputError, match=r"max 100000000.*Delete stray cells"):
        load(write("a.xlsx", out.getvalue()))


@pytest.mark.parametrize("separator", ",;|\t")
def test_an_unknown_heading_before_the_names_is_a_column_of_its_own(write, load, separator):
    table = "country,name\nPeru,Lima".replace(",", separator)

    assert load(write("a.csv", table)).pairs("prefLabel") == {("Lima", "Lima")}


def test_a_cell_may_hold_an_article(write, load):
    text = "a" * 200_000

    assert load(write("a.csv", f"name,description\nPen,{text}")).pairs("definition") == {("Pen", text)}


def test_na_is_also_a_name(write, load):
    countries = load(write("a.csv", "id,name,alias,parent\nNA,Namibia,NA\nW,Windhoek,WDH,NA"))
    rivals = load(write("b.csv", "name,alias\nNamibia,NA\nNorth America,NA\nPeru,"))

    assert countries.pairs("altLabel") == {("NA", "NA"), ("W", "WDH")}
    assert countries.pairs("broader") == {("W", "NA")}
    assert len(rivals.pairs("altLabel")) == 2


@pytest.mark.parametrize("value", ["Biro", ""])
def test_a_computed_formula_is_its_value(write, load, value):
    plain, out = zipfile.ZipFile(io.BytesIO(book(["name", "alias"], ["Pen", "=C2"]))), io.BytesIO()
    computed = f'<c r="B2" t="str"><f>C2</f><v>{value}</v></c>'.encode()
    with zipfile.ZipFile(out, "w") as saved:
        for name in plain.namelist():
            saved.writestr(name, re.sub(rb'<c r="B2".*?</c>', computed, plain.read(name)))

    assert load(write("a.xlsx", out.getvalue())).pairs("altLabel") == ({("Pen", value)} if value else set())


def test_a_rare_na_is_an_abbreviation(write, load):
    rows = ["name,alias", "Noradrenaline,NA", "Neuraminidase,NA", *(f"n{n},a{n}" for n in range(200))]

    assert len(load(write("a.csv", "\n".join(rows))).pairs("altLabel")) == 202


def test_the_header_of_a_second_file_is_no_row(write, load):
    joined = "\ufeffid ,name\n1,Pen\n" + "\ufeffid ,name\n2,Ink\n"

    assert load(write("a.csv", joined)).pairs("prefLabel") == {("1", "Pen"), ("2", "Ink")}


@pytest.mark.parametrize(("count", "meant"), [("2,5", 2.5), ("1\xa0200", 1200), ("1.250.000", 1_250_000)])
def test_a_count_may_be_written_as_anywhere(write, count, meant):
    path = write("names.csv", f"Names;Entity;Frequency\nBiro;urn:pen;{count}")

    assert list(read_name_table(path)) == [("Biro", "urn:pen", meant)]
