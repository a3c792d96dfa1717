import io
import json

import numpy as np
import pytest

from linker import Document, InputError, to_graph, write_documents


def test_numpy_spans_can_be_written_as_json(sample):
    out = io.BytesIO()

    write_documents(sample.link("Ulm", np.array([[0, 3]])), "jsonl", out)

    assert json.loads(out.getvalue())["mentions"][0]["end"] == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([["Ulm"]], "link_all"),
        ([b"Ulm"], "decode bytes"),
        (["Ulm", (0, 3)], r"such as \[\(0, 3\)\]"),
        (["Ulm", [(0, 3, "LOC")]], "pairs"),
        (["Ulm", [(0, 2.5)]], "Use integers"),
    ],
)
def test_an_argument_of_the_wrong_shape_is_explained(sample, arguments, message):
    with pytest.raises(InputError, match=message):
        sample.link(*arguments)


def test_a_document_takes_no_bytes():
    with pytest.raises(InputError, match="Give a str"):
        Document(b"Ulm")


def test_one_result_makes_a_graph_as_a_list_of_one_does(sample):
    result = sample.link("Ulm", [(0, 3)])

    assert set(to_graph(result)) == set(to_graph([result])) != set()
