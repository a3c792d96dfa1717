import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker import InputError, read_documents

TEXT = "1|t|Gout in mice.\n1|a|Liver and skin cancer.\n"
FILE = (
    TEXT + "1\t0\t4\tGout\tDisease\tD006073\n1\tCID\tD000001\tD006073\n"
    "1\t14\t35\tLiver and skin cancer\tDisease\tD008113|D012878\tLiver cancer|skin cancer\n"
    "\n2|t|Nothing here.\n2|a|\n"
)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (FILE, "a.txt"),
        (FILE.replace("\n", "\r"), "mac.TXT"),
        (FILE.replace("\n", "\t\t\n"), "spreadsheet.txt"),
        ("\ufeff" + FILE.replace("\n", "\r\n"), "a.pubtator.gz"),
    ],
)
def test_rows_become_gold_and_relations_are_passed_over(read, gold, content, name):
    first, second = read(content, name)

    assert (first.document.id, first.document.text) == ("1", "Gout in mice. Liver and skin cancer.")
    assert gold(first) == [
        ("Gout", ("MESH:D006073",)),
        ("Liver and skin cancer", ("MESH:D008113", "MESH:D012878")),
    ]
    assert first.names == (("Liver cancer", "MESH:D008113"), ("skin cancer", "MESH:D012878"))
    assert gold(second) == []


@pytest.mark.parametrize(
    ("cells", "ids"),
    [
        ("Modifier\t 261600+OMIM:312080", ("OMIM:261600", "OMIM:312080")),
        ("Gene\t12,34;56(Tax:9606)", ("NCBIGene:12", "NCBIGene:34", "NCBIGene:56")),
        ("Species\t*9606", ("NCBITaxon:9606",)),
        ("Chemical\t9606", ("chemical:9606",)),
        ("CellLine\tCVCL_0030", ("CVCL:0030",)),
        ("T047,T033\tC0018099", ("UMLS:C0018099",)),
        ("ProteinMutation\tp|SUB|V|600|E", ("p|SUB|V|600|E",)),
        ("Mutation\ttmVar:p|SUB|V|600|E;RS#:113;CorrespondingGene:673", ("dbSNP:rs113",)),
        ("Place\thttp://x.example/Paris,_Texas", ("http://x.example/Paris,_Texas",)),
        ("Product\t17", ("17",)),
        ("Disease\t-1|D006073", ("MESH:D006073",)),
        ("Disease\t-1", ()),
        ("Disease\t", None),
        ("Disease", None),
    ],
)
def test_the_type_says_what_an_id_is(read, gold, cells, ids):
    assert gold(*read(f"{TEXT}1\t0\t4\tGout\t{cells}\n")) == [("Gout", ids)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1\t1\t5\tGout\tDisease\tD1", "'Gout', but the text at 1..5 is 'out '"),
        ("1\t90\t94\tGout\tDisease\tD1", "the text at 90..94"),
        ("2\t0\t4\tGout\tDisease\tD1", "of document 2"),
        ("1\tx\t4\tGout\tDisease\tD1", "not a line of PubTator"),
        ("1 0 4 Gout Disease D1", "not a line of PubTator"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(InputError, match=f"corpus.txt, line 3: .*{message}"):
        read(TEXT + row)


def test_a_txt_is_linked_in_the_format_that_is_named(write):
    assert [document.text for document in read_documents(write(FILE), "text")] == [FILE]

    marked, unmarked = read_documents(write(FILE), "pubtator")
    assert (len(marked.mentions), unmarked.mentions) == (2, None)


cell = st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n"), min_size=1)


@given(cell, cell, cell)
def test_offsets_survive_any_unicode(read, gold, title, before, surface):
    start = len(title) + 1 + len(before)
    row = f"1\t{start}\t{start + len(surface)}\t{surface}\tThing\tX1"

    assert gold(*read(f"1|t|{title}\n1|a|{before}{surface}\n{row}")) == [(surface, ("X1",))]


def test_a_heading_above_the_corpus_is_named(read):
    with pytest.raises(InputError, match="line 1: 'Our corpus' is not a line of PubTator"):
        read("Our corpus\n\n" + FILE)
