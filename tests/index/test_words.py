import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker.index.text import Text
from linker.index.words import key_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Zürich", "ZURICH"),
        ("Łódź", "lodz"),
        ("Straße", "strasse"),
        ("IL1β", "IL-1 beta"),
        ("Crohn's disease", "Crohn diseases"),
        ("Crohn’s", "Crohn"),
        ("type II", "type 2"),
        ("myopathies", "myopathy"),
        ("e\u0301cole", "école"),
    ],
)
def test_variants_share_a_key(one, other):
    assert key_of(one) == key_of(other)


@pytest.mark.parametrize(
    ("one", "other"), [("1,2-diol", "12-diol"), ("Paris", "Pari"), ("कम", "काम"), ("U.S.", "U")]
)
def test_different_names_do_not(one, other):
    assert key_of(one) != key_of(other)


@given(st.text())
def test_the_words_of_any_text_stand_at_their_offsets(string):
    text = Text(string)

    assert [string[start:end] for start, end in zip(text.starts, text.ends, strict=True)] == text.words
    assert key_of(string).split(" ")[:-1] == text.stems
