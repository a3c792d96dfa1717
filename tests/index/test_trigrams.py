import random

import pytest

from linker.index import trigrams
from linker.index.trigrams import Trigrams


@pytest.fixture
def crowded(monkeypatch):
    """As in a lexicon of millions, where the postings of a few trigrams use a search's allowance up."""
    monkeypatch.setattr(trigrams, "_MANY_KEYS", 0)
    monkeypatch.setattr(trigrams, "_POSTINGS_READ", 10)


def test_a_key_with_two_letters_swapped_is_found_among_many_alike(crowded):
    chance = random.Random(1)
    words = ["".join(chance.choices("aeioulnrst", k=7)) for _ in range(100)]
    keys = sorted({" ".join(chance.sample(words, 2)) + " " for _ in range(3000)})
    slips = [key[:3] + key[4] + key[3] + key[5:] for key in keys[::10]]

    nearest = Trigrams.of(keys).nearest(slips, 8)

    assert sum(10 * number in found for number, found in enumerate(nearest)) >= 0.95 * len(slips)


def test_a_key_that_shares_one_trigram_or_none_is_no_fault(crowded):
    nearest = Trigrams.of(["alder ", "birch "]).nearest(["alx ", "zzz ", ""], 8)

    assert [found.tolist() for found in nearest] == [[0], [], []]
