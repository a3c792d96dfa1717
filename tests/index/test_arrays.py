import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linker.index import storage
from linker.index.arrays import best_of_groups, stable_order
from linker.index.ragged import Ragged, Strings

PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)))


def columns(pairs):
    return np.array(pairs, np.int64).reshape(-1, 2).T


@given(PAIRS)
def test_rows_hold_each_value_once_in_the_preferred_order(pairs):
    rows = Ragged.of_pairs(*columns(pairs), 5, preference=np.arange(10))

    expected = [sorted({value for row, value in pairs if row == wanted}, reverse=True) for wanted in range(5)]
    assert [rows[row].tolist() for row in range(5)] == expected
    assert rows.gather(np.array([3, 1]), limit=2)[1].tolist() == expected[3][:2] + expected[1][:2]


@given(PAIRS)
def test_the_best_of_each_group_come_first(pairs):
    best = best_of_groups(*columns(pairs), limit=2)

    ranked = sorted(range(len(pairs)), key=lambda place: -pairs[place][1])
    assert best.tolist() == [p for group in range(5) for p in [p for p in ranked if pairs[p][0] == group][:2]]


def test_saved_strings_load_unchanged(tmp_path):
    storage.save(Strings.of(["", "Ulm", "東京"]), tmp_path)

    assert list(storage.load(Strings, tmp_path)) == ["", "Ulm", "東京"]


@given(st.integers(0, 2**32), st.sampled_from([4, 20, 31]), st.sampled_from([4, 32]))
def test_the_fast_order_is_a_stable_argsort(seed, high_bits, low_bits):
    random = np.random.default_rng(seed)
    codes = random.integers(1 << high_bits, size=3000) << 32 | random.integers(1 << low_bits, size=3000)

    assert (stable_order(codes) == codes.argsort(kind="stable")).all()
