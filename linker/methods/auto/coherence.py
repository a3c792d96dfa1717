"""How well each candidate fits what the passage's other mentions probably mean.

No pair of candidates is ever compared. Each spreads its probability over its links, and reads back
what the others have left there, so the work grows with the number of candidates, not its square.
"""

import itertools

import numpy as np

from linker.index.arrays import LOW, Floats, Ints, group_max, group_sum, numbered, places_in, run_starts
from linker.index.traits import LABEL_WORD, TYPE
from linker.index.vectors import Vectors, unit_rows
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate

_HALF_CLOSENESS_GAP = 4
"""In code points. "Paris, Texas" has a gap of 2."""


class Coherence:
    def __init__(self, slate: Slate, links: Links, vectors: Vectors) -> None:
        self._slate, self._links, self._vectors = slate, links, vectors[slate.entities]
        # Forms with one key, such as "LONDON" and "London", must not vouch for each other.
        numbers: dict[tuple[int, str], int] = {}
        identities = zip(slate.passage_of_form.tolist(), slate.keys, strict=True)
        self._name_of_form = np.array(
            [numbers.setdefault(name, len(numbers)) for name in identities], np.int64
        )
        self._names = self._name_of_form[slate.forms]
        self._name_count = len(numbers)
        self._dilution = 1 / np.bincount(self._name_of_form)[self._names]
        # The first entries are the rows' entities, and the rest their links.
        self._rows = np.concatenate([np.arange(len(slate.entities)), links.rows])
        nodes = np.concatenate([slate.entities, links.in_passage & LOW])
        self._by_name, self._name_places = numbered(self._names[self._rows] << 32 | nodes)
        passage_of_name = np.zeros(len(numbers), np.int64)
        passage_of_name[self._name_of_form] = slate.passage_of_form
        self._passage_places = numbered(passage_of_name[self._by_name >> 32] << 32 | self._by_name & LOW)[1]
        partners, self._closeness = _adjacent_forms(slate)
        self._close = (self._closeness[slate.forms[self._rows]] > 0).nonzero()[0]
        self._partner_places = self._places(
            partners[slate.forms[self._rows[self._close]]], nodes[self._close]
        )
        self._container_places = self._places(slate.containers[slate.forms], slate.entities)

    def _places(self, forms: Ints, nodes: Ints) -> Ints:
        """Return where each form's name holds the node, counting from 1, or 0 if it does not."""
        places = places_in(self._by_name, self._name_of_form[forms] << 32 | nodes) + 1
        return np.where(forms >= 0, places, 0)

    def columns(self, probabilities: Floats) -> dict[str, Floats]:
        slate, links, size = self._slate, self._links, len(self._slate.entities)
        weights = probabilities * self._dilution
        is_it = group_sum(self._name_places[:size], weights, len(self._by_name))
        has_it = group_sum(self._name_places[size:], weights[links.rows], len(self._by_name))
        others_are, others_have = self._from_others(is_it), self._from_others(has_it)
        company = group_sum(slate.passage_of_row, weights, len(slate.passages))[slate.passage_of_row]
        company = (company - group_sum(self._names, weights, self._name_count)[self._names]).clip(min=0)

        entries = links.neighbours
        rows, rarity, shared = links.rows[entries], links.rarity[entries], others_have[size:][entries]
        above, below = group_sum(rows, others_are[size:][entries], size), others_have[:size]
        beside = np.log1p(group_sum(rows, np.log1p(shared) * rarity**2, size))
        linked, relatedness = np.log1p(above + below), self._relatedness(weights)
        alike = links.mean(others_have[size:]) / (company + 1)[:, None]
        return {
            "company": np.log1p(company) / 3,
            "same_entity": others_are[:size].clip(max=1),
            "chances_to_relate": np.log1p(np.bincount(rows, minlength=size)) * np.log1p(company) / 9,
            "above": np.log1p(above),
            "below": np.log1p(below),
            "beside": beside,
            "closest_beside": group_max(rows, shared.clip(max=1) * rarity, size),
            "same_hub": group_max(rows, shared, size) / (company + 1),
            "same_types": alike[:, TYPE],
            "same_words": alike[:, LABEL_WORD],
            "relatedness": relatedness,
            "linked_gap": linked - slate.highest(linked),
            "beside_gap": beside - slate.highest(beside),
            "relatedness_gap": relatedness - slate.highest(relatedness),
            "container": np.append(0, is_it)[self._container_places],
        } | self._adjacent_columns(
            np.append(0, is_it)[self._partner_places], np.append(0, has_it)[self._partner_places]
        )

    def _from_others(self, by_name: Floats) -> Floats:
        by_passage = group_sum(self._passage_places, by_name, 0)[self._passage_places]
        return (by_passage - by_name).clip(min=0)[self._name_places]

    def _relatedness(self, weights: Floats) -> Floats:
        """Return the cosine between each candidate's walk vector and the sum of the other names' vectors."""
        slate = self._slate
        firsts = run_starts(slate.forms)
        by_form = np.add.reduceat(self._vectors * weights[:, None].astype(np.float32), firsts)
        passages = slate.passage_of_row[firsts]
        starts = run_starts(passages)
        others = np.add.reduceat(by_form, starts).repeat(np.diff(starts, append=len(firsts)), axis=0)
        order = self._names[firsts].argsort(kind="stable")
        starts = run_starts(self._names[firsts][order])
        others[order] -= np.add.reduceat(by_form[order], starts).repeat(
            np.diff(starts, append=len(firsts)), axis=0
        )
        directions = unit_rows(others) * np.linalg.norm(others, axis=1, keepdims=True).clip(max=1)
        cosines: Floats = np.einsum(
            "ij,ij->i", self._vectors, directions.repeat(np.diff(firsts, append=len(weights)), axis=0)
        )
        return cosines

    def _adjacent_columns(self, partner_is: Floats, partner_has: Floats) -> dict[str, Floats]:
        links, size = self._links, len(self._slate.entities)
        rarity = np.zeros(len(self._rows))
        rarity[size + links.neighbours] = links.rarity[links.neighbours]
        rows, rarity, is_entity = self._rows[self._close], rarity[self._close], self._close < size
        linked = group_sum(rows, np.where(is_entity, partner_has, partner_is * (rarity > 0)), size).clip(
            max=1
        )
        closeness = self._closeness[self._slate.forms]
        return {
            "adjacent_linked": linked * closeness,
            "qualified": (best := self._slate.highest(linked * closeness**3)),
            "adjacent_gap": linked * closeness**3 - best,
            "adjacent_beside": group_max(rows, partner_has * rarity, size) * closeness,
        }


def _adjacent_forms(slate: Slate) -> tuple[Ints, Floats]:
    """Return, for each form, the other name that stands closest to it, and how close, from 0 to 1."""
    partners, gaps = [-1] * len(slate.keys), [40] * len(slate.keys)
    first = 0
    for passage in slate.passages:
        spans = sorted((s.start, s.end, n) for n, form in enumerate(passage.forms, first) for s in form.spans)
        first += len(passage.forms)
        for (_, end, left), (start, _, right) in itertools.pairwise(spans):
            if slate.keys[left] != slate.keys[right] and (gap := start - end) >= 0:
                if gap <= gaps[left]:
                    partners[left], gaps[left] = right, gap
                if gap < gaps[right]:
                    partners[right], gaps[right] = left, gap
    closeness = _HALF_CLOSENESS_GAP / (np.array(gaps).clip(min=2) + _HALF_CLOSENESS_GAP - 2)
    return np.array(partners), closeness * (np.array(partners) >= 0)
