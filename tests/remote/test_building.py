import pytest

from linker import InputError, Linker

ID = "http://shop.example/id/"
TREES = (
    "".join(f':t{n} a ex:Tree ; rdfs:label "Alder {n}" . ' for n in range(25))
    + ':r a ex:Rock ; rdfs:label "Flint" .'
)
GRAPH = "http://shop.example/graph"


def test_an_endpoint_is_a_source_and_is_read_anew_when_given_again(triple_store, doser, tmp_path):
    triple_store.load(TREES, GRAPH)
    done = doser("build", tmp_path / "linker", triple_store.url, "--class", "http://shop.example/schema/Tree")
    assert done.returncode == 0, done.stderr
    assert Linker.open(tmp_path / "linker").summary.entities == 25

    linker = Linker.build(tmp_path / "linker", triple_store.url, graphs=GRAPH)

    assert list(linker.summary.inputs["sources"].values()) == ["replaced"]
    assert linker.link("Flint", [(0, 5)])[0].entity == ID + "r"
    assert sorted(path.name for path in linker.directory.iterdir()) == ["manifest.json", "stages"]


def test_a_build_resumes_where_its_endpoint_failed(mock, answering, tmp_path):
    truly, is_down = answering("".join(f':t{n} rdfs:label "Alder {n}" .' for n in range(1600))), False
    server = mock(lambda call: (403, {}, b"No") if is_down and len(server.calls) > whole - 2 else truly(call))
    Linker.build(tmp_path / "first", server.url)
    whole, is_down = len(server.calls), True
    server.calls.clear()
    with pytest.raises(InputError):
        Linker.build(tmp_path / "linker", server.url)
    assert not (tmp_path / "linker").exists()
    server.calls.clear()
    is_down = False

    assert Linker.build(tmp_path / "linker", server.url).summary.entities == 1600
    assert len(server.calls) < whole


def test_an_endpoint_with_no_rows_leaves_nothing_behind(oxigraph, tmp_path):
    with pytest.raises(InputError):
        Linker.build(tmp_path / "linker", oxigraph.url)

    assert list(tmp_path.iterdir()) == []


def test_a_cut_needs_an_endpoint(build):
    with pytest.raises(InputError, match="no source given is one"):
        build(':a rdfs:label "Alder" .', classes="http://shop.example/schema/Tree")
