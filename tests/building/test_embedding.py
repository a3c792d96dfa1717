from itertools import pairwise

import numpy as np
import pytest

from linker import PRESETS, Settings
from linker.building.walks import deepwalk_walks, jump_probabilities, random_walks
from linker.index.context_vectors import ContextEncoder
from linker.index.ragged import Ragged
from linker.index.words import key_of

ID = "http://shop.example/id/"
STAR_WITH_TAIL = Ragged.of_rows([[1, 2, 3], [0], [0], [0, 4], [3], []])


def cosine(linker, one, other):
    vectors = linker.index.vectors[
        np.array([linker.index.entities.number(ID + name) for name in (one, other)])
    ]
    return vectors[0] @ vectors[1]


def test_jumps_follow_the_inverse_edge_frequency():
    frequencies = np.log([4 / 3, 4 / 1, 4 / 1, 4 / 2, 4 / 1, 1])

    assert jump_probabilities(STAR_WITH_TAIL) == pytest.approx(frequencies / frequencies.sum())


def test_a_walk_follows_edges_and_jumps_a_tenth_of_the_time():
    walks = np.vstack(list(random_walks(STAR_WITH_TAIL, 300_000, seed=1)))
    after_the_hub = walks[:, 1:][walks[:, :-1] == 0]

    expected = 0.9 * np.array([0, 1, 1, 1, 0, 0]) / 3 + 0.1 * jump_probabilities(STAR_WITH_TAIL)
    assert walks.size == 300_000
    assert np.bincount(after_the_hub, minlength=6) / len(after_the_hub) == pytest.approx(expected, abs=0.01)


def test_entities_that_share_a_hidden_node_are_related(build):
    linker = build("".join(f':e{n} rdfs:label "E{n}" ; ex:category :c{n % 3} . ' for n in range(30)))

    assert len(linker.index.vectors) == 30
    assert cosine(linker, "e0", "e3") > 0.5 > cosine(linker, "e0", "e1")


def test_entities_that_are_annotated_together_are_related(build, corpus):
    groups = [[f"e{n}" for n in range(start, 12, 3)] for start in range(3)]
    documents = [(" ".join(group), {name: name for name in group}) for group in groups] * 30

    linker = build("".join(f':e{n} rdfs:label "e{n}" . ' for n in range(12)), corpus=corpus(documents))

    assert cosine(linker, "e0", "e3") > 0.5 > cosine(linker, "e0", "e1")


def test_the_thesis_preset_trains_its_dimensions(build):
    linker = build(
        f':a rdfs:label "A" ; ex:near :b ; rdfs:comment "{"tall tree " * 9}" . :b rdfs:label "B" .',
        settings=PRESETS["thesis"],
        methods="doser",
    )

    assert linker.index.vectors.matrix.shape == (3, 400)
    assert ContextEncoder(linker.index.context_vectors).encode(["tall", "tree"]).shape == (1000,)


def test_a_context_is_closest_to_the_description_that_it_echoes(sample):
    contexts, entities = sample.index.context_vectors, sample.index.entities
    described = contexts.entities.rows.nonzero()[0]
    encoder = ContextEncoder(contexts)

    nearest = [
        described[
            (contexts.entities[described] @ encoder.encode(key_of(entities.descriptions[e]).split())).argmax()
        ]
        for e in described
    ]

    assert (nearest == described).mean() > 0.8


def test_deepwalk_starts_equally_often_from_each_node_and_never_jumps():
    walks = np.vstack(list(deepwalk_walks(STAR_WITH_TAIL, 1000, seed=1)))

    assert np.bincount(walks[:, 0]).tolist() == [20] * 5
    assert all(after in STAR_WITH_TAIL[before] for walk in walks for before, after in pairwise(walk))


@pytest.mark.parametrize("choice", ["cbow", "deepwalk"])
def test_another_architecture_or_walk_gives_other_vectors_that_relate_the_same_entities(build, choice):
    triples = "".join(f':e{n} rdfs:label "E{n}" ; ex:category :c{n % 3} . ' for n in range(30))
    usual = np.array(build(triples).index.vectors.matrix)

    linker = build(triples, settings=Settings(**{choice: True}))

    assert not np.allclose(linker.index.vectors.matrix, usual)
    assert cosine(linker, "e0", "e3") > 0.5 > cosine(linker, "e0", "e1")


def test_the_default_settings_keep_the_key_of_stages_already_stored():
    assert repr(Settings()) == (
        "Settings(dimensions=64, window=5, negatives=5, epochs=1, steps_per_edge=5, context_dimensions=100, "
        "context_epochs=10, context_min_count=2, context_word_order=False, seed=1)"
    )
