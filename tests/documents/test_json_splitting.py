import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker.documents.reading import outcomes_of, parse_documents, split_documents
from sparql.errors import InputError

TEXTS = st.text('"\\[]{},\n é', max_size=8)
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
    max_leaves=4,
)


@given(
    st.lists(st.fixed_dictionaries({"text": TEXTS, "more": VALUES}), max_size=4),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
)
def test_an_array_gives_its_items_wherever_a_block_ends(documents, indent, block):
    data = json.dumps(documents, indent=indent, ensure_ascii=False).encode()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("linker.documents.json_splitting._BLOCK", block)
        assert [each.json_object for each in parse_documents(data, "jsonl", name="in")] == documents


def test_an_array_is_read_as_it_is_needed():
    file = io.BytesIO(json.dumps([{"text": "Ulm" * 100}] * 10_000).encode())

    [first] = outcomes_of(next(iter(split_documents(file, "jsonl", "in"))))

    assert first.text == "Ulm" * 100
    assert file.tell() < 100_000


@pytest.mark.parametrize(
    ("limit", "input_format", "start"),
    [
        ("json_splitting.MAX_DOCUMENT_BYTES", "jsonl", b'{"text": "'),
        ("json_splitting.MAX_DOCUMENT_BYTES", "jsonl", b'[{"text": "'),
        ("reading.MAX_NIF_BYTES", "turtle", b"#"),
        ("text_reading.MAX_TEXT_BYTES", "text", b""),
    ],
)
def test_what_is_held_whole_has_a_limit(monkeypatch, limit, input_format, start):
    monkeypatch.setattr(f"linker.documents.{limit}", 1 << 20)

    with pytest.raises(InputError, match=r"^in.* over the limit of 1 MB"):
        parse_documents(start + b"a" * (3 << 20), input_format, name="in")
