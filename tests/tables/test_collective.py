import random

import pandas
import pytest

from linker import Linker, read_tables, to_dataframe, to_rows
from linker.documents.tables.model import Table
from linker.methods.tables import findings, linking
from linker.methods.tables.values import looks_like_a_name

ID, SCHEMA = "http://shop.example/id/", "http://shop.example/schema/"
KB = """
ex:Town rdfs:subClassOf ex:Place . ex:Land rdfs:subClassOf ex:Place . ex:Lake rdfs:subClassOf ex:Place .
:ardia a ex:Land ; rdfs:label "Ardia" . :brevia a ex:Land ; rdfs:label "Brevia" .
:upperArdia a ex:Land ; rdfs:label "Upper Ardia" . :corvia a ex:Land ; rdfs:label "Republic of Corvia" .
:quillA a ex:Town ; rdfs:label "Quillton" ; ex:in :ardia .
:quillB a ex:Town ; rdfs:label "Quillton" ; ex:in :brevia .
:reed a ex:Town ; rdfs:label "Reedham" ; ex:in :ardia .
:ink a ex:Town ; rdfs:label "Mount Inkwell" ; ex:in :brevia .
:vellumTown a ex:Town ; rdfs:label "Vellum" ; ex:in :corvia .
:vellumLake a ex:Lake ; rdfs:label "Lake Vellum" .
:vellumBand a ex:Band ; rdfs:label "Vellum" ; ex:population 900000 . :nibs a ex:Band ; rdfs:label "The Nibs" .
:blots a ex:Band ; rdfs:label "Blotters" .
:cellist a ex:Person ; rdfs:label "Orrin Vale" ; rdfs:comment "A cellist in an orchestra." .
:keeper a ex:Person ; rdfs:label "Orrin Vale" ; rdfs:comment "A goalkeeper in football." .
"""
TOWNS = [
    ["No.", "Name", "Where", "Founded", "Remark"],
    ["1", "Quillton", "Ardia", "3 May 1801", "see the guide"],
    ["2", "Quillton", "Brevia", "1 June 1850", "see the guide"],
    ["3", "Reedham *", "Ardia", "9 May 1700", "see the guide"],
    ["4", "Mt Inkwell", "Brevia", "", "see the guide"],
    ["5", "Vellum", "Corvia, Republic of", "2 March 1901", "see the guide"],
    ["6", "Nowhere Else", "Upper Ardia", "2 March 1902", "see the guide"],
]


@pytest.fixture(scope="module")
def lands(tmp_path_factory, prefixes):
    folder = tmp_path_factory.mktemp("lands")
    (folder / "kb.ttl").write_text(prefixes + KB)
    return Linker.build(folder / "linker", folder / "kb.ttl")


def entities(result, column):
    return [
        cell.link.entity and cell.link.entity.removeprefix(ID) for cell in result if cell.column == column
    ]


def test_columns_are_found_and_linked_together(lands):
    result = lands.link_table(Table(TOWNS))

    assert [(column.number, column.type) for column in result.columns] == [
        (1, SCHEMA + "Town"),
        (2, SCHEMA + "Land"),
    ]
    assert entities(result, 1) == ["quillA", "quillB", "reed", "ink", "vellumTown", None]
    assert entities(result, 2) == ["ardia", "brevia", "ardia", "brevia", "corvia", "upperArdia"]
    assert [(r.subject, r.object, r.predicate, r.share) for r in result.relations] == [
        (1, 2, SCHEMA + "in", 1)
    ]


def test_a_column_that_is_not_asked_for_is_still_context(lands):
    result = lands.link_table(Table(TOWNS), 1)

    assert (entities(result, 1)[:2], entities(result, 2), result.relations) == (["quillA", "quillB"], [], ())


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["Name", "Reedham", "Mount Inkwell", "Vellum"], "vellumTown"),
        (["Name", "Nibs, The", "Blotters", "Vellum"], "vellumBand"),
        (["Town", "Vellum"], "vellumTown"),
    ],
)
def test_the_other_cells_and_the_heading_tell_the_type(lands, column, expected):
    assert entities(lands.link_table(Table([[cell] for cell in column])), 0)[-1] == expected


def test_a_rows_words_meet_the_descriptions(lands):
    rows = [["Who", "Job"], ["Orrin Vale", "goalkeeper"], ["Orrin Vale", "cellist"]]

    assert entities(lands.link_table(Table(rows)), 0) == ["keeper", "cellist"]


def test_a_mixed_column_has_the_common_superclass(lands):
    rows = [["Place"], ["Reedham"], ["Brevia"], ["Lake Vellum"], ["Upper Ardia"]]

    assert lands.link_table(Table(rows), min_confidence=0).columns[0].type == SCHEMA + "Place"


@pytest.mark.parametrize("method", ["prior", "doser-w2v"])
def test_the_other_methods_link_a_row_as_a_text(lands, method):
    result = lands.link_table(Table(TOWNS), [1, 2], method=method)

    cell = next(cell for cell in result if (cell.row, cell.column) == (3, 2))
    assert (cell.link.entity, cell.link.start, cell.link.end) == (ID + "ardia", 0, 5)


def test_blocks_keep_each_link_in_its_row(lands, monkeypatch):
    monkeypatch.setattr(linking, "_BLOCK_ROWS", 16)
    picks = random.Random(1).choices([1, 2, 3, 4, None], k=100)

    result = lands.link_table(Table([TOWNS[0], *(TOWNS[pick] if pick else [] for pick in picks)]))

    expected = [
        (row, ["quillA", "quillB", "reed", "ink"][pick - 1]) for row, pick in enumerate(picks, 1) if pick
    ]
    assert [(cell.row, cell.link.entity.removeprefix(ID)) for cell in result if cell.column == 1] == expected


@pytest.mark.parametrize(
    "rows", [[], [["Name"]], [["n"], ["1"], ["2"]], [["Name"], ["?!"], ["—"]], [["a"], [" "]]]
)
def test_a_table_without_names_has_no_links(lands, rows):
    assert [cell for cell in lands.link_table(Table(rows)) if cell.link.entity] == []
    assert [cell for cell in lands.link_table(Table([*rows, ["?"]]), 0) if cell.link.entity] == []


def test_what_looks_like_a_name():
    names = ["Ulm", "UK", "BRCA1", "p53", "IL-6", "3M", "東京", "Apollo 11", "May Day"]
    others = ["12", "1,200.5", "45 %", "12 km", "2020-01-03", "3 May 1801", "x", "N/A", "https://a.example/b"]

    assert [text for text in names + others if looks_like_a_name(text)] == names


def test_a_region_after_a_comma_or_in_brackets_is_context(lands):
    rows = [["Name"], ["Quillton, Brevia"], ["Quillton (Ardia)"], ["Reedham, Ardia"]]

    assert entities(lands.link_table(rows), 0) == ["quillB", "quillA", "reed"]


def test_no_context_links_a_name_with_another_word_in_it(lands):
    rows = [
        ["Town", "Land"],
        ["Reedham", "Ardia"],
        ["Mount Blotwick", "Brevia"],
        ["V?llum", "Corvia, Republic of"],
    ]

    assert entities(lands.link_table(rows), 0) == ["reed", None, "vellumTown"]


def test_a_column_filled_in_every_other_row_is_found(lands, monkeypatch):
    monkeypatch.setattr(linking, "_BLOCK_ROWS", 16)

    result = lands.link_table([["No.", "Town"], *([n, "Reedham" * (n % 2)] for n in range(30))])

    assert entities(result, 1) == ["reed"] * 15


def test_a_named_index_is_a_column(lands):
    frame = pandas.DataFrame({"Town": ["Reedham", "Mount Inkwell"], "Size": [1, 2]}).set_index("Town")

    assert list(to_dataframe(lands.link_table(frame))["Town IRI"]) == [ID + "reed", ID + "ink"]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Reedham,mailto:a@b.example,Ann,1\nVellum,mailto:c@d.example,Bo,0\n", None),
        ("Town,2019,2020\nReedham,2001,1990\nVellum,1950,2010\n", 0),
    ],
)
def test_the_users_own_columns_stay_whatever_they_look_like(lands, tmp_path, text, header):
    (tmp_path / "towns.csv").write_text(text)
    (table,) = read_tables(tmp_path / "towns.csv", header=header if header is None else "auto")

    rows = to_rows(lands.link_table(table, 0))

    assert table.header == header
    assert [",".join(row[:-3]) for row in rows] == text.splitlines()


def test_a_row_that_contradicts_the_relation_of_the_others_is_nil(build):
    towns = [
        f"{start}{end}"
        for start in ("Quill", "Reed", "Vel", "Nib")
        for end in ("ton", "ham", "wick", "by", "ford", "stead", "thorpe")
    ]
    lands = ("Ardia", "Brevia")
    linker = build(
        "".join(f':{land} a ex:Land ; rdfs:label "{land}" . ' for land in (*lands, "Corvia"))
        + "".join(
            f':{t} a ex:Town ; rdfs:label "{t}" ; ex:in :{lands[n % 2]} . ' for n, t in enumerate(towns)
        )
    )
    agreeing = [[town, lands[n % 2]] for n, town in enumerate(towns)]
    moved = [*agreeing[:-1], [towns[-1], "Corvia"]]
    unrelated = [[town, "Corvia"] for town in towns]

    assert entities(linker.link_table([["Name", "Land"], *moved]), 0) == [*towns[:-1], None]
    assert entities(linker.link_table([["Name", "Land"], *moved]), 1)[-1] == "Corvia"
    assert entities(linker.link_table([["Name", "Exports to"], *unrelated]), 0) == towns


def test_namesakes_that_nothing_tells_apart_are_nil(lands):
    result = lands.link_table([["Town"], ["Reedham"], ["Mount Inkwell"], ["Vellum"], ["Quillton"]])

    assert entities(result, 0) == ["reed", "ink", "vellumTown", None]
    assert 0.4 < result.cells[-1].link.confidence <= 0.5


def test_a_very_wide_table_relates_each_column_to_the_first_and_to_its_neighbours(lands, monkeypatch):
    monkeypatch.setattr(findings, "_FURTHEST_PARTNER", 1)
    rows = [[town, town, land, land] for town, land in (("Reedham", "Ardia"), ("Mount Inkwell", "Brevia"))]

    result = lands.link_table([list("abcd"), *rows])

    assert [(r.subject, r.object) for r in result.relations] == [(0, 2), (0, 3), (1, 2)]
