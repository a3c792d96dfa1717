import pytest

from linker import InputError

YAGO = "http://yago-knowledge.org/resource/"
HEADER = f"""@base <{YAGO}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
FORMS = {
    "facts.ttl": lambda facts: HEADER + "".join(f"#@ <id_1>\n{fact} .\n" for fact in facts),
    "five.tsv": lambda facts: "".join(f"<id_1>\t{fact}\t\n" for fact in facts),
    "valued.tsv": lambda facts: "".join(f"\t{fact}\t1.9E3\r\n" for fact in facts),
    "four.tsv": lambda facts: "".join(f"\t{fact}\n" for fact in facts),
    "three.txt": lambda facts: "\n".join(facts),
    "timed.txt": lambda facts: "".join(f'{fact}\t<occursSince>\t"2004-##-##"\n' for fact in facts),
}
NAMES = {
    "Ada_Quill": "Ada_Quill",
    "de/Åsa": "de/Åsa",
    "\\u0022Ace\\u0022_Quill": "%22Ace%22_Quill",
    "100\\u0025Beef": "100%25Beef",
    "Quill:_Returns": "Quill:_Returns",
    "[Untitled]": "%5BUntitled%5D",
    "#1_and_#2": "#1_and_%232",
    "Who?": "Who?",
    "/dev/ink": "/dev/ink",
    "\\uD83D\\uDE00": "😀",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_name_becomes_an_iri_in_the_namespace(write, load, form):
    facts = [f'<{name}>\trdfs:label\t"a <b:c> \\"d\\""@eng' for name in NAMES]

    loaded = load(write(form, FORMS[form](facts)), strict=True)

    assert loaded.subjects == {YAGO + name for name in NAMES.values()}
    assert {triple[1:] for triple in loaded.triples} == {("label", 'a <b:c> "d"@eng')}


@pytest.mark.parametrize("form", FORMS)
def test_odd_literals_are_kept_and_a_bad_line_is_skipped(write, load, form):
    facts = [
        '<Ada>\t<wasBornOnDate>\t"1901-##-##"^^xsd:date',
        '<Ada>\trdfs:label\t"\\u00',
        '<Ada>\t<hasArea>\t"3"^^<m^2>',
        "<Ada>\t<knows>\t<http://x.example/Bo_\\u0025C3\\u0025A9>",
    ]
    path = write(form, FORMS[form](facts))
    number = 7 if form == "facts.ttl" else 2

    loaded = load(path)

    assert loaded.triples == {
        ("Ada", "wasBornOnDate", "1901-##-##"),
        ("Ada", "hasArea", "3"),
        ("Ada", "knows", "Bo_%C3%A9"),
    }
    assert loaded.bad_places == [f"{form}, line {number}"]
    with pytest.raises(InputError, match=f"{form}, line {number}: "):
        load(path, strict=True)


def test_a_fact_that_is_cut_short_is_not_read_with_its_id_as_subject(write, load):
    loaded = load(write("facts.tsv", "\t<A>\t<p>\t<B>\n<id_1>\t<A>\t<p>\n\t<A>\t<p>\t<C>\n"))

    assert (loaded.pairs("p"), loaded.bad_places) == ({("A", "B"), ("A", "C")}, ["facts.tsv, line 2"])


def test_prefixes_hold_throughout_a_long_file(write, load):
    facts = [f'<Thing_{number}>\trdfs:label\t"Thing"@eng' for number in range(4000)]

    loaded = load(write("labels.ttl", FORMS["facts.ttl"]([*facts, "<broken"])))

    assert (len(loaded.store), loaded.bad_places) == (4000, ["labels.ttl, line 8005"])
