import numpy as np
import pytest

from linker.studies.answers import about_amount, about_best, about_noise


def samples(percent, error=0.0):
    """The figure, then resamples that lie evenly within the error."""
    return np.r_[percent, np.linspace(percent - error, percent + error, 1000)] / 100


@pytest.mark.parametrize(
    ("whole", "verdict"),
    [(samples(82, 1), "Yes"), (samples(80.2, 0.5), "Hardly"), (samples(82, 4), "This gold cannot tell")],
)
def test_a_gain_counts_only_beyond_the_sampling_error(whole, verdict):
    answers = about_amount({"auto": {50: samples(80), 100: whole}})

    assert next(answers).startswith(f"Is more annotation worth it? {verdict}")


def test_noise_is_bearable_only_as_far_as_the_interval_rules_out_a_loss():
    figures = {0: samples(90), 10: samples(89, 1), 25: samples(88, 2), 50: samples(80, 2), 100: samples(9, 2)}

    assert [answer.partition(":")[0] for answer in about_noise({"auto": figures})] == [
        "How much noise can I bear? 10%",
        "At 25% this gold cannot tell",
        "At 50% it loses more",
    ]


def test_a_rival_is_named_only_where_it_clearly_leads():
    table = {"auto": {5: samples(70), 100: samples(80)}, "prior": {5: samples(75, 1), 100: samples(81, 3)}}

    _, rival = about_amount(table)

    assert rival.startswith("At 5%, prior beats auto by +5.0")


def test_the_best_is_not_told_from_those_within_the_error():
    table = {
        "lda": {20: samples(50, 1)},
        "bm25": {20: samples(58), 50: samples(60)},
        "pv-dm": {20: samples(59, 3)},
    }

    assert list(about_best(table)) == [
        "The best is bm25 at 50.",
        "This gold cannot tell it from: pv-dm at 20.",
    ]
