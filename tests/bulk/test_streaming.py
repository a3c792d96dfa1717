import gzip
import io
import json
import shutil
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker import Document, InputError, Linker, read_documents, write_documents
from linker.bulk import link_corpus

KB = "http://example.org/kb/"
NIF = """@prefix nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#> .
<urn:all> nif:hasContext <urn:text#char=0,9> ; <urn:x:title> "All" .
<urn:text#char=0,9> nif:isString "{}" . [] nif:referenceContext <urn:text#char=0,9> ;
    nif:beginIndex 0 ; nif:endIndex 3 ."""


def bioc(number, offset):
    location = {"offset": offset, "length": 3}
    passage = {
        "offset": 0,
        "text": "Ulm",
        "infons": {},
        "annotations": [{"text": "Ulm", "locations": [location]}],
    }
    return json.dumps({"id": str(number), "passages": [passage]})


def bioc_xml(offset):
    return (
        "<document><id>1</id><passage><offset>0</offset><text>Ulm</text><annotation id='a'>"
        f"<location offset='{offset}' length='3'/><text>Ulm</text></annotation></passage></document>"
    )


def linked(linker, inputs, **options):
    out, messages = io.BytesIO(), []
    tally = link_corpus(linker, inputs, out, report=messages.append, **options)
    return out.getvalue(), messages, tally


@pytest.mark.parametrize("output_format", ["jsonl", "turtle", "ntriples", "rdfxml", "json-ld"])
def test_the_pieces_add_up_to_what_is_written_in_one_go(sample, lines, tmp_path, output_format):
    files = [tmp_path / name for name in ("a.jsonl", "b.ttl", "c.ttl", "b.ttl")]
    files[0].write_bytes(lines(150))
    files[1].write_text(NIF.format("Ulm\\r\\nrose"))
    files[2].write_text(NIF.format("Ulm sank."))
    documents = [document for file in files for document in read_documents(file)]
    write_documents(sample.link_all(documents), output_format, whole := io.BytesIO())

    data, messages, tally = linked(sample, files, output_format=output_format, workers=1)

    assert (data, messages, tally.documents) == (whole.getvalue(), [], 153)
    assert output_format == "jsonl" or b"urn:doser:variant:" in data


@pytest.mark.parametrize(("name", "empty"), [("o.jsonl.gz", b""), ("o.jsonld.gz", b"[]")])
def test_no_input_gives_a_valid_file(sample, tmp_path, name, empty):
    link_corpus(sample, [], tmp_path / name)

    assert (tmp_path / name).stat().st_size
    assert gzip.decompress((tmp_path / name).read_bytes()) == empty


@pytest.mark.parametrize(
    ("input_format", "data", "place"),
    [
        ("jsonl", '{"text": "Ulm"}\n{"text": \n\n{"text": "Ulm"}', "line 2"),
        ("jsonl", '{"txt": "Ulm"}\n{"text": "Ulm"}\n{"text": "Ulm"}', "line 1"),
        ("jsonl", '{"text": "Ulm"}\n{"text": "\udcff"}\n{"text": "Ulm"}', "line 2"),
        ("jsonl", '[{"text": "Ulm"}, 7, {"text": "Ulm"}]', "document 2"),
        ("pubtator", "1|t|Ulm\n\n2|t|Waco\n2\t0\t3\tUlm\tCity\tx\n\n3|t|Ulm\n", "line 4"),
        ("pubtator", "1|t|Ulm\n\nnonsense\n\n3|t|Ulm\n", "line 3"),
        ("markup", "Ulm\n\nWaco</e>\nrose\n\nUlm\n", "line 3"),
        ("markup", 'Ulm\n\n<e id="x">Waco\n\nUlm\n', "line 3"),
        ("iexml", f"<a><doc>Ulm</doc><doc>{'<b>' * 70}{'</b>' * 70}</doc><doc>Ulm</doc></a>", "document 2"),
        ("bioc-json", "\n".join([bioc(1, 0), bioc(2, 1), bioc(3, 0)]), "document 2"),
        ("bioc-json", "\n".join([bioc(1, 0), "{", bioc(3, 0)]), "line 2"),
        ("bioc-xml", f"<collection>{bioc_xml(0)}{bioc_xml(1)}{bioc_xml(0)}</collection>", "document 1"),
    ],
    ids=count(),
)
def test_a_bad_document_spares_its_neighbours(sample, input_format, data, place):
    stream = io.BytesIO(data.encode(errors="surrogateescape"))

    output, (message,), tally = linked(sample, stream, input_format=input_format)

    assert [json.loads(line)["text"] for line in output.splitlines()] == ["Ulm", "Ulm"]
    assert message.startswith(f"Skipped the stream, {place}: ")
    assert (tally.documents, tally.skipped) == (2, 1)


@given(st.lists(st.booleans(), max_size=12).filter(any))
def test_every_line_is_either_linked_or_reported(sample, are_good):
    data = "\n".join(
        json.dumps({"id": n, "text": "Ulm" if good else None}) for n, good in enumerate(are_good, 1)
    )

    output, messages, _ = linked(sample, io.BytesIO(data.encode()), input_format="jsonl")

    assert [json.loads(line)["id"] for line in output.splitlines()] == [
        n for n, g in enumerate(are_good, 1) if g
    ]
    assert [message.split(":")[0] for message in messages] == [
        f"Skipped the stream, line {n}" for n, good in enumerate(are_good, 1) if not good
    ]


def test_a_document_that_the_format_cannot_carry_is_skipped(sample):
    output, (message,), _ = linked(sample, [Document("Ulm\f"), Document("Waco")], output_format="rdfxml")

    assert "input 1" in message and "U+000C" in message
    assert (b"Ulm" in output, b"Waco" in output) == (False, True)


def test_a_document_that_trips_the_linker_up_is_skipped(sample):
    unsortable = Document("Ulm")
    object.__setattr__(unsortable, "mentions", (None,))

    _, (message,), tally = linked(sample, [Document("Waco"), unsortable, Document("Ulm")])

    assert "input 2: DoSeR failed" in message
    assert tally.documents == 2


def test_a_folder_is_read_in_the_order_of_its_names(sample, tmp_path):
    (tmp_path / "in/b").mkdir(parents=True)
    for name, data in {"c.txt": b"Waco", "b/z.txt": b"Ulm", "a.txt": b"\xff", ".hidden": b"Paris"}.items():
        (tmp_path / "in" / name).write_bytes(data)

    output, (message,), _ = linked(sample, tmp_path / "in")

    assert [json.loads(line)["text"] for line in output.splitlines()] == ["Ulm", "Waco"]
    assert "a.txt" in message
    with pytest.raises(InputError, match="in the input folder"):
        link_corpus(sample, tmp_path / "in", tmp_path / "in/out.jsonl")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("b.jsonl", b"a,b\n" * 500, "b.jsonl, line 1: this is not valid JSON"),
        ("b.ttl", b'{"text": "Ulm"}', "not valid Turtle"),
        ("b.jsonl.gz", gzip.compress(b'{"text": "Ulm"}\n')[:-9], "cut short"),
    ],
    ids=count(),
)
def test_a_wrong_file_stops_the_run_even_after_a_good_one(sample, tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)

    with pytest.raises(InputError, match=message):
        linked(sample, [Document("Ulm"), tmp_path / name])


def test_the_output_never_replaces_an_input_that_a_generator_names(sample, lines, tmp_path):
    (file := tmp_path / "in.jsonl").write_bytes(lines(1))

    with pytest.raises(InputError, match="also an input"):
        link_corpus(sample, iter([file]), file)
    assert file.read_bytes() == lines(1)


@pytest.mark.parametrize("workers", [1, 2])
def test_reading_stays_only_a_few_batches_ahead(sample, lines, workers):
    stream, leads = io.BytesIO(lines(800)), []

    def progress(step, done, total):
        assert total == len(stream.getvalue())
        leads.append(stream.tell() - done)

    linked(sample, [stream], input_format="jsonl", workers=workers, progress=progress)

    assert len(leads) > 25
    assert max(leads) < 2_000_000
    assert leads[-1] == 0


def test_workers_store_in_order_and_answer_with_corrections(sample_dir, lines, tmp_path):
    linker = Linker.open(shutil.copytree(sample_dir, tmp_path / "linker"))
    (receipt,) = linker.results.add(linker.link(Document("Einstein left Ulm.", id="own")))
    linker.results.correct(receipt.key, KB + "Waco", span=(14, 17))
    data = lines(200) + b'{"id": "own", "text": "Einstein left Ulm."}'

    output, _, tally = linked(linker, io.BytesIO(data), input_format="jsonl", store=True, workers=2)

    assert tally.stored == {"stored": 70, "superseded": 130, "unchanged": 1}
    assert linker.results.title("urn:doser:document:0#")[0] == json.loads(lines(1, 140))["text"]
    assert json.loads(output.splitlines()[-1])["mentions"][-1]["entity"] == KB + "Waco"


def test_the_example_of_the_manual_runs():
    page = (Path(__file__).parents[2] / "docs/large-corpora.md").read_text()

    exec(page.split("```python\n")[1].split("```")[0], {})


@pytest.mark.parametrize("output_format", ["turtle", "rdfxml", "json-ld"])
def test_a_table_that_is_given_twice_is_described_once(sample, output_format):
    table = sample.link_table([["City"], ["Ulm"], ["Waco"]], "City")
    write_documents([sample.link("Ulm"), table], output_format, whole := io.BytesIO())

    assert linked(sample, [Document("Ulm"), table, table], output_format=output_format)[0] == whole.getvalue()
