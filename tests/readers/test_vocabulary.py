import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from linker import InputError
from linker.building.names import read_name_table

CLEAN = 'id,name,synonyms,description,parent\n1,Tool,,,\n42,"Pen, quill",Plume|Feather,For ink,1\n'


def workbook(merged=None, **sheets):
    book, out = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merged:
            sheet.merge_cells(merged)
    book.save(out)
    return out.getvalue()


def test_a_table_becomes_skos(write, load):
    loaded = load(write("my tools.csv", CLEAN))

    assert loaded.subjects == {"urn:doser:id:my%20tools:1", "urn:doser:id:my%20tools:42"}
    assert {triple[1:] for triple in loaded.triples if triple[0] == "42"} == {
        ("type", "Concept"),
        ("notation", "42"),
        ("prefLabel", "Pen, quill"),
        ("altLabel", "Plume"),
        ("altLabel", "Feather"),
        ("definition", "For ink"),
        ("broader", "1"),
    }


SAVED = {
    "excel.csv": "\ufeffsep=;\r\nID;Label;Alias;Definition;Broader\r\n;;;;\r\n1;Tool\r\n"
    '42;Pen, quill;"Plume; Feather";For ink;tool\r\n',
    "titled.tsv": "Terms\n\nCode\tPreferred label\tSynonym 1\tSynonym 2\tScope note\tParent ID\tOwner\n"
    "42\t Pen, quill \tPlume\tFeather\tFor ink\t1\tAda\n1\tTool\n",
    "broken cell.txt": "id\tterm\tSynonym(s)\tdescription\tparent\n1\tTool\n"
    '42\t"Pen, quill"\t"Plume\nFeather"\tFor ink\t1',
    "long.csv": "id|skos:prefLabel|altLabel|definition|parent\n1|Tool\n42|Pen, quill|Plume|For ink\n"
    "42||Feather||1",
    "subject.csv": "# ToolName,ToolID,Synonyms,Synonyms,Definition,ParentIDs\nTool,1\n"
    '"Pen, quill",42,Plume,Feather,For ink,1',
    "book.xlsx": workbook(
        Notes=[["Made by us"]],
        Top=[["ID", "Name"], [1, "Tool"]],
        Pens=[
            ["Our pens"],
            [],
            [None, "ID", "Name", "Synonyms", "Description", "Parent"],
            [None, 42.0, "Pen, quill", "Plume\nFeather", "For ink", 1.0],
        ],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_reads_as_a_clean_one(write, load, name):
    assert load(write(name, SAVED[name])).triples == load(write("clean.csv", CLEAN)).triples


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text("aé,;|\"\\' ", min_size=1).map(lambda text: " ".join(text.split()) or "a"), min_size=1),
    st.sampled_from(",;|\t"),
)
def test_any_name_survives_any_separator(write, load, names, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "name"), *enumerate(names)])

    assert load(write("a.csv", out.getvalue())).pairs("prefLabel") == {
        (str(n), v) for n, v in enumerate(names)
    }


def test_ids_may_be_iris_curies_or_absent(write, load):
    table = "id,name\n<http://x.example/a>,A\nGO:0005634,B\nown:1/2,C\n,D e\n"

    assert load(write("t.csv", table)).subjects == {
        "http://x.example/a",
        "http://purl.obolibrary.org/obo/GO_0005634",
        "urn:doser:id:t:own%3A1%2F2",
        "urn:doser:id:t:D%20e",
    }


def test_commas_split_only_known_parents(write, load):
    table = (
        'name;synonyms;parents;type\nInk\nPen\nPen, red;"t(9;22); 1,2-diol";Ink, Pen;Thing\n'
        "Nib;Nib, steel;Pen, red|Metal, soft"
    )

    loaded = load(write("t.csv", table))

    assert {name for _, name in loaded.pairs("altLabel")} == {"t(9;22)", "1,2-diol", "Nib, steel"}
    assert {name for _, name in loaded.pairs("broader")} == {"Ink", "Pen", "Pen%2C%20red", "Metal%2C%20soft"}
    assert ("Pen%2C%20red", "Thing") in loaded.pairs("type")


def test_a_merged_cell_holds_for_each_of_its_rows(write, load):
    book = workbook("B2:B3", A=[["name", "parent"], ["Pen", "Tool"], ["Nib"], ["Tool"]])

    assert load(write("t.xlsx", book)).pairs("broader") == {("Pen", "Tool"), ("Nib", "Tool")}


@pytest.mark.parametrize("table", ["Terms\nname,colour\nTerm 1,red", "id,name,extra\nID1,Term 1,Class 1"])
def test_neither_a_title_nor_a_row_is_taken_for_the_header(write, load, table):
    assert [name for _, name in load(write("t.csv", table)).pairs("prefLabel")] == ["Term 1"]


def test_a_heading_may_give_a_language(write, load):
    loaded = load(write("t.csv", "id,name_en,label@de,Synonyms (fr)\n1,Pen,Feder,Plume"))

    assert loaded.pairs("prefLabel") | loaded.pairs("altLabel") == {
        ("1", n) for n in ("Pen@en", "Feder@de", "Plume@fr")
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "1,Pen\n2,Ink", "no header row with a column of names"),
        ("t.csv", "id,name\n1,Pen, quill", "line 2: there are more cells"),
        ("t.csv", 'id,name\n1,"Pen\n2,Ink', "line 2: this is not a valid table"),
        ("t.csv", "id,name\n\n1,", "line 3: the name is empty"),
        ("t.csv", "id,ID,name\n1,2,Pen", "line 1: there are two columns of ids"),
        ("t.csv", "id,name,parent\n1,Pen\n2,Pen\n3,Nib,Pen", "line 4: several rows are named 'Pen'"),
        ("t.csv", "name,description\nPen,For ink\nPen,For sheep", "line 3: .*line 2 has the same name"),
        ("t.csv", 'name,synonyms\nPen,"Biro, Quill"\nInk,"Dye, Tint"', "line 2: 'Biro, Quill' may be one"),
        ("t.csv", "name\nCafé".encode("cp1252"), "not UTF-8"),
        ("t.xlsx", "name\nPen", "workbook cannot be read"),
        (
            "t.xlsx",
            workbook(A=[["id", "name"], [1, "Pen"]], B=[["id", "name"], [1, "Ink"]]),
            "sheet B, row 2: .*sheet A, row 2 has the same id",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unclear_table_is_explained(write, load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content))


def test_a_table_of_names_may_be_a_workbook(write):
    path = write("names.xlsx", workbook(A=[["Name", "Entity", "Count"], ["Biro", "urn:pen", 1200]]))

    assert list(read_name_table(path)) == [("Biro", "urn:pen", 1200)]
