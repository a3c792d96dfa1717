"""Annotated documents made up from the KB itself, which adapt the ranker where no corpus does.

A document is the names of entities along a few short walks. Some of those names are then hidden
from the search, so that their entities must be found through other synonyms.
"""

import re

import numpy as np

from linker.index.arrays import Floats
from linker.index.corpus import Annotated, Annotation
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME
from linker.index.words import WORD, key_of

_WALKS_PER_DOCUMENT = 3
_LONGEST_WALK = 4
_NEIGHBOURS_CONSIDERED = 200
_ZIPF_EXPONENT = 0.6
_MENTIONED = 0.6
_HIDDEN = 0.3
_BY_LABEL = 0.6
_ECHOES = 0.6
_NAMESAKE = 0.4
"""How often a text that shares no word with the description is about someone else."""
_QUALIFIER = re.compile(r"(?<=\S) \([^()]+\)$")
_BETWEEN_NAMES = " " * 40


def practice_documents(index: Index, count: int, seed: int) -> tuple[list[Annotated], set[str]]:
    """Return the documents, and the keys to hide."""
    random, entities = np.random.default_rng(seed), index.entities
    odds = 10 ** (_ZIPF_EXPONENT * index.traits.fame.mean(axis=1, dtype=np.float64))
    topics = random.choice(len(entities), (count, _WALKS_PER_DOCUMENT), p=odds / odds.sum())
    odds = np.append(odds, np.full(len(entities.graph) - len(entities), odds.mean()))
    documents = []
    hidden_keys: dict[str, bool] = {}
    for starts in topics.tolist():
        text, annotations = "", []
        for entity in dict.fromkeys(node for start in starts for node in _walk(index, start, odds, random)):
            label, end = entities.named.offsets[entity : entity + 2].tolist()
            hide = end - label > 1 and random.random() < _HIDDEN
            number = (
                label if not hide and random.random() < _BY_LABEL else int(random.integers(label + hide, end))
            )
            name = _QUALIFIER.sub("", entities.names[number])[:LONGEST_NAME]
            if hidden_keys.setdefault(key_of(name), hide) == hide:
                annotations.append(Annotation(len(text), len(text) + len(name), (entity,)))
                text += name + _BETWEEN_NAMES
        documents.append(Annotated(text, tuple(annotations)))
    return documents, {key for key, hide in hidden_keys.items() if hide}


def _walk(index: Index, node: int, odds: Floats, random: np.random.Generator) -> list[int]:
    visited = [node]
    for _ in range(random.integers(_LONGEST_WALK + 1)):
        if len(neighbours := index.entities.graph[node][:_NEIGHBOURS_CONSIDERED]):
            node = int(random.choice(neighbours, p=odds[neighbours] / odds[neighbours].sum()))
            if node < len(index.entities) and random.random() < _MENTIONED:
                visited.append(node)
    return visited


def described_documents(index: Index, count: int, seed: int) -> list[Annotated]:
    """Return short texts of one name amid words of descriptions: some of its own, or only of others.

    Real corpora are long texts about well-known things, and never show what a few words are worth.
    """
    random, entities = np.random.default_rng(seed), index.entities
    described = index.traits.descriptions.terms.lengths().nonzero()[0]
    if len(described) < 3:
        return []
    odds = 10 ** (_ZIPF_EXPONENT * index.traits.fame[described].mean(axis=1, dtype=np.float64))
    documents = []
    for entity, other in random.choice(described, (count, 2), p=odds / odds.sum()).tolist():
        label, end = entities.named.offsets[entity : entity + 2].tolist()
        name = _QUALIFIER.sub("", entities.names[int(random.integers(label, end))])[:LONGEST_NAME]
        own, foreign = (
            [w for w in WORD.findall(entities.descriptions[e]) if w.islower()] for e in (entity, other)
        )
        echoes = random.random() < _ECHOES
        first = random.integers(max(len(own) - 3, 1))
        words = [*own[first : first + random.integers(2, 6) * echoes], *foreign[: random.integers(2, 8)]]
        means_it = echoes or random.random() > _NAMESAKE
        documents.append(
            Annotated(" ".join([name, *words]), (Annotation(0, len(name), (entity,) * means_it),))
        )
    return documents
