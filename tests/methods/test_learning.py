from dataclasses import replace

import numpy as np
import pytest

from linker.index.network import Models, Network, shipped_weights
from linker.methods.auto.features import LATER_PASSES
from linker.methods.learning.features import Features, probabilities
from linker.methods.learning.fitting import Examples, Schedule, fit, new_network

FEATURES = Features.of({"kind": "+useful -misleading ~gate"})
SCHEDULE = Schedule(epochs=30, rate=0.03, pull=1e-5)


def examples(count, seed):
    """Two rows an example, with true log odds of 2 * useful + misleading."""
    random = np.random.default_rng(seed)
    features, groups = random.normal(size=(2 * count, 3)).astype(np.float32), np.arange(count).repeat(2)
    truth = probabilities(groups, features @ [0, 2, 1], count)
    drawn = (random.random((count, 1)) > truth.reshape(-1, 2).cumsum(axis=1)).sum(axis=1)
    return (
        Examples.of(features, groups, np.tile([0, 1], count) == drawn[groups], np.ones(count)),
        groups,
        truth,
    )


def test_nil_competes_with_the_score_zero():
    assert probabilities(np.array([0, 0, 1]), np.log([2, 1, 4]), 2) == pytest.approx([0.5, 0.25, 0.8])


def test_fitting_recovers_the_true_probabilities():
    schedule = replace(SCHEDULE, keeps_signs=False)
    network = fit(new_network(FEATURES, 4, 0), FEATURES, examples(3000, 0)[0], schedule, is_new=True)
    unseen, groups, truth = examples(500, 1)

    assert np.abs(probabilities(groups, network.scores(unseen.features), 500) - truth).mean() < 0.03


def test_a_sign_holds_against_the_data():
    network = fit(new_network(FEATURES, 4, 0), FEATURES, examples(1000, 0)[0], SCHEDULE, is_new=True)
    features = examples(100, 1)[0].features

    assert (network.scores(features + np.float32([0, 0, 1])) <= network.scores(features) + 1e-5).all()


def test_more_evidence_never_lowers_a_shipped_score():
    network, random = Models.from_json(shipped_weights()).ranker.third, np.random.default_rng(0)
    features = random.random((500, len(LATER_PASSES.names)), np.float32)
    more = features + LATER_PASSES.signs * (random.random(features.shape) < 0.05)

    assert (network.scores(more) >= network.scores(features) - 1e-3).all()


def test_a_mean_network_scores_the_mean():
    members, features = [new_network(FEATURES, 4, seed) for seed in range(3)], examples(20, 0)[0].features

    expected = np.mean([member.scores(features) for member in members], axis=0)
    assert Network.mean(members).scores(features) == pytest.approx(expected, abs=1e-5)
