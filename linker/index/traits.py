"""What the ranker knows of each entity, on scales that mean the same in every KB."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from marisa_trie import Trie

from linker.index.arrays import Floats, Ints, numbered, offsets_of, spans
from linker.index.entities import Entities
from linker.index.everyday import EverydayWords
from linker.index.lexicon import Lexicon
from linker.index.prominent import ProminentLabels
from linker.index.ragged import Ragged, Strings
from linker.index.terms import Bags
from linker.index.words import key_of, stem

NEIGHBOUR, TYPE, LABEL_WORD = CHANNELS = range(3)
_NEIGHBOURS_KEPT = 40
"""The best connected. An edge to a lesser node is still seen from that node's side."""
_TYPES_KEPT = 6
_DESCRIPTION_TERMS = 40
_NAME_TERMS = 16
_LARGEST_FAMILY = 60
_PROMINENT_LABELS = 10_000
_LEAST_SIZE = 1000
"""Rarities in a smaller KB are reckoned as if it had this many entities."""


@dataclass(frozen=True, slots=True)
class Traits:
    fame: Floats
    """Columns for popularity, degree and number of names. 6 for the first rank, 1 less for ten times it."""
    links: Ragged
    """What an entity can share with others: neighbours, then types, then the words of its label."""
    link_weights: Floats
    """The rarity of each link, from 0 to 1."""
    channel_starts: Ints
    """The first type's and the first word's number among the links."""
    descriptions: Bags
    name_words: Bags
    label_keys: Ints
    """In the KB's lexicon, or -1."""
    counterparts: Ragged
    """Namesakes in the same small unnamed group, such as one gene in several species."""
    bare_share: float
    """Of entities without an edge."""
    lower_case_words: Trie
    """The everyday stems that the KB itself writes in lower case somewhere."""
    crowding: float
    """The root of the share of everyday words that are names: how likely a match is to be chance."""
    prominent: ProminentLabels

    @classmethod
    def of(
        cls, entities: Entities, domains: Ints, names: Lexicon, words: Strings, everyday: EverydayWords
    ) -> Self:
        size, everyone = len(entities), np.arange(len(entities))
        label_keys = np.array([names.keys.get(key_of(label), -1) for label in entities.labels], np.int32)
        fame = np.empty((3, size))
        for domain in range(domains.max() + 1):
            if len(members := (domains == domain).nonzero()[0]):
                fame[:, members] = _fame_among(entities, members)
        channel_starts = np.cumsum([len(entities.graph), len(entities.classes)])
        links = _links(entities, names, label_keys, channel_starts)
        holders = np.bincount(links.values, minlength=channel_starts[1] + len(words))
        holders[: len(entities.graph)] = entities.graph.lengths()
        described = entities.descriptions.utf8.lengths().nonzero()[0]
        texts = (key_of(text).split() for text in entities.descriptions.take(described))
        senses, name_words = names.key_words.gather(names.senses.owners())
        prominent = np.argsort(-(fame[0] + fame[1]), kind="stable")[:_PROMINENT_LABELS]
        return cls(
            fame=fame.T.astype(np.float32, order="C"),
            links=links,
            link_weights=(1 - np.log(holders.clip(min=1)) / np.log(len(entities.graph) + _LEAST_SIZE)).astype(
                np.float32
            ),
            channel_starts=channel_starts,
            descriptions=Bags.of_texts(described, texts, size, _DESCRIPTION_TERMS, everyday),
            name_words=Bags.of(
                names.senses.values[senses], name_words, list(words), size, _NAME_TERMS, everyday
            ),
            label_keys=label_keys,
            counterparts=_counterparts(entities, label_keys),
            bare_share=float((entities.graph.lengths(everyone) == 0).mean()),
            lower_case_words=_lower_case_words(entities, everyday),
            crowding=float(np.sqrt(np.mean([f"{stem} " in names.keys for stem in everyday.stems]))) * 2,
            prominent=ProminentLabels.of(entities.labels.take(prominent)),
        )

    def channels(self, links: Ints) -> Ints:
        channels: Ints = np.add(*(links >= start for start in self.channel_starts), dtype=np.int64)
        return channels


def smallness(size: int) -> float:
    """Return 0 for a KB of 30,000 entities or more, and 1 for one of 30."""
    return max(0.0, float(np.log10(30_000 / max(size, 1))) / 3)


def _lower_case_words(entities: Entities, everyday: EverydayWords) -> Trie:
    pieces = {
        piece for texts in (entities.names, entities.descriptions) for text in texts for piece in text.split()
    }
    stems = (stem(piece.rstrip(".,;")) for piece in pieces if piece.islower())
    return Trie({found for found in stems if found in everyday.stems})


def _fame_among(entities: Entities, members: Ints) -> list[Floats]:
    """Ranks count within a domain: a disease is not obscure because towns have populations."""
    popularity = entities.popularity[members]
    degree, names = _fame(entities.graph.lengths(members)), _fame(entities.named.lengths(members))
    return [_fame(popularity) if popularity.max() >= 0 else (degree + names) / 2, degree, names]


def _fame(values: Ints | Floats) -> Floats:
    at_least_as_high = len(values) - np.sort(values).searchsorted(values)
    fame: Floats = (6 - np.log10(at_least_as_high)).clip(min=0)
    return fame


def _links(entities: Entities, names: Lexicon, label_keys: Ints, channel_starts: Ints) -> Ragged:
    everyone, labelled = np.arange(len(entities)), (label_keys >= 0).nonzero()[0]
    of_neighbours, neighbours = entities.graph.gather(everyone, _NEIGHBOURS_KEPT)
    of_types, types = entities.types.gather(everyone, _TYPES_KEPT)
    of_words, words = names.key_words.gather(label_keys[labelled])
    owners = np.concatenate([of_neighbours, of_types, labelled[of_words]])
    links = np.concatenate([neighbours, types + channel_starts[0], words + channel_starts[1]])
    order = owners.argsort(kind="stable")
    return Ragged(offsets_of(np.bincount(owners, minlength=len(entities))), links[order].astype(np.int32))


def _counterparts(entities: Entities, label_keys: Ints) -> Ragged:
    hidden = np.arange(len(entities), len(entities.graph))
    families, members = entities.graph.gather(hidden[entities.graph.lengths(hidden) <= _LARGEST_FAMILY])
    families, members = families[members < len(entities)], members[members < len(entities)]
    groups, group_of = numbered(families << 32 | (label_keys[members] + 1))
    grouped = Ragged.of_pairs(group_of, members, len(groups))
    ours, places = spans(grouped.offsets[group_of], grouped.lengths(group_of))
    ours, theirs = members[ours], grouped.values[places]
    return Ragged.of_pairs(ours[ours != theirs], theirs[ours != theirs], len(entities))
