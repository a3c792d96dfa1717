import bz2
import gzip
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb_store.loading import repeats
from kb_store.progress import silent
from kb_store.readers.counting import PairCounter
from linker import InputError

P = "http://x.example/text"
BAD_LINES = [
    f'<http://x.example/a b> <{P}> "space" .'.encode(),
    f'<http://x.example/a> <{P}> "broken \\u00 escape" .'.encode(),
    f'<http://x.example/a> <{P}> "x"^^<http://www.w3.org/1999/02/22-rdf-syntax-ns#langString> .'.encode(),
    f'<http://x.example/a> <{P}> "cut short,'.encode(),
    f'<http://x.example/a> <{P}> """Quoted"" word"@en .'.encode(),
    f'<http://x.example/a> <{P}> "no full stop"'.encode(),
    f'<http://x.example/a> <{P}> "caf\xe9" .'.encode("latin-1"),
]


def line(name, text="text"):
    return f'<http://x.example/{name}> <{P}> "{text}"@en .\n'.encode()


MANY = b"".join(line(number) for number in range(3000))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 8), st.sampled_from(BAD_LINES)), max_size=5), st.booleans())
def test_bad_lines_anywhere_take_no_good_line_with_them(write, load, faults, is_turtle):
    lines, name = [line(number) for number in range(8)], "dump.ttl" if is_turtle else "dump.nt"
    for position, bad in faults:
        lines.insert(position, bad + b"\n")

    loaded = load(write(name, b"".join(lines).rstrip()))

    assert loaded.pairs("text") == {(str(number), "text@en") for number in range(8)}
    assert loaded.bad_places == [
        f"{name}, line {n}" for n, text in enumerate(lines, 1) if text[:-1] in BAD_LINES
    ]


def test_a_bad_line_deep_in_a_dump_is_placed(write, load):
    path = write("labels.ttl.bz2", bz2.compress(b"# started\n" + MANY + BAD_LINES[0] + b"\n" + line("z")))

    loaded = load(path)

    assert (len(loaded.store), loaded.bad_places) == (3001, ["labels.ttl.bz2, line 3002"])
    with pytest.raises(InputError, match="line 3002: this is not valid Turtle"):
        load(path, strict=True)


@pytest.mark.parametrize("before", [b"", MANY], ids=["at once", "after many lines"])
@pytest.mark.parametrize(
    "statement",
    [
        '@prefix : <http://x.example/> .\n:a :b "c" .\n',
        'PREFIX : <http://x.example/>\n:a :b "c" .\n',
        '<urn:a> <urn:b> "c" ;\n<urn:d> "e" .\n',
        '<urn:a>\n<urn:b> "c" .\n',
        '<urn:a> <urn:b> [\n<urn:d> "e"\n] .\n',
        '<urn:a> <urn:b> """One.\nTwo.""" .\n',
    ],
)
def test_turtle_that_spans_lines_loads_whole_or_not_at_all(write, load, before, statement):
    good = before + statement.encode() + line("x") + line("y") + line("z")
    loaded = load(write("kb.ttl", good))

    assert (loaded.pairs("b") != set(), loaded.bad_places) == (True, [])
    with pytest.raises(InputError, match=f"line {len(good.splitlines()) + 1}: this is not valid Turtle"):
        load(write("kb.ttl", good + BAD_LINES[0]))


def test_a_blank_node_stays_one_across_a_long_dirty_file(write, load):
    loaded = load(write("kb.nt", b"_:n <urn:p> <urn:a> .\n" + MANY + b"bad\n_:n <urn:p> <urn:b> .\n"))

    assert len(loaded.subjects) == 3001


def test_repeats_are_counted_in_a_dirty_dump(write, scratch):
    other = f"<http://x.example/a> <{P}> <urn:iri> .\n<urn:a> <urn:other> 'A' .\n".encode()
    content = line("a", "A") + BAD_LINES[3] + b"\n" + line("b", "\\u00e9") + other + line("a", "A")

    found = repeats(write("anchors.ttl.gz", gzip.compress(content)), P, scratch=scratch, progress=silent)

    assert sorted(found) == [("http://x.example/a", "A", 2), ("http://x.example/b", "é", 1)]


@given(st.lists(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xyz")))), st.integers(1, 13))
def test_counts_are_exact_however_little_memory_holds(tmp_path_factory, batches, room):
    counter = PairCounter(tmp_path_factory.mktemp("counts"), room)
    for batch in batches:
        counter.add(iter(batch))

    expected = Counter(pair for batch in batches for pair in batch)
    assert sorted(counter.totals(silent)) == sorted((*pair, count) for pair, count in expected.items())


def test_progress_reaches_the_size_of_the_file(write, load):
    path, heard = write("kb.nt.gz", gzip.compress(MANY)), []

    load(path, progress=lambda *report: heard.append(report))

    assert heard[-1] == ("Loading kb.nt.gz", path.stat().st_size, path.stat().st_size)


def place(number, name):
    namespaces = (
        'xmlns:gn="http://www.geonames.org/ontology#" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    )
    address = f"https://sws.geonames.org/{number}/"
    return (
        f'{address}\n<?xml version="1.0" encoding="UTF-8" standalone="no"?><rdf:RDF {namespaces}>'
        f'<gn:Feature rdf:about="{address}"><gn:name>{name}</gn:name></gn:Feature></rdf:RDF>\n'
    )


def test_a_bad_document_of_geonames_is_a_bad_line(write, load):
    places = [place(1, "Årby"), place(2, "Cut")[:-24] + "\n", place(3, "A<b>"), place(4, "B &amp; C")]

    loaded = load(write("all-geonames-rdf.txt", "".join(places)).parent)

    assert loaded.pairs("name") == {("1", "Årby"), ("4", "B & C")}
    assert loaded.bad_places == ["all-geonames-rdf.txt, line 4", "all-geonames-rdf.txt, line 6"]
