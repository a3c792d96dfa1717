import json

import pytest

from linker.documents.model import Candidate, Mention
from linker.documents.reading import parse_documents, read_documents
from sparql.errors import InputError


def read(data):
    return parse_documents(data if isinstance(data, bytes) else json.dumps(data).encode(), "jsonl", name="in")


def test_gold_and_candidates_are_read_but_settle_nothing():
    mentions = [{"start": 0, "end": 3, "entities": [], "candidates": ["a:b"]}, {"start": 1.0, "end": 2.0}]

    [document] = read({"text": "Ulm", "mentions": mentions})

    assert document.mentions == (Mention(0, 3, ("a:b",), (), settled=False), Mention(1, 2))


def test_absent_mentions_differ_from_no_mentions_in_a_file_from_windows():
    data = b'\xef\xbb\xbf{"text": "a"}\r\n\r\n{"text": "b", "mentions": []}\r\n'

    assert [document.mentions for document in read(data)] == [None, ()]


@pytest.mark.parametrize("value", [{"text": "Ulm"}, [{"text": "Ulm"}]])
def test_indented_json_is_read_as_a_whole(value):
    assert [document.text for document in read(json.dumps(value, indent=2).encode())] == ["Ulm"]


def test_documents_come_before_later_lines_are_parsed(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ulm"}\n{"text"\n')
    documents = read_documents(tmp_path / "a.jsonl")

    assert next(documents).text == "Ulm"
    with pytest.raises(InputError, match=r"a\.jsonl, line 2: this is not valid JSON"):
        next(documents)


@pytest.mark.parametrize("identifier", [7, 0, None, "x y", "\ud83d", ["a", 1], {"k": True}])
def test_the_callers_keys_come_back(linked, written, identifier):
    given = {"id": identifier, "year": 1999, "text": "Ulm", "mentions": [{"start": 0, "end": 3, "by": "me"}]}

    answer = json.loads(written([linked(*read(given), label="Ulm (city)")], "jsonl"))

    ours = {"text": "Ulm", "entity": "http://kb.example/Ulm", "confidence": 0.75, "label": "Ulm (city)"}
    assert answer == given | {"mentions": [given["mentions"][0] | ours]}


def test_our_output_can_be_linked_again_and_keeps_nothing_stale(linked, written):
    ranking = (Candidate("a:b", "B", 0.5, {"name": 1.0}),)
    first = written([linked(*read({"text": "Ulm"}), (0, 3), label="B", ranking=ranking)], "jsonl")
    second = written([linked(*read(first), entity=None, confidence=0)], "jsonl")

    assert json.loads(first)["mentions"][0]["ranking"] == [
        {"entity": "a:b", "label": "B", "confidence": 0.5, "evidence": {"name": 1.0}}
    ]
    assert json.loads(second)["mentions"] == [
        {"start": 0, "end": 3, "text": "Ulm", "entity": None, "confidence": 0, "label": None}
    ]


def test_a_recognisers_label_survives_being_linked_twice(linked, written):
    data = {"text": "Ulm", "mentions": [{"start": 0, "end": 3, "label": "LOC"}]}
    for label in ("first", "second"):
        data = json.loads(written([linked(*read(data), label=label)], "jsonl"))

    assert (data["mentions"][0]["label"], data["mentions"][0]["entity_label"]) == ("LOC", "second")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"Ulm"', "not a document"),
        ('{"body": "Ulm"}', 'no "text" among the keys .*body'),
        ('{"text": 5}', "Give a string"),
        ('{"text": "a\\ud83d"}', "lone surrogate, U.D83D, at offset 1"),
        ('{"text": "Ulm", "mentions": {}}', "Give a list"),
        ('{"text": "Ulm", "mentions": [[0, 3]]}', "mention 1: .* not a mention"),
        ('{"text": "Ulm", "mentions": [{"start": 0}]}', '"end" is missing'),
        ('{"text": "Ulm", "mentions": [{"start": false, "end": 3}]}', '"start" is false'),
        ('{"text": "Ulm", "mentions": [{"start": 2, "end": 2}]}', "start < end"),
        ('{"text": "Ulm", "mentions": [{"start": 0, "end": 4}]}', "outside the text"),
        ('{"text": "Ulm", "mentions": [{"start": 0, "end": 2, "text": "Ulm"}]}', 'at 0..2 is "Ul"'),
        ('{"text": "Ulm", "mentions": [{"start": 0, "end": 3, "entities": "a:b"}]}', "list of IRIs"),
        pytest.param('{"id": ' + "9" * 5000 + "}", "number is too long", id="long number"),
        pytest.param('{"a":' * 5000, "nested more than 64", id="deep"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(InputError, match=f"in, line 3: .*{cause}"):
        read(b'{"text": "fine"}\n\n' + line.encode())
