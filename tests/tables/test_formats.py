import csv
import gzip
import io
import zipfile
from dataclasses import replace

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from linker import InputError, Link, LinkedTable, read_tables, to_dataframe, to_rows, write_tables
from linker.documents.tables.arguments import as_table, chosen_columns
from linker.documents.tables.model import Cell, Column
from linker.documents.tables.reading import parse_tables

CITIES = ["Ulm", "Paris, Texas", "Waco"]


def parsed(content, form="csv", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return parse_tables(io.BytesIO(data), form, name="t", place=f"t.{form}", **options)


def answered(table, column=0, label="L"):
    """Link every cell of the column but Waco."""
    cells = tuple(
        Cell(row, column, Link(0, len(text), text, None if "Waco" in text else "urn:e", 0.5, label))
        for row in table.body()
        for text in table.rows[row][column : column + 1]
        if text.strip()
    )
    return LinkedTable(table, cells, (Column(column, table.headings()[column], None, 0),), (), "auto")


def written(results, form):
    out = io.BytesIO()
    write_tables(results, form, out)
    return out.getvalue()


def saved(workbook):
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


SAVED = {
    "clean": ('City,People\nUlm,1\n"Paris, Texas",2\nWaco,3\n', 0, 0),
    "semicolons": ("\ufeffCity;Area\r\nUlm;1,5\r\nParis, Texas;2,5\r\nWaco;3,5\r\n", 0, 0),
    "declared": ("sep=;\nCity;People\nUlm;1\nParis, Texas;2\nWaco;3", 1, 0),
    "tabs": ("City\tPeople\nUlm\t1\nParis, Texas\t2\nWaco\t3\n", 0, 0),
    "pipes": ("City | People\nUlm | 1\nParis, Texas | 2\nWaco | 3\n", 0, 0),
    "title": ('Towns, by size\n\nSite,People\nUlm,1\n\n"Paris, Texas",2\n,\nWaco,3\n', 2, 0),
    "padded title": ("Towns;;\n;;\n;Site;Guide\n;Ulm;Al\n;Paris, Texas;Bo\n;Waco;Cy\n", 2, 1),
    "notes": ('Report\nMade by:,Al\nOn:,Monday\n\nCity,People\nUlm,1\n"Paris, Texas",2\nWaco,3\n', 4, 0),
    "line breaks": ('City,"Some\nnotes"\nUlm,"a\n\nb"\n"Paris, Texas",c\nWaco,d\n', 0, 0),
    "ragged": ('City,A,B\nUlm\n"Paris, Texas",1,2,3\nWaco,1\n', 0, 0),
    "one column": ("City\nUlm\nParis, Texas\nWaco\n", 0, 0),
    "one column, titled": ('Our towns\n\nSite\nUlm\n"Paris, Texas"\nWaco\n', 2, 0),
    "no header": ('Ulm,1\n"Paris, Texas",2\nWaco,3\n', None, 0),
    "no header, titled": ('Our towns\nUlm,1\n"Paris, Texas",2\nWaco,3\n', None, 0),
    "blank header": (',\nUlm,a\n"Paris, Texas",b\nWaco,c\n', 0, 0),
    "years": ('Site,2019,2020\nUlm,1,2\n"Paris, Texas",3,4\nWaco,5,6\n', 0, 0),
    "index": (',Site\n0,Ulm\n1,"Paris, Texas"\n2,Waco\n', 0, 1),
    "carriage returns": ('City,People\rUlm,1\r"Paris, Texas",2\rWaco,3\r', 0, 0),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_as_people_save_it_has_the_cells_of_a_clean_one(kind):
    text, header, column = SAVED[kind]
    (table,) = parsed(text)

    assert table.header == header
    assert [cell.link.surface.strip() for cell in answered(table, column)] == CITIES


@pytest.mark.parametrize("form", ["csv", "tsv", "xlsx", "html"])
@pytest.mark.parametrize("kind", [kind for kind, (_, header, _) in SAVED.items() if header is not None])
def test_linking_our_own_output_under_a_header_again_changes_nothing(kind, form):
    text, _, column = SAVED[kind]
    first = answered(parsed(text)[0], column)
    once = written(first, form)
    (table,) = parsed(once, form)
    again = answered(table, column)

    assert [cell.row for cell in again] == [cell.row for cell in first]
    assert "urn:e" not in str(table.rows)
    assert parsed(written(again, form), form)[0].earlier == table.earlier


@pytest.mark.parametrize(
    "names", [["Paris, Texas", "Rome, Italy", "Ulm, Germany"], ["2,4-D", "1,2-diol"] * 2]
)
def test_tsv_without_a_tab_is_one_column(names):
    assert parsed("\n".join(names), "tsv")[0].rows == [[name] for name in names]


@pytest.mark.parametrize("formula", ["=SUM(B1:B9)", "=B1*2", '="Ul"&"m"', "=B1", "=VLOOKUP(B1,C:D,2)"])
def test_a_formula_without_a_value_is_blank_only_if_it_gives_a_number(formula):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["A2"] = "City", formula

    if formula.startswith(("=SUM", "=B1*")):
        assert not any(cell for row in parsed(saved(workbook), "xlsx")[0].rows[1:] for cell in row)
    else:
        with pytest.raises(InputError, match="in A2 has no computed value"):
            parsed(saved(workbook), "xlsx")


def test_whole_names_with_a_separator_are_read_once_the_header_is_named():
    assert parsed('"Curie,Marie"\n"Newton,Isaac"\n"Hugo,Victor"', header=None)[0].rows[0] == ["Curie,Marie"]


def test_csv_keeps_its_bom_separator_quotes_line_ends_title_and_empty_rows():
    (table,) = parsed('\ufeffTowns\r\n\r\n"City";People\r\n"Ulm"; 007\r\n;\r\nWaco')

    assert written(answered(table, label="a;b"), "csv").decode() == (
        '\ufeffTowns\r\n\r\n"City";People;City IRI;City label;City confidence\r\n'
        '"Ulm"; 007;urn:e;"a;b";0.500\r\n;\r\nWaco;;;;'
    )


CELLS = st.text(' ab,;"\n|é=', max_size=5)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=5), st.sampled_from(",;|\t"))
def test_any_cells_come_back_as_they_were(body, separator):
    def cells(text):
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))

    out = io.StringIO()
    out.write(f"sep={separator}\r\n")
    csv.writer(out, delimiter=separator).writerows([["City", "B", "C"], *body])
    back = cells(written(answered(parsed(out.getvalue(), header=1)[0]), "csv").decode())

    assert [row[: len(old)] for row, old in zip(back[2:], body, strict=True)] == body
    assert all(row[3] == "urn:e" for row in back[2:] if row[0].strip())


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=8))
def test_any_label_leaves_a_workbook_readable(label):
    content = written(answered(as_table([["City"], ["Ulm"]]), label=f"<{label}>"), "xlsx")

    assert openpyxl.load_workbook(io.BytesIO(content)).active["C2"].data_type == "s"


@pytest.mark.parametrize("label", ["=1+1", "+x", "-x", "@x", "<b>x</b>"])
def test_what_is_added_stays_text(label):
    result = answered(parsed("City,People\nUlm,-1\n")[0], label=label)
    cell = openpyxl.load_workbook(io.BytesIO(written(result, "xlsx"))).active["D2"]
    page = written(result, "html")

    assert (cell.value, cell.data_type) == (label, "s")
    assert f"Ulm,-1,urn:e,{'' if '<' in label else chr(39)}{label}," in written(result, "csv").decode()
    assert parsed(page, "html")[0].earlier[1][3] == label
    assert b"<b>" not in page + written(answered(parsed(page, "html")[0], label=label), "html")


def test_a_workbook_keeps_all_but_the_added_columns():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet["B1"] = "Towns"
    for row in [[], [None, "City", "People"], [None, "Ulm", 1.5, "=C4*2"], [None, "Waco", 3]]:
        sheet.append(row)
    sheet["B3"].font = sheet["C3"].font = Font(bold=True)
    sheet["C4"].number_format = "0.00%"
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 4, 3, 5))
    sheet.add_chart(chart)
    workbook.create_sheet("Empty")
    workbook.create_sheet("More").append(["Name"])
    content = saved(workbook)
    first, more = parsed(content, "xlsx")

    output = written(answered(first, 1), "xlsx")
    back = openpyxl.load_workbook(io.BytesIO(output)).active
    before, after = zipfile.ZipFile(io.BytesIO(content)), zipfile.ZipFile(io.BytesIO(output))

    assert (first.header, more.sheet) == (2, "More")
    assert [cell.value for cell in back[4]] == [None, "Ulm", 1.5, "=C4*2", "urn:e", "L", 0.5]
    assert (back["C4"].number_format, back["E3"].value, back["E3"].font.b) == ("0.00%", "City IRI", True)
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]
    assert list(pandas.read_excel(io.BytesIO(output), header=2, engine="openpyxl"))[-1] == "City confidence"


def test_a_sheet_keeps_computed_values_and_what_follows_its_rows():
    button = '<extLst><ext uri="b" xmlns:xdr="urn:x"><xdr:row>5</xdr:row></ext></extLst></x:worksheet>'
    xml = (
        '<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><x:sheetData>'
        '<x:row spans="1:3"><x:c t="inlineStr"><x:is><x:t>City</x:t></x:is></x:c></x:row><x:row r="2"/>'
        '<x:row r="3"><x:c t="str" r="A3"><x:f>"U"&amp;"lm"</x:f><x:v>Ulm</x:v></x:c><x:c r="C3" s="0"/>'
        f"</x:row></x:sheetData>{button}"
    )
    part, content = "xl/worksheets/sheet1.xml", io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(openpyxl.Workbook()))) as empty,
        zipfile.ZipFile(content, "w") as new,
    ):
        for name in empty.namelist():
            new.writestr(name, xml if name == part else empty.read(name))

    output = written(answered(parsed(content.getvalue(), "xlsx")[0]), "xlsx")

    assert parsed(output, "xlsx")[0].earlier[2] == ["Ulm", "urn:e", "L", "0.5"]
    assert zipfile.ZipFile(io.BytesIO(output)).read(part).decode().endswith("</x:sheetData>" + button)


PAGE = """<!DOCTYPE html><title>Towns</title><script>var t = "<table><tr><td>x<tr><td>y</table>";</script>
<table><tr><td>Menu<tr><td><table class="data">
<tr><th colspan="9">Our towns
<tr><th>Land<th>Site
<tr><td rowspan="2">A &amp; B<td>Ulm<script>track()</script><sup><a href="#n">[1]</a></sup>
<tr><td><a href="p">Paris</a>,<br>Texas<!-- or France -->
<tr><td colspan="7">Total
</table></table>"""


def test_a_page_is_read_as_a_browser_shows_it():
    (table,) = parsed(PAGE, "html")

    assert table.header == 1
    assert table.rows[2:] == [["A & B", "Ulm"], ["A & B", "Paris, Texas"], ["Total"]]


def test_a_table_after_the_end_of_the_page_is_read_and_written_once():
    (table,) = parsed("<html><body>Menu</body></html><table><tr><th>City<tr><td>Ulm</table>", "html")

    assert table.rows == [["City"], ["Ulm"]]
    assert written(answered(table), "html").count(b"<td>Ulm</td><td>urn:e</td>") == 1


def test_a_page_is_written_back_around_its_spans():
    page = written(answered(parsed(PAGE, "html")[0], label="Köln"), "html")

    assert [row[2:4] for row in parsed(page, "html")[0].earlier[2:]] == [["urn:e", "Köln"]] * 3
    assert all(kept in page for kept in (b"<!DOCTYPE html>", b'<a href="p">', b"track()", b"Menu"))


def test_a_compressed_file_is_named_by_its_stem(tmp_path):
    (tmp_path / "my.towns.TSV.gz").write_bytes(gzip.compress(b'City\tSize\n"Big" Ulm\t5"\n'))

    (table,) = read_tables(tmp_path / "my.towns.TSV.gz")

    assert (table.name, table.rows[1]) == ("my.towns", ['"Big" Ulm', '5"'])


def far_cell():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    return saved(workbook)


@pytest.mark.parametrize(
    ("content", "form", "message"),
    [
        ("City\nKöln".encode("cp1252"), "csv", "line 2: .* not valid UTF-8"),
        ("City\nUlm".encode("utf-16"), "csv", "line 1: .* not valid UTF-8"),
        ("City\nUlm".encode("utf-16-le"), "csv", "not UTF-8"),
        ("City;People\nUlm;1\nWaco;2\n", "tsv", "name a CSV file .csv"),
        ("%PDF-1.4\n1 0 obj", "csv", "a PDF file. Save it"),
        (saved(openpyxl.Workbook()), "csv", "name it .xlsx"),
        ("<table><tr><th>a<tr><td>" * 33, "html", "nested more than 32"),
        (PAGE, "csv", "an HTML page"),
        ('"City,People"\n"Ulm,1"\n"Waco,2"\n', "csv", "each row is one cell.*Split the cells at ','"),
        ("城市，人口\nUlm，1\nWaco，2\n", "csv", "each row is one cell"),
        ('City,A\n"Ulm,1\nWaco,2', "csv", "line 2: .*Check its quotes"),
        ("\n,,\n", "csv", "no table"),
        ("", "html", "no table"),
        ("City\nUlm", "xlsx", "cannot be read"),
        (far_cell(), "xlsx", "over 20,000,000 cells"),
        ("sep=,\n" + "," * 10_000 + "\n" * 3000, "csv", "over 20,000,000 cells"),
        ("<table><tr>" + "<td colspan=1000>x" * 99 + "<tr>" * 300, "html", "over 20,000,000 cells"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_is_named(content, form, message):
    with pytest.raises(InputError, match=f"t.{form}.*{message}"):
        parsed(content, form)


def test_a_workbook_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr("linker.documents.tables.limits.MAX_UNPACKED_BYTES", 10_000)

    with pytest.raises(InputError, match="unpacked"):
        parsed(saved(openpyxl.Workbook()), "xlsx")


def test_rows_dicts_and_frames_are_the_same_table():
    rows = [["City", 7], ["Ulm", 1.0], [None, float("nan")]]
    frame = pandas.DataFrame({"City": ["Ulm", None], 7: pandas.array([1, None], dtype="Int64")})

    assert as_table(rows) == as_table(frame) == as_table([{"City": "Ulm", 7: 1}, {}])
    assert as_table(rows).rows == [["City", "7"], ["Ulm", "1"], ["", ""]]


@pytest.mark.parametrize("wrong", [7, [], ["Ulm", "Waco"], {"City": ["Ulm"]}])
def test_what_is_no_table_is_refused(wrong):
    with pytest.raises(InputError, match="is not a table"):
        as_table(wrong)


def test_a_dataframe_comes_back_with_its_index_and_types():
    frame = pandas.DataFrame({"City": ["Ulm", "Waco"], "People": [1, 2]}, index=["x", "x"])

    back = to_dataframe(answered(as_table(frame)))

    assert back.iloc[:, :2].equals(frame)
    assert back.iloc[0, 2:].tolist() == ["urn:e", "L", 0.5]
    assert back.iloc[1, 2:].isna().all()
    assert to_dataframe(answered(as_table(back))).equals(back)


def test_a_column_of_the_user_is_not_taken_for_ours():
    rows = to_rows(answered(as_table([["City", "City label"], ["Ulm", "mine"]])))

    assert (rows[0][3], rows[1][1]) == ("City column 0 label", "mine")


def column_numbers(table, columns):
    return chosen_columns([table], columns)[0][1]


def test_columns_are_numbers_or_headings():
    table = as_table([["City", "Size, km", "2020", "A", "a"]])

    assert (
        column_numbers(table, [" CITY", "size, km", "2020"]) == column_numbers(table, "city,1,2") == [0, 1, 2]
    )
    for wrong, message in [
        ("Town", "no column 'Town'.*'City'"),
        (5, "0 to 4"),
        (-1, "0 to 4"),
        ("a", "3, 4"),
    ]:
        with pytest.raises(InputError, match=message):
            column_numbers(table, wrong)
    with pytest.raises(InputError, match="no header was found"):
        column_numbers(replace(table, header=None), "City")


def test_real_web_tables_have_every_gold_cell_in_their_body(shared_data):
    folder = shared_data / "tables-t2d/dev"
    tables, records = {}, {}
    for path in folder.glob("tables/*.csv"):
        (tables[path.stem],) = read_tables(path)
        records[path.stem] = list(csv.reader(io.StringIO(path.read_bytes().decode(), newline="")))
    wrong = set()
    for gold in csv.DictReader((folder / "gold.csv").read_text().splitlines()):
        name, row, column = gold["table"], int(gold["row"]), int(gold["column"])
        table = tables[name]
        if row not in table.body() or table.rows[row][column].strip() != records[name][row][column].strip():
            wrong.add(name)

    assert (len(tables), wrong) == (105, set())
