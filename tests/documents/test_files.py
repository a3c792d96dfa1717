import bz2
import gzip
import lzma

import pytest

from linker.documents.model import Document
from linker.documents.reading import parse_documents, read_documents
from linker.documents.storing import stored_form
from sparql.errors import InputError


@pytest.mark.parametrize(
    ("name", "output_format", "pack"),
    [
        ("a.JSONL", "jsonl", bytes),
        ("a.ndjson.GZ", "jsonl", gzip.compress),
        ("a.json", "jsonl", bytes),
        ("a.ttl.bz2", "turtle", bz2.compress),
        ("a.nif", "nif", lambda data: b"\xef\xbb\xbf" + data),
        ("a.nt.xz", "ntriples", lzma.compress),
        ("a.rdf", "rdfxml", bytes),
        ("a.xml", "rdfxml", lambda data: data.replace(b"\n", b"\r\n")),
        ("a.jsonld", "json-ld", bytes),
    ],
)
def test_the_suffix_tells_the_format(tmp_path, linked, written, name, output_format, pack):
    path = tmp_path / name
    path.write_bytes(pack(written([linked(Document("Rain\non Ulm"), (8, 11))], output_format)))

    [document] = read_documents(path)

    assert document.text == "Rain\non Ulm"
    assert [(mention.start, mention.end) for mention in document.mentions] == [(8, 11)]


def test_plain_text_keeps_its_line_ends_and_loses_its_byte_order_mark(tmp_path):
    path = tmp_path / "notes.md"
    path.write_bytes("\ufeffKöln\r\nUlm\n".encode())

    assert [(each.text, each.mentions) for each in read_documents(path)] == [("Köln\r\nUlm\n", None)]


def test_a_named_format_overrules_the_suffix(tmp_path):
    path = tmp_path / "cells.csv"
    path.write_text("Ulm,Bonn")

    assert next(read_documents(path, "text")).text == "Ulm,Bonn"
    with pytest.raises(InputError, match="this is a table"):
        next(read_documents(path))


def test_text_files_of_one_name_get_different_iris(tmp_path, linked):
    keys = set()
    for text in ("Ulm", "Rom"):
        (tmp_path / text).mkdir()
        (tmp_path / text / "my notes.txt").write_text(text)
        keys.add(stored_form(linked(*read_documents(tmp_path / text / "my notes.txt"))).key)

    assert len(keys) == 2
    assert not any(tmp_path.name in key for key in keys)


@pytest.mark.parametrize("input_format", ["text", "jsonl", "turtle"])
def test_undecodable_bytes_are_reported_with_their_line(input_format):
    with pytest.raises(InputError, match="body, line 2: the byte 0xF6 is not valid UTF-8"):
        parse_documents("\nKöln".encode("latin-1"), input_format, name="body")


def test_missing_and_truncated_files_are_named(tmp_path):
    (tmp_path / "cut.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Ulm"}\n')[:-6])

    for name in ("absent.txt", "cut.jsonl.gz"):
        with pytest.raises(InputError, match=name):
            list(read_documents(tmp_path / name))


def test_an_unknown_format_lists_the_known_ones(written):
    with pytest.raises(InputError, match="jsonl, text, page, nif"):
        parse_documents(b"", "pdf", name="body")
    with pytest.raises(InputError, match="jsonl, nif"):
        written([], "pdf")
