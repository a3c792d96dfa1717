import bz2
import gzip
import json
import lzma
import traceback

import pytest
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, serialize

from kb_store.loading import load_source
from kb_store.progress import silent
from linker import InputError, Linker

ID = "http://shop.example/id/"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
SYNTAXES = {
    "nt": RdfFormat.N_TRIPLES,
    "ttl": RdfFormat.TURTLE,
    "rdf": RdfFormat.RDF_XML,
    "nq": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "jsonld": RdfFormat.JSON_LD,
}
COMPRESSORS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def line(name):
    return f'<{ID}{name}> <{LABEL}> "{name}" .\n'.encode()


def entity(linker, name):
    return linker.link(name, [(0, len(name))], method="prior")[0].entity


@pytest.mark.parametrize(
    ("ending", "compression"), [*((e, "") for e in SYNTAXES), ("nt", ".gz"), ("ttl", ".bz2"), ("trig", ".xz")]
)
def test_each_syntax_and_compression_is_read(tmp_path, ending, compression):
    syntax = SYNTAXES[ending]
    graph = NamedNode("http://shop.example/graph") if syntax.supports_datasets else None
    data = serialize([Quad(NamedNode(ID + "1"), NamedNode(LABEL), Literal("Brindle"), graph)], format=syntax)
    source = tmp_path / f"KB.{ending}{compression}".upper()
    source.write_bytes(COMPRESSORS[compression](b"\xef\xbb\xbf" + data))

    assert entity(Linker.build(tmp_path / "linker", source), "Brindle") == ID + "1"


def test_a_folder_gives_its_rdf_files_but_not_a_linker_inside_it(tmp_path, turtle):
    turtle(':a rdfs:label "Alder" .', "data/a.ttl")
    turtle(':b rdfs:label "Birch" .', "data/b.ttl")
    (tmp_path / "data/README.txt").write_text("Trees")
    Linker.build(tmp_path / "data/linker", tmp_path / "data")

    assert Linker.build(tmp_path / "data/linker", tmp_path / "data").summary.entities == 2


def test_a_bad_line_is_skipped_and_takes_no_good_line_with_it(tmp_path):
    source = tmp_path / "dump.nt"
    source.write_bytes(
        line("Alder") + f'<{ID}x> <{LABEL}> "open .\n'.encode() + line("Birch") + line("Cedar")
    )

    summary = Linker.build(tmp_path / "linker", source).summary

    assert (summary.entities, summary.skipped_lines) == (3, 1)
    assert summary.skipped_examples[0].startswith("dump.nt, line 2: ")
    with pytest.raises(InputError, match=r"dump\.nt, line 2"):
        Linker.build(tmp_path / "strict", source, strict=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("kb.ttl", line("Alder") + b"<a> <b> .", r"kb\.ttl, line 2: this is not valid Turtle"),
        ("kb.nt", b"<html>\n<body>\n", r"kb\.nt, line 1"),
        ("kb.nt.gz", gzip.compress(line("Alder") * 50)[:-12], "cut short or damaged"),
        ("kb.nt.bz2", b"not an archive", "cut short or damaged"),
        ("kb.pdf", b"", "does not tell an RDF format"),
        ("kb.nt", b"", "no triples"),
        ("kb.nt", f'<{ID}a> <{ID}called> "Alder" .'.encode(), f"{ID}called.*--label"),
        ("missing.nt", None, r"missing\.nt: No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_source_is_explained_and_leaves_nothing(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)

    with pytest.raises(InputError, match=message):
        Linker.build(tmp_path / "linker", tmp_path / name)

    assert {path.name for path in tmp_path.iterdir()} <= {name}


def test_a_source_given_again_is_replaced_and_a_namesake_is_added(tmp_path, turtle):
    Linker.build(tmp_path / "linker", turtle(':a rdfs:label "Alder" .'))
    Linker.build(tmp_path / "linker", turtle(':b rdfs:label "Birch" .'))
    linker = Linker.build(tmp_path / "linker", turtle(':c rdfs:label "Cedar" .', "other/kb.ttl"))

    assert [entity(linker, name) for name in ("Alder", "Birch", "Cedar")] == [None, ID + "b", ID + "c"]


def test_a_folder_of_other_things_is_not_built_over(tmp_path, turtle):
    with pytest.raises(InputError, match="is not a linker"):
        Linker.build(tmp_path, turtle(':a rdfs:label "Alder" .'))


def rdf_xml(*elements, declaration='<?xml version="1.0"?>'):
    namespaces = f'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="{LABEL[:-5]}"'
    return "\n".join([declaration, f"<rdf:RDF {namespaces}>", *elements, "</rdf:RDF>"])


ALDER = f'<rdf:Description rdf:about="{ID}Alder" rdfs:label="Alder"/>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rdf_xml(ALDER).removesuffix("\n</rdf:RDF>"), "line 3: this is not well-formed XML.*cut short"),
        (rdf_xml(ALDER, '<rdf:Description rdf:about="a b"/>', ALDER), "line 4: this is not valid RDF/XML"),
        (
            rdf_xml(ALDER, "<!-- é -->", declaration='<?xml version="1.0" encoding="ISO-8859-1"?>'),
            "is in ISO-8859-1.*iconv",
        ),
    ],
    ids=["cut short", "bad IRI", "Latin-1"],
)
def test_a_fault_in_rdf_xml_is_named_with_its_line(tmp_path, content, message):
    (tmp_path / "kb.rdf").write_text(content, encoding="latin-1")

    with pytest.raises(InputError, match=message):
        Linker.build(tmp_path / "linker", tmp_path / "kb.rdf")


@pytest.mark.parametrize(
    "content",
    [
        f'@prefix : <{ID}> . :Alder <{LABEL}> "Alder" .',
        line("Alder").decode(),
        rdf_xml(ALDER, declaration=""),
        rdf_xml(ALDER.replace(ID, "&id;"), declaration=f'<!DOCTYPE rdf:RDF [<!ENTITY id "{ID}">]>'),
    ],
    ids=["Turtle", "N-Triples", "XML", "XML with entities"],
)
def test_an_owl_file_may_be_turtle_or_xml(tmp_path, content):
    (tmp_path / "kb.owl").write_text(content)

    assert entity(Linker.build(tmp_path / "linker", tmp_path / "kb.owl"), "Alder") == ID + "Alder"


@pytest.mark.parametrize(
    "context", ["https://schema.org", ["http://schema.org/", {"x": ID}], {"@import": "https://schema.org/"}]
)
def test_the_context_of_schema_org_is_known(tmp_path, context):
    people = [{"id": ID + "a", "givenName": "Ada", "familyName": "Quill"}, {"name": "Nobody"}]
    (tmp_path / "kb.jsonld").write_text(json.dumps({"@context": context, "@graph": people}))

    linker = Linker.build(tmp_path / "linker", tmp_path / "kb.jsonld")

    assert entity(linker, "Ada Quill") == ID + "a"
    assert linker.summary.named_blank_nodes == 1


def test_another_remote_context_must_be_written_out(tmp_path):
    (tmp_path / "kb.jsonld").write_text('{"@context": "urn:example:context", "name": "Alder"}')

    with pytest.raises(InputError, match=r"urn:example:context is never fetched.*write it into the file"):
        Linker.build(tmp_path / "linker", tmp_path / "kb.jsonld")


def test_strict_refuses_a_file_whose_bad_lines_were_skipped_earlier(tmp_path, turtle):
    source = tmp_path / "dump.nt"
    source.write_bytes(line("Alder") + b"broken\n" + line("Birch"))
    Linker.build(tmp_path / "linker", source)

    with pytest.raises(InputError, match=r"dump\.nt, line 2"):
        Linker.build(tmp_path / "linker", source, strict=True)
    clean = turtle(':c rdfs:label "Cedar" .')
    assert Linker.build(tmp_path / "linker", clean, strict=True).summary.skipped_lines == 1
    assert Linker.build(tmp_path / "linker", remove="dump.nt").summary.skipped_lines == 0


def test_an_empty_working_directory_is_filled_and_not_replaced(tmp_path, turtle, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")

    Linker.build(".", turtle(':a rdfs:label "Alder" .'))

    assert entity(Linker.open("."), "Alder") == ID + "a"
    assert {path.name for path in tmp_path.iterdir()} == {"here", "kb.ttl"}


def test_a_failed_load_lets_go_of_the_store(tmp_path):
    (tmp_path / "kb.nt").write_text("broken")
    graph, options = NamedNode("urn:g"), {"strict": True, "scratch": tmp_path, "progress": silent}

    with pytest.raises(InputError) as caught:
        load_source(Store(tmp_path / "store"), tmp_path / "kb.nt", graph, **options)
    for error in (caught.value, caught.value.__context__):
        traceback.clear_frames(error and error.__traceback__)

    assert len(Store(tmp_path / "store")) == 0


@pytest.mark.parametrize(
    ("name", "content", "iri"),
    [
        ("trees.csv", "id,name,synonyms\n7,Alnus,Alder", "urn:doser:id:trees:7"),
        ("trees.obo", "[Term]\nid: TREE:7\nname: Alder", "http://purl.obolibrary.org/obo/TREE_7"),
        (
            "MRCONSO.RRF",
            "C7|ENG|P|L1|PF|S1|Y|A1||||DEMO|PT|D1|Alder|0|N||",
            "https://uts.nlm.nih.gov/uts/umls/concept/C7",
        ),
    ],
)
def test_a_source_that_is_not_rdf_builds(tmp_path, name, content, iri):
    (tmp_path / name).write_text(content)

    assert entity(Linker.build(tmp_path / "linker", tmp_path / name), "Alder") == iri
