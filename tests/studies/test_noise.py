import numpy as np
import pytest

from linker.building.gaps import with_gaps_filled
from linker.building.knowledge import Knowledge
from linker.index.arrays import LOW
from linker.studies.corpora import sampled
from linker.studies.noise import mistaken, with_noisy_relations


def edges(entities):
    graph = entities.graph
    return {frozenset(pair) for pair in zip(graph.owners().tolist(), graph.values.tolist(), strict=True)}


def knowledge_of(linker):
    index = linker.index
    return Knowledge(index.entities, index.federation, index.relations, None, None)


def genes(species_of):
    triples = (f':g{n} rdfs:label "G{n}" ; ex:species :s{species_of(n)} . ' for n in range(900))
    return "".join(triples) + "".join(f':s{n} rdfs:label "S{n}" . ' for n in range(3))


def test_a_wrong_entity_is_drawn_by_a_normal_law_over_its_rank():
    random = np.random.default_rng(0)

    drawn = [mistaken([7], [0, 7, 1, 2, 3, 4, 5], 100, random) for _ in range(5000)]

    odds = np.exp(-np.array([0, 1, 4, 9, 16, 25]) / 20)
    assert np.bincount(drawn) / len(drawn) == pytest.approx(odds / odds.sum(), abs=0.02)


def test_a_name_without_rivals_gets_another_entity_of_the_kb():
    random = np.random.default_rng(0)

    assert {mistaken([1], [1], 3, random) for _ in range(50)} == {0, 2}


def test_a_larger_sample_holds_the_smaller_in_the_order_of_the_corpus():
    few, more = (list(sampled(share, seed=0)(lambda: range(100))) for share in (0.1, 0.5))

    assert (len(few), len(more)) == (10, 50)
    assert set(few) < set(more)
    assert more == sorted(more)


def test_noise_moves_its_share_of_edges_alike_in_the_graph_and_the_relations(build):
    clean = knowledge_of(build(genes(lambda n: n // 300)))

    noisy = with_noisy_relations(clean, 0.25, seed=0)

    assert len(edges(clean.entities) - edges(noisy.entities)) == pytest.approx(225, abs=35)
    pairs = noisy.relations.pairs
    assert {frozenset((pair >> 32, pair & LOW)) for pair in pairs.tolist()} == edges(noisy.entities)
    assert noisy.entities.in_degree.sum() == len(pairs)


def test_lost_edges_to_hubs_are_guessed_from_neighbouring_iris(build):
    clean = knowledge_of(build(genes(lambda n: n // 300)))
    noisy = with_noisy_relations(clean, 0.25, seed=0).entities

    mended = edges(with_gaps_filled(noisy))

    guessed, lost = mended - edges(noisy), edges(clean.entities) - edges(noisy)
    assert len(mended - edges(clean.entities)) < 0.8 * len(edges(noisy) - edges(clean.entities))
    assert len(guessed & lost) > 0.8 * len(lost)
    assert len(guessed - lost) < 0.05 * len(guessed)
    assert with_gaps_filled(clean.entities) is clean.entities


def test_nothing_is_guessed_where_iris_say_nothing_of_hubs(build):
    species = np.random.default_rng(0).integers(3, size=900)
    noisy = with_noisy_relations(knowledge_of(build(genes(species.__getitem__))), 0.25, seed=0).entities

    assert with_gaps_filled(noisy) is noisy
