import pytest

from linker import InputError, Mention, write_documents

ID = "http://shop.example/id/"
KB = """
:d rdfs:label "diabetes" ; skos:exactMatch :twin .
:big rdfs:label "Ash" ; ex:population 900 . :small rdfs:label "Ash" .
"""


def entity(linker, name):
    return linker.link(name, [(0, len(name))], method="prior")[0].entity


@pytest.mark.parametrize(
    "table",
    [
        f"name\tentity\nsugar sickness\t{ID}d\n",
        f'name\tentity\n"sugar" sickness\t{ID}d\n',
        f"\ufeffEntity;Name;Count\r\n{ID}d;sugar sickness;\r\n;;\r\n",
        f'Our names\n\n"name","entity","count"\n"sugar sickness", <{ID}d>, 3',
        f"name,entity,count\nsugar sickness,{ID}d,0.125\n",
        f"name,entity\nsugar sickness,{ID}twin\n",
    ],
)
def test_a_table_of_names_is_read_as_people_save_it(build, tmp_path, table):
    (tmp_path / "names.csv").write_text(table, encoding="utf-8", newline="")

    assert entity(build(KB, names=tmp_path / "names.csv"), "sugar sickness") == ID + "d"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"sugar,{ID}d", "needs a header row"),
        (f"name,entity,count\nsugar,{ID}d,many", "line 2: the count 'many'"),
        (f"name,entity,count\nsugar,{ID}d,1.200", "line 2: the count '1.200' is ambiguous. Write 1200"),
        (f"name;entity;count\nsugar;{ID}d;1,200", "line 2: the count '1,200' is ambiguous. Write 1200"),
        ("name,entity\n\nsugar,", "line 3: the entity is empty"),
        (f"name,entity\nsugar, sweet,{ID}d", "line 2: there are more cells"),
        ("name,entity\nsugar,MESH:D1", "No IRI of the table of names.*MESH:D1"),
    ],
)
def test_a_bad_table_of_names_is_explained(build, tmp_path, table, message):
    (tmp_path / "names.csv").write_text(table)

    with pytest.raises(InputError, match=message):
        build(KB, names=tmp_path / "names.csv")


def test_annotations_outweigh_popularity(build, corpus):
    assert entity(build(KB), "Ash") == ID + "big"

    linker = build(KB, corpus=corpus([("Ash and Elm", {"Ash": "small", "Elm": "elm"})]))

    assert entity(linker, "Ash") == ID + "small"
    assert (linker.summary.unknown_iris, linker.summary.unknown_examples) == (1, [ID + "elm"])


def test_a_corpus_may_be_nif(build, tmp_path):
    linked = build(KB).link("Sugar", [Mention(0, 5, candidates=(ID + "d",))], method="prior")
    with (tmp_path / "corpus.ttl").open("wb") as out:
        write_documents([linked], "nif", out)

    assert entity(build(KB, corpus=tmp_path / "corpus.ttl"), "sugar") == ID + "d"


def test_a_corpus_without_annotations_is_refused(build, corpus):
    with pytest.raises(InputError, match="no mention in this corpus is annotated"):
        build(KB, corpus=corpus([("Ash", {})]))
