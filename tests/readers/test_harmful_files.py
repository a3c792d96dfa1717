"""Files that would crash a parser get a message, and none makes a build read anything else."""

import json
import socket
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb_store.layers import Layers
from kb_store.nesting import MAX_NESTING, checked_turtle
from linker import InputError

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">{}</rdf:RDF>\n'
NAMED = RDF.format('<rdf:Description rdf:about="urn:a"><e:name>{}</e:name></rdf:Description>')
BOMB = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
DEEP = "<urn:s> <urn:p> " + "<<( <urn:s> <urn:p> " * 50_000 + "<urn:o>" + " )>>" * 50_000 + " .\n"
HARMFUL = {
    "bomb.rdf": (f"<!DOCTYPE r [{BOMB}]>" + NAMED.format("&e10;"), "expands to over"),
    "unused.owl": (f"<!DOCTYPE r [{BOMB}]>" + NAMED.format(""), "expands to over"),
    "comment.rdf": (f"<!DOCTYPE r [<!-- {BOMB} -->]>" + NAMED.format(""), "expands to over"),
    "often.rdf": (f'<!DOCTYPE r [<!ENTITY e "{"a" * 9000}">]>' + NAMED.format("&e;" * 9000), "amplification"),
    "deep.rdf": (RDF.format("<e:a><e:b>" * 20_000 + "</e:b></e:a>" * 20_000), "nested more than"),
    "deep.nt": (DEEP, "line 1.*nested more than"),
    "deep.nq": (DEEP, "line 1.*nested more than"),
    "deep.trig": (DEEP, "line 1.*nested more than"),
    "lines.ttl": ("@prefix e: <urn:e:> .\n" + DEEP.replace("<<(", "# >>\n<<("), "line 67.*nested more than"),
    "long.ttl": ('@prefix e: <urn:e:> .\ne:a e:b """' + ("a" * 9999 + "\n") * 1700, "limit of 16 MB"),
    "deep.jsonld": ('{"urn:p":' * 20_000 + "1" + "}" * 20_000, "nested more than"),
    "terms.jsonld": (json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(30_000)}}), "@context"),
}


@pytest.mark.parametrize("name", HARMFUL)
def test_a_file_that_would_crash_the_parser_gets_a_message(write, load, name):
    content, message = HARMFUL[name]

    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load(write(name, content))


def test_a_bomb_is_a_bad_line_of_geonames(write, load):
    places = [NAMED.format("A"), f"<!DOCTYPE r [{BOMB}]>" + NAMED.format("B")]

    loaded = load(write("all.txt", "".join(f"https://sws.geonames.org/1/\n{place}" for place in places)))

    assert (loaded.pairs("name"), loaded.bad_places) == ({("a", "A")}, ["all.txt, line 4"])


def test_what_publishers_write_is_within_the_limits(write, load):
    terms = {f"t{n}": {"@id": f"e:t{n}"} for n in range(5000)} | {"e": "urn:e:"}
    write("a.jsonld", json.dumps({"@context": terms, "@id": "urn:a", "t7": "x"}))
    write("b.ttl", "@prefix e: <urn:e:> .\n" + 'e:b e:c <<( e:d e:e "<<" )>> .\n' * 200)
    path = write("c.owl", '<!DOCTYPE r [<!ENTITY a "Al"><!ENTITY b "&a;der">]>' + NAMED.format("&b;"))

    assert {("t7", "x"), ("name", "Alder")} < {
        (quad.predicate.value.removeprefix("urn:e:"), getattr(quad.object, "value", ""))
        for quad in load(path.parent, strict=True).store
    }


@given(
    st.lists(
        st.sampled_from(['">>" ', "'''\n'>>''' ", '"" ', "# >>\n", "<a>", r"e:\# ", r'"\">>" ']), max_size=4
    ),
    st.integers(1, 9),
)
def test_depth_is_counted_wherever_the_chunks_end(between, size):
    def chunks(depth):
        text = ("<<" + " ".join(between)).encode() * depth
        return [text[start : start + size] for start in range(0, len(text), size)]

    def checked(given):
        return list(checked_turtle(given, given.copy, "a"))

    within = [*chunks(MAX_NESTING), b">> <<"]
    assert checked(within) == within
    with pytest.raises(InputError, match="nested more than"):
        checked(chunks(MAX_NESTING + 1))


@pytest.fixture(params=["listener", "file"])
def address(request, tmp_path):
    """Of something that must not be read."""
    (secret := tmp_path / "secret").write_text("SECRET")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield secret.as_uri() if request.param == "file" else f"http://127.0.0.1:{listener.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            listener.accept()


REFERRING = {
    "entity.rdf": '<!DOCTYPE r [<!ENTITY e SYSTEM "ADDRESS">]>' + NAMED.format("&e;"),
    "parameter.rdf": '<!DOCTYPE r [<!ENTITY % e SYSTEM "ADDRESS"> %e;]>' + NAMED.format("A"),
    "dtd.rdf": '<!DOCTYPE r SYSTEM "ADDRESS">' + NAMED.format("A"),
    "context.jsonld": '{"@context": "ADDRESS", "@id": "urn:a", "name": "A"}',
    "scoped.jsonld": '{"@context": {"a": {"@id": "urn:a", "@context": {"@import": "ADDRESS"}}}, "a": "A"}',
    "imports.ttl": "<urn:a> <http://www.w3.org/2002/07/owl#imports> <ADDRESS> .",
    "imports.obo": "import: ADDRESS\n[Term]\nid: A:1\nname: A",
}


@pytest.mark.parametrize("name", REFERRING)
def test_nothing_that_a_file_refers_to_is_read(write, load, address, name):
    with suppress(InputError):
        assert "SECRET" not in str(load(write(name, REFERRING[name].replace("ADDRESS", address))).triples)


def test_a_profile_asks_no_service(address):
    with pytest.raises(InputError, match="SERVICE"):
        Layers.read(f'[alias.patterns]\nfar = "SERVICE <{address}> {{ ?entity ?p ?value }}"', "p.toml")
