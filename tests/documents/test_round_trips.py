from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from linker.documents.model import Document
from linker.documents.naming import URI_SCHEMES, text_document
from linker.documents.reading import parse_documents

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)

AWKWARD = st.sampled_from("\r\n\t \"'\\<>&#\x85\u2028\ufeff\u0301🌧")
ANY_CHARACTER = st.characters(codec="utf-8") | AWKWARD
XML_CHARACTER = st.characters(codec="utf-8", min_codepoint=0x20, exclude_characters="\ufffe\uffff") | AWKWARD


@st.composite
def texts_with_spans(draw, alphabet):
    text = "".join(draw(st.lists(alphabet, min_size=1, max_size=30)))
    span = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    return text, sorted(draw(st.sets(span, min_size=1, max_size=4)))


def spans_of(document):
    return [(mention.start, mention.end) for mention in document.mentions]


@pytest.mark.parametrize("syntax", ["jsonl", "turtle", "ntriples", "rdfxml", "json-ld"])
@quick
@given(data=st.data())
def test_offsets_survive_any_text(linked, written, syntax, data):
    text, spans = data.draw(texts_with_spans(XML_CHARACTER if syntax == "rdfxml" else ANY_CHARACTER))
    document = text_document(text, scheme=data.draw(st.sampled_from(list(URI_SCHEMES))))

    [read_back] = parse_documents(written([linked(document, *spans)], syntax), syntax, name="answer")

    assert (read_back.text, spans_of(read_back)) == (text, spans)


@quick
@given(case=texts_with_spans(XML_CHARACTER))
def test_an_answer_passes_unchanged_through_all_four_syntaxes(linked, written, case):
    text, spans = case
    result = linked(Document(text), *spans)
    before = written([result], "ntriples")

    for syntax in ("turtle", "rdfxml", "json-ld", "ntriples"):
        result = linked(*parse_documents(written([result], syntax), syntax, name="answer"))

    assert sorted(written([result], "ntriples").splitlines()) == sorted(before.splitlines())


@quick
@given(
    name=st.tuples(st.sampled_from(["", "a:", "http://"]), st.text(st.characters() | AWKWARD)).map("".join)
)
@example(name="http://[::1]/\udc80%#a#b")
def test_any_id_entity_or_class_gives_valid_rdf(linked, written, name):
    results = [linked(Document(text, id=name), (0, 2), entity=name, types=(name,)) for text in ("Ulm", "Rom")]

    assert [spans_of(each) for each in parse_documents(written(results), "nif", name="answer")] == [
        [(0, 2)]
    ] * 2


def test_another_xml_parser_sees_the_same_line_ends(linked, written):
    root = ElementTree.fromstring(written([linked(Document("Ulm\r\nRom\r"))], "rdfxml"))

    assert root.findtext(".//{*}isString") == "Ulm\r\nRom\r"
