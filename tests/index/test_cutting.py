from itertools import accumulate, pairwise

import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from linker.index.cutting import pieces_of, words_in

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
GREEK = r"\p{Greek}µ"
# Stored linkers hold words that were cut by this definition, which is too slow to use.
DEFINITION = regex.compile(
    rf"((?!(?<=\w ?['’])[sS]\b)[\p{{L}}--[{UNSPACED}{GREEK}]][[\p{{L}}\p{{M}}]--[{UNSPACED}{GREEK}]]*"
    r"(?:\+\+|#(?!\w))?|\p{N}+"
    rf"|[\p{{L}}&&[{UNSPACED}]]\p{{M}}*|[\p{{L}}&&[{GREEK}]][[\p{{L}}&&[{GREEK}]]\p{{M}}]*)",
    regex.VERSION1,
)
TELLING = st.sampled_from("sS'’ab #+_1²½Ⅷβµ漢ก\u0e31\u0301\u0345\u200dⓐé-\x80\x82")


def as_defined(text):
    """A soft hyphen is cut as an accent is. Older linkers parted words there, and spaces are overlooked."""
    pieces = DEFINITION.split(text.replace("\xad", "\u0301"))
    return [text[start:end] for start, end in pairwise(accumulate(map(len, pieces), initial=0))]


@settings(max_examples=1000)
@given(st.text(TELLING | TELLING | TELLING | st.characters(), max_size=10))
def test_any_text_is_cut_as_the_definition_says(text):
    assert pieces_of(text) == as_defined(text)
    assert words_in(text) == as_defined(text)[1::2]


def test_each_character_that_may_stand_for_itself_is_cut_as_the_definition_says():
    for character in map(chr, range(0x2100)):
        text = f"a{character}b {character}'s C#{character} 1{character}"
        assert pieces_of(text) == as_defined(text)
