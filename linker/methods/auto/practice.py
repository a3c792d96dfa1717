"""Annotated documents made up from the KB itself, which adapt the ranker where no corpus does.

A document is the names of entities along a few short walks. Some of those names are then hidden
from the search, so that their entities must be found through other synonyms.
"""

import numpy as np

from kb_store.identifiers import without_qualifier
from linker.index.arrays import Floats
from linker.index.corpus import Annotated, Annotation
from linker.index.index import Index
from linker.index.lexicon import LONGEST_NAME
from linker.index.words import key_of

_WALKS_PER_DOCUMENT = 3
_LONGEST_WALK = 4
_NEIGHBOURS_CONSIDERED = 200
_ZIPF_EXPONENT = 0.6
_MENTIONED = 0.6
_HIDDEN = 0.3
_BY_LABEL = 0.6
_BETWEEN_NAMES = " " * 40


def practice_documents(index: Index, count: int, seed: int) -> tuple[list[Annotated], set[str]]:
    """Return the documents, and the keys to hide."""
    random, entities = np.random.default_rng(seed), index.entities
    odds = mention_odds(index)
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
            name = as_written(entities.names[number])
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


def mention_odds(index: Index) -> Floats:
    """Return how often each entity is taken to be mentioned: by Zipf's law over its ranks."""
    odds: Floats = 10 ** (_ZIPF_EXPONENT * index.traits.fame.mean(axis=1, dtype=np.float64))
    return odds


def as_written(name: str) -> str:
    return without_qualifier(name)[:LONGEST_NAME]
