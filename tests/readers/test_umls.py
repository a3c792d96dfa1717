import gzip

import pytest

from kb_store.sources import Filters, source_files
from linker import InputError


def atom(cui, text, status="P|L1|PF|S1|Y", language="ENG", source="DEMO", suppress="N"):
    return f"{cui}|{language}|{status}|A1||||{source}|PT|D1|{text}|0|{suppress}||\n"


def relation(first, kind, second, detail="", source="DEMO", suppress="N"):
    return f"{first}|A1|CUI|{kind}|{second}|A2|CUI|{detail}|R1||{source}|{source}|||{suppress}||\n"


NAMES = "".join(
    [
        atom("C9000001", 'The "quills"', "S|L2|PF|S2|Y", source="Other"),
        atom("C9000001", "Quill fever", "P|L1|PF|S1|N"),
        atom("C9000001", "Quill fever"),
        atom("C9000001", "Federfieber", language="GER", source="MSHGER"),
        atom("C9000001", "Old fever", suppress="O"),
        atom("C9000002", "Inkpox, NOS", "S|L2|PF|S2|Y"),
        atom("C9000003", "Gone", suppress="E"),
        "C9000004|ENG|S|L1|PF|S1|N|A1||||DEMO|PT|D1|Blot\n",
        atom("C9000002", "Inkpox", "P|L1|VC|S1|N"),
    ]
)


def test_each_concept_has_one_name_a_language(write, load):
    loaded = load(write("MRCONSO.RRF", NAMES), strict=True)

    assert loaded.pairs("prefLabel") == {
        ("C9000001", "Quill fever@en"),
        ("C9000001", "Federfieber@de"),
        ("C9000002", "Inkpox@en"),
        ("C9000004", "Blot@en"),
    }
    assert loaded.pairs("altLabel") == {("C9000001", 'The "quills"@en'), ("C9000002", "Inkpox, NOS@en")}
    assert loaded.subjects == {
        f"https://uts.nlm.nih.gov/uts/umls/concept/{cui}" for _, cui in loaded.pairs("cui")
    }


def test_a_release_gives_definitions_types_relations_and_successors(write, load):
    relations = [
        relation("C1", "CHD", "C2", "isa"),
        relation("C3", "PAR", "C1"),
        relation("C1", "RO", "C4", "may_treat"),
        relation("C1", "RB", "C5"),
        relation("C1", "RO", "C1"),
        relation("C2", "SIB", "C3"),
        relation("C1", "PAR", "C6", suppress="O"),
    ]
    write("2026AA/META/MRREL.RRF.gz", gzip.compress("".join(relations).encode()))
    write("2026AA/META/mrdef.rrf", "C1|A|T||DEMO|A fever.|N||\nC1|A|T||MSHSPA|Fiebre.|N||\nC1|A|T||X|No.|O||")
    write("2026AA/META/MRSTY.RRF", "C1|T047|B2.2.1|Disease|AT1||\nC2|T051|B|Event|AT2||\n")
    write("2026AA/META/MRCUI.RRF", "C7|2020AA|SY|||C1|Y|\nC8|2020AA|RO|||C1|Y|\nC9|2020AA|DEL|||||\n")
    write("2026AA/META/MRSAT.RRF", "anything")
    write("2026AA/LEX/XML/LEXICON.xml", "<lexRecords/>")

    assert load(write("2026AA/release.txt", "2026AA").parent, strict=True).triples == {
        ("C2", "broader", "C1"),
        ("C3", "broader", "C1"),
        ("C4", "may_treat", "C1"),
        ("C5", "RB", "C1"),
        ("C1", "definition", "A fever.@en"),
        ("C1", "definition", "Fiebre.@es"),
        ("C1", "hasSTY", "T047"),
        ("C2", "hasSTY", "T051"),
        ("T047", "type", "Class"),
        ("T051", "type", "Class"),
        ("T047", "label", "Disease@en"),
        ("T051", "label", "Event@en"),
        ("T047", "subClassOf", "T051"),
        ("C7", "isReplacedBy", "C1"),
    }


def test_parts_that_were_cut_inside_a_row_are_one_source(write, load):
    first = write("META/MRCONSO.RRF.aa.gz", gzip.compress(NAMES[:100].encode()))
    second = write("META/MRCONSO.RRF.ab.gz", gzip.compress(NAMES[100:].encode()))

    assert source_files(first.parent) == source_files(second) == [first]
    assert load(first, strict=True).triples == load(write("MRCONSO.RRF", NAMES)).triples
    first.unlink()
    with pytest.raises(InputError, match=r"MRCONSO\.RRF\.aa is missing"):
        load(second.parent)


@pytest.mark.parametrize(
    ("filters", "name", "edges"),
    [
        (Filters(languages=("de",)), "Federfieber@de", 2),
        (Filters(vocabularies=("oTHER",)), 'The "quills"@en', 1),
    ],
)
def test_filters_choose_the_rows(write, load, filters, name, edges):
    write("MRREL.RRF", relation("C1", "PAR", "C2") + relation("C1", "PAR", "C3", source="OTHER"))

    loaded = load(write("MRCONSO.RRF", NAMES).parent, filters=filters)

    assert loaded.pairs("prefLabel") | loaded.pairs("altLabel") == {("C9000001", name)}
    assert len(loaded.pairs("broader")) == edges


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        (Filters(vocabularies=("demo", "mesh")), "vocabulary MESH.*DEMO, OTHER, MSHGER"),
        (Filters(languages=("fr",)), "language fr.*en, de"),
    ],
)
def test_a_filter_that_matches_nothing_lists_what_there_is(write, load, filters, message):
    with pytest.raises(InputError, match=message):
        load(write("MRCONSO.RRF", NAMES), filters=filters)


def test_bad_rows_are_skipped(write, load):
    bad = b"C1|ENG|P\n" + atom("C2", "caf\xe9").encode("latin-1") + atom("C3", "a|b|c|d").encode()
    path = write("MRCONSO.RRF", bad + NAMES.encode())

    loaded = load(path)

    assert len(loaded.subjects) == 3
    assert loaded.bad_places == [f"MRCONSO.RRF, line {number}" for number in (1, 2, 3)]
    with pytest.raises(InputError, match=r"line 1: .*lacks one of CUI, LAT and STR"):
        load(path, strict=True)
