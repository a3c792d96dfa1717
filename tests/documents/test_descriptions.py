from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from linker.documents import spelling
from linker.documents import vocabulary as v
from linker.documents.descriptions import from_triples
from linker.documents.rdf_serialising import write_descriptions

TEXTS = st.lists(
    st.text(max_size=3) | st.sampled_from(['"^^', f"<{v.XSD}double>", " .\n", "\\", "\x7f"])
).map("".join)
IRIS = st.sampled_from([v.TYPE, v.CONTEXT, v.DOUBLE, *map(NamedNode, (v.NIF, v.NIF + "a.", "urn:a#b"))])
NODES = IRIS | st.just(BlankNode("b"))
LITERALS = st.builds(Literal, TEXTS, datatype=st.none() | IRIS) | st.builds(
    Literal, TEXTS, language=st.just("en")
)
LITERALS |= st.builds(Literal, st.integers())
TRIPLES = st.builds(Triple, NODES, IRIS, NODES | LITERALS | st.builds(Triple, IRIS, IRIS, LITERALS))


@given(LITERALS)
def test_a_literal_reads_back_from_its_spelling(literal):
    assert spelling.value_of(str(literal)) == literal.value


@pytest.mark.parametrize("syntax", [RdfFormat.TURTLE, RdfFormat.N_TRIPLES], ids=str)
@given(triples=st.lists(TRIPLES, max_size=8))
def test_any_triples_are_written_as_the_same_graph_and_each_once(syntax, triples):
    write_descriptions([from_triples(triples * 2)], syntax, out := BytesIO())

    assert sorted(str(quad.triple) for quad in parse(out.getvalue(), syntax)) == sorted(
        map(str, set(triples))
    )
