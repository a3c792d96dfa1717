from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker import InputError


def test_tags_in_plain_text_are_gold_and_a_blank_line_ends_a_document(read, gold):
    first, second = read(
        '<e id="wiki:Paris,_Texas">Paris</e> if 1 < 2 & R&amp;D\r\n'
        "in <e id='a:1|a:2'>the <e id=\"b\">old</e> mill</e>"
        '\n\n<e id="wiki:A:_B:_C:_D">Saga</e> <e id="NIL">Voss</e>\n'
    )

    assert first.document.text == "Paris if 1 < 2 & R&D\r\nin the old mill"
    assert gold(first) == [
        ("Paris", ("wiki:Paris,_Texas",)),
        ("the old mill", ("a:1", "a:2")),
        ("old", ("b",)),
    ]
    assert gold(second) == [("Saga", ("wiki:A:_B:_C:_D",)), ("Voss", ())]


def test_a_file_without_blank_lines_is_still_read_in_parts(read):
    records = read(f'<e id="a">Ash</e>{" grows" * 1000}\n' * 6)

    assert [len(record.document.mentions) for record in records] == [2, 2, 2]


def test_iexml_gives_ids_to_tokens_and_a_group_alone_is_no_annotation(read, gold):
    citation = """<MedlineCitation><PMID>5</PMID><Article><Journal><Title>Gut</Title></Journal>
    <ArticleTitle><document><s><e id="UMLS:C0000001:T047:diso:1,2|Uniprot:P00001:T028:prge:1|::T047:diso:2"
      ><w id="1">insulin</w> <w id="2">shock</w></e> in <e id=":::spe">rats</e>.</s></document></ArticleTitle>
    <Abstract><AbstractText><s>Few.</s><s><e
      id="species:10090::spe|GO:GO:0000001:T026:x">Mice</e></s></AbstractText>
    </Abstract></Article></MedlineCitation>"""

    first, second = read(f"<MedlineCitationSet>{citation * 2}</MedlineCitationSet>", "a.xml")

    assert first == second
    assert (first.document.id, first.document.text) == ("5", "insulin shock in rats.\nFew. Mice")
    assert gold(first) == [
        ("insulin", ("Uniprot:P00001",)),
        ("insulin shock", ("UMLS:C0000001",)),
        ("shock", None),
        ("rats", None),
        ("Mice", ("NCBITaxon:10090", "GO:0000001")),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('<e id="b">Elm', "<e> is not closed"),
        ("Elm</e>", "</e> closes no <e>"),
        ("<e id=b>Elm</e>", "an <e> tag is malformed"),
        ('<e id="a:b:T047:9"><w id="1">Elm</w></e>', "names the token 9"),
    ],
)
def test_a_bad_tag_is_placed(read, line, message):
    with pytest.raises(InputError, match=f"corpus.txt, line 2: .*{message}"):
        read(f'<e id="a">Ash</e>\n{line}\nOak\n')


words = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]))


@given(words, words.filter(str.strip), st.sampled_from([("{}", "a.txt"), ("<doc>{}</doc>", "a.xml")]))
def test_offsets_survive_any_unicode(read, gold, before, surface, file):
    (record,) = read(file[0].format(f'So {escape(before)}<e id="x">{escape(surface)}</e>'), file[1])

    assert (record.document.text, gold(record)) == (f"So {before}{surface}", [(surface, ("x",))])


def test_a_classic_macs_blank_line_ends_a_document(read, gold):
    records = read('<e ID="urn:a">Paris</e>\r\r<e id="urn:b">Lyon</e>\r')

    assert list(map(gold, records)) == [[("Paris", ("urn:a",))], [("Lyon", ("urn:b",))]]


def test_a_tag_in_capitals_is_not_taken_for_text(read):
    with pytest.raises(InputError, match="line 1: an <e> tag is malformed"):
        read('<E id="urn:a">Paris</E>')
