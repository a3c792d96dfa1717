"""Whatever texts, ids, cells and the KB's names hold, through the public API and other people's parsers."""

import csv
import io
import json
import re
import shutil
from xml.etree import ElementTree
from zipfile import ZipFile

import html5rdf
import openpyxl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from linker import Document, Linker, Mention, Table, read_documents, write_tables
from linker.bulk import link_corpus
from linker.cli.readable import readable

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
quick = settings(max_examples=25)

NIF = rdflib.Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
SYNTAXES = {"ttl": "turtle", "nt": "nt", "rdf": "xml", "jsonld": "json-ld"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Astral, combining, line ends, controls, noncharacters, and those that folding makes longer.
AWKWARD = [
    *"🌧𝐔\u0301\u200d\ufeff\r\n\t\x85\u2028\xa0\0\x1b\x1f\x9b\uffff\U0001fffeßẞİŉﬃǅ㎒ \"'\\<>&,;|",
    "\r\n",
]
MARKUP = ["=1+1", "+a", "-a", "@a", "\t=a", "<b>", "</table>", "]]>", "_x0041_", "&amp;", "\x1b[2J"]
ANY = st.lists(st.sampled_from(AWKWARD + MARKUP) | st.characters(codec="utf-8"), max_size=5).map("".join)
NAMES = {"Albert Einstein": "Albert_Einstein", "Baden-Württemberg": "Baden-Wuerttemberg"}


@st.composite
def texts(draw):
    """A text, and where its names are."""
    text, spans = draw(ANY), {}
    for name in NAMES:
        text += " of "
        spans[len(text), len(text) + len(name)] = f"http://example.org/kb/{NAMES[name]}"
        text += f"{name} and {draw(ANY)}"
    return text, spans


def strict_lines(data):
    return [json.loads(line, parse_constant=pytest.fail) for line in data.decode().splitlines()]


def anchors(graph):
    """Each span's text, start and end, once its anchor has been checked against them."""
    found = set()
    for span, anchor in graph.subject_objects(NIF.anchorOf):
        text = str(graph.value(graph.value(span, NIF.referenceContext), NIF.isString))
        start, end = (int(graph.value(span, index)) for index in (NIF.beginIndex, NIF.endIndex))
        assert text[start:end] == str(anchor)
        found.add((text, start, end))
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


@given(texts())
def test_names_are_found_at_their_offsets(sample, case):
    text, spans = case

    found = {(link.start, link.end): link for link in sample.link(text, min_confidence=0)}

    assert all(text[start:end] == link.surface for (start, end), link in found.items())
    assert {span: found[span].entity for span in spans} == spans


@pytest.mark.parametrize("method", ["auto", "prior", "doser"])
@quick
@given(data=st.data(), text=ANY.filter(bool))
def test_any_span_of_any_text_gets_an_answer(sample, method, data, text):
    start, end = sorted(data.draw(st.sets(st.integers(0, len(text)), min_size=2, max_size=2)))

    [link] = sample.link(text, [(start, end)], method=method)

    assert (link.start, link.end, link.surface) == (start, end, text[start:end])


@pytest.mark.parametrize("suffix", ["jsonl", *SYNTAXES])
@quick
@given(case=texts(), name=ANY)
def test_offsets_survive_a_run_and_another_parser(sample, folder, suffix, case, name):
    text, spans = case
    text = NOT_IN_XML.sub("?", text) if suffix == "rdf" else text
    given, output = folder / "in.jsonl", folder / f"out.{suffix}"
    given.write_text(json.dumps({"id": name, "text": text, name + "!": float("nan")}))

    link_corpus(sample, given, output, min_confidence=0, explain=True)

    [back] = read_documents(output)
    assert back.text == text
    assert {(mention.start, mention.end) for mention in back.mentions} >= spans.keys()
    if suffix == "jsonl":
        [line] = strict_lines(output.read_bytes())
        assert (line["id"], line["text"], line[name + "!"]) == (name, text, None)
    else:
        graph = rdflib.Graph().parse(data=output.read_bytes(), format=SYNTAXES[suffix])
        assert anchors(graph) == {(text, mention.start, mention.end) for mention in back.mentions}


@quick
@given(case=texts())
def test_a_text_file_is_linked_as_it_is(sample, folder, case):
    (folder / "in.txt").write_bytes(case[0].encode("utf-8-sig"))

    link_corpus(sample, folder / "in.txt", out := io.BytesIO(), input_format="text")

    assert strict_lines(out.getvalue())[0]["text"] == case[0]


@pytest.fixture(scope="module")
def writable(sample_dir, folder):
    return Linker.open(shutil.copytree(sample_dir, folder / "linker"))


@settings(max_examples=4)
@given(cases=st.lists(texts(), min_size=8, max_size=8))
def test_offsets_survive_storing_export_and_queries(writable, cases):
    results = list(writable.link_all([text for text, _ in cases], min_confidence=0))
    expected = {(each.document.text, link.start, link.end) for each in results for link in each}

    writable.results.add(results)
    writable.results.export(out := io.BytesIO())
    rows = writable.results.query(
        "SELECT ?text ?start ?end { [] nif:referenceContext/nif:isString ?text ; nif:beginIndex ?start ; "
        "nif:endIndex ?end ; nif:anchorOf ?anchor "
        "FILTER (SUBSTR(?text, ?start + 1, ?end - ?start) = ?anchor) }"
    ).rows()

    assert anchors(rdflib.Graph().parse(data=out.getvalue(), format="turtle")) >= expected
    assert {(row["text"], row["start"], row["end"]) for row in rows} >= expected


LABELS = [f"{odd} Alder{number} {odd}" for number, odd in enumerate(AWKWARD + MARKUP)]
IRIS = ["urn:a:b", "http://é.example/a'b&c=,;", "http://k.example/%3C#(🌧)", "mailto:@=+", "x:"]


@pytest.fixture(scope="module")
def odd(folder):
    """A linker whose names, IRIs, classes and source are all awkward."""
    kb = folder / "=<kb> &'\".nt"
    kb.write_text(
        "".join(
            f"<{iri}{number}> <{rdflib.RDFS.label}> {json.dumps(label, ensure_ascii=False)} .\n"
            f"<{iri}{number}> <{rdflib.RDF.type}> <{iri}> .\n"
            for number, label in enumerate(LABELS)
            for iri in [IRIS[number % len(IRIS)]]
        )
    )
    return Linker.build(folder / "odd", kb)


@pytest.mark.parametrize("suffix", ["jsonl", *SYNTAXES])
def test_any_name_in_the_kb_gives_a_valid_answer(odd, folder, suffix):
    names = [f"Alder{number}" for number in range(len(LABELS))]
    documents = [Document(name, (Mention(0, len(name)),)) for name in names]
    output = folder / f"odd.{suffix}"

    tally = link_corpus(odd, documents, output, min_confidence=0, explain=True)

    assert (tally.documents, tally.skipped) == (len(names), 0)
    if suffix == "jsonl":
        assert all(line["mentions"][0]["entity"] for line in strict_lines(output.read_bytes()))
    else:
        graph = rdflib.Graph().parse(data=output.read_bytes(), format=SYNTAXES[suffix])
        assert {text for text, *_ in anchors(graph)} == set(names)


def cells_of(data, form):
    """As a strict parser reads them. A cell that a spreadsheet or a browser would not take as text fails."""
    if form == "xlsx":
        with ZipFile(io.BytesIO(data)) as archive:
            assert all(ElementTree.fromstring(archive.read(part)) is not None for part in archive.namelist())
        rows = list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows())
        assert all(cell.data_type in "sn" for row in rows for cell in row)
        return [[unescape(str(cell.value or "")) for cell in row] for row in rows]
    if form == "html":
        page = html5rdf.HTMLParser(strict=True, namespaceHTMLElements=False).parse(data.decode())
        assert {each.tag for each in page.find(".//table").iter()} <= {
            "table",
            "caption",
            "tbody",
            "tr",
            "th",
            "td",
            "br",
        }
        return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]
    rows = list(
        csv.reader(
            io.StringIO(data.decode(), newline=""), "excel" if form == "csv" else "excel-tab", strict=True
        )
    )
    assert not any(re.match(r"\s*[=@]|\s*[+-].*[a-z]", cell) for row in rows for cell in row)
    return rows


@st.composite
def tables(draw):
    numbers = draw(st.lists(st.integers(0, len(LABELS) - 1), min_size=1, max_size=6))
    return [["Name", draw(ANY)], *([f"Alder{number}", draw(ANY)] for number in numbers)]


@pytest.mark.parametrize("form", ["csv", "tsv", "xlsx", "html"])
@quick
@given(rows=tables(), name=ANY)
def test_any_table_comes_back_as_text(odd, form, rows, name):
    result = odd.link_table(Table(rows, name), 0, min_confidence=0)

    write_tables(result, form, out := io.BytesIO())

    back = cells_of(out.getvalue(), form)
    assert [(row[0], row[2]) for row in back[1:]] == [
        (cell.link.surface, cell.link.entity) for cell in result
    ]
    if form != "html":  # a page has no way to hold a control character
        assert all(row[1] in (given[1], "'" + given[1]) for row, given in zip(back, rows, strict=True))


@pytest.mark.parametrize("form", ["csv", "tsv", "xlsx", "html"])
def test_any_name_in_the_kb_stays_text_in_the_users_own_file(odd, folder, form):
    names = [f"Alder{number}" for number in range(len(LABELS))]
    with (folder / f"own.{form}").open("wb") as file:
        write_tables(odd.link_table([["Name", "Size"], *([name, 1] for name in names)], []), form, file)
    result = odd.link_table(folder / f"own.{form}", "Name", min_confidence=0)

    write_tables(result, form, out := io.BytesIO())

    assert [row[2] for row in cells_of(out.getvalue(), form)[1:]] == [cell.link.entity for cell in result]


@pytest.mark.parametrize("suffix", ["jsonl", *SYNTAXES])
@quick
@given(rows=tables(), name=ANY)
def test_any_table_gives_valid_cells(odd, folder, suffix, rows, name):
    if suffix == "rdf":
        rows, name = [[NOT_IN_XML.sub("?", cell) for cell in row] for row in rows], NOT_IN_XML.sub("?", name)
    result, output = odd.link_table(Table(rows, name), [0, 1], min_confidence=0), folder / f"cells.{suffix}"

    link_corpus(odd, result, output)

    if suffix == "jsonl":
        texts = {line["text"] for line in strict_lines(output.read_bytes())}
    else:
        texts = {
            text
            for text, *_ in anchors(rdflib.Graph().parse(data=output.read_bytes(), format=SYNTAXES[suffix]))
        }
    assert texts == {cell for row in rows[1:] for cell in row if cell.strip()}


@quick
@given(rows=tables(), name=ANY)
def test_nothing_steers_a_terminal(odd, rows, name):
    table = odd.link_table(Table(rows, name), [0, 1], min_confidence=0, explain=True)
    document = odd.link(Document(" ".join(rows[1]), id=name), min_confidence=0, explain=True)

    shown = (readable(table) + readable(document)).decode()

    assert rows[1][0] in shown
    assert shown.replace("\n", "").isprintable()
