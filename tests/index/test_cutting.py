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


@settings(max_examples=1000)
@given(st.text(TELLING | TELLING | TELLING | st.characters(), max_size=10))
def test_any_text_is_cut_as_the_definition_says(text):
    assert pieces_of(text) == DEFINITION.split(text)
    assert words_in(text) == DEFINITION.findall(text)


def test_each_character_that_may_stand_for_itself_is_cut_as_the_definition_says():
    for character in map(chr, range(0x2100)):
        text = f"a{character}b {character}'s C#{character} 1{character}"
        assert pieces_of(text) == DEFINITION.split(text)
