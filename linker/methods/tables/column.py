"""What a column says about each of its candidates: they tend to be of one kind, and to differ."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kb_store.identifiers import split_iri
from linker.index.arrays import Floats, Ints, among, group_max, group_sum, numbered
from linker.index.index import Index
from linker.index.traits import LABEL_WORD, NEIGHBOUR
from linker.index.words import key_of, without_humps
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate
from linker.methods.tables.classes import Classes

# In log odds. No annotated tables were there to train on, so these are set by judgement: see docs/tables.md.
_WRONG_TYPE = 9.0
_WRONG_TYPE_BY_SIZE = 2.3
_SHARED_NEIGHBOURS = 3.0
_SHARED_WORDS = 3.0
_COVERAGE = 1.5
_COVERAGE_FOR_NEAR_MATCH = 0.5
_USUAL_COVERAGE = 0.5
_TAKEN = 4.0
_HEADING_CLASS = 1.5
_HEADING_WORD = 1.5
_UNTYPED = 0.2
"""An entity without a type pays this share of what one of the wrong type does."""
_PRIOR_CELLS = 1.5
_MIXED_ONLY_IF_KNOWN = 4


@dataclass(frozen=True, slots=True)
class _Sharing:
    """Things that the rows of a slate have, such as classes: an entry for each row and thing."""

    rows: Ints
    things: Ints
    """Numbered from 0."""
    in_form: Ints
    """The same number for the entries of one form and thing."""
    weights: Floats
    """Of each thing."""

    @classmethod
    def of(cls, slate: Slate, rows: Ints, things: Ints, weights: Floats) -> Self:
        found, places = numbered(things.astype(np.int64))
        return cls(rows, places, numbered(slate.forms[rows] << 32 | places)[1], weights[found])

    def shares(self, chances: Floats, others: Floats) -> tuple[Floats, Floats]:
        """Return for each thing the share of linked values that have it; for each entry, of the others."""
        masses = group_sum(self.things, chances[self.rows], len(self.weights))
        own = group_sum(self.in_form, chances[self.rows], 0)[self.in_form]
        of_others = (masses[self.things] - own).clip(min=0) / (others[self.rows] + 0.1)
        return masses / (chances.sum() + 0.1), of_others


class ColumnEvidence:
    def __init__(self, slate: Slate, heading: str, index: Index, classes: Classes) -> None:
        self._slate, traits = slate, index.traits
        links = Links.of(slate, index)
        things = links.in_passage
        channels = traits.channels(things)
        kinds = classes.of(slate.entities)
        self._types = _Sharing.of(slate, *kinds, classes.rarity)
        self._neighbours, self._words = (
            _Sharing.of(
                slate, links.rows[channels == channel], things[channels == channel], traits.link_weights
            )
            for channel in (NEIGHBOUR, LABEL_WORD)
        )
        self._entities = numbered(slate.entities)[1]
        self.heading = self._by_heading(set(key_of(heading).split()), links, index, *kinds)

    def log_odds(self, chances: Floats) -> Floats:
        """Judge each candidate by how likely the other values' candidates are."""
        slate = self._slate
        others = (chances.sum() - slate.total(chances)).clip(min=0)
        trust = others / (others + _PRIOR_CELLS)
        type_fit, columns = self._type_fit(chances, others), slate.columns
        shared = _SHARED_NEIGHBOURS * self._best_shared(self._neighbours, chances, others)
        shared += _SHARED_WORDS * self._best_shared(self._words, chances, others)
        # To be as alike as the others is no sign that the KB has the thing: a near miss is often that too.
        shared -= shared @ chances / (chances.sum() + 0.1)
        # Only plain matches of the usual kind show that the KB knows the column, as chance gives the rest.
        plain = chances * columns["similarity"].clip(0, 1) ** 4 * (1 + type_fit)
        known = (plain.sum() - slate.total(plain)).clip(min=0)
        coverage = (known + _PRIOR_CELLS / 2) / (len(slate.keys) - 1 + _PRIOR_CELLS)
        doubt = _COVERAGE + _COVERAGE_FOR_NEAR_MATCH * (1 - columns["is_whole_name"])
        # That no other cell has the class says more the more cells there are.
        wrong_type = np.minimum(_WRONG_TYPE_BY_SIZE * np.log1p(others), _WRONG_TYPE)
        log_odds: Floats = (
            wrong_type * type_fit
            + trust * shared
            + doubt * np.log(coverage / _USUAL_COVERAGE)
            - _TAKEN * self._taken(chances)
        )
        return log_odds

    def _type_fit(self, chances: Floats, others: Floats) -> Floats:
        """Return 0 for a candidate that has the column's usual classes, down to -1 in a uniform column."""
        types, size = self._types, len(chances)
        overall, shares = types.shares(chances, others)
        usual = float((types.weights * overall**2).sum())
        own = group_sum(types.rows, types.weights[types.things] * shares, size)
        is_typed = np.bincount(types.rows, minlength=size) > 0
        # Chance matches are of all classes too, so a column counts as mixed only if nearly all of it links.
        purity = usual / (types.weights @ overall + 1e-9)
        purity = 1 - (1 - purity) * (chances.sum() / len(self._slate.keys)) ** _MIXED_ONLY_IF_KNOWN
        fit: Floats = purity * ((own - usual) / (usual + 0.3)).clip(max=0) * np.where(is_typed, 1, _UNTYPED)
        return fit

    def _best_shared(self, sharing: _Sharing, chances: Floats, others: Floats) -> Floats:
        strengths = np.sqrt(sharing.shares(chances, others)[1] * sharing.weights[sharing.things])
        return group_max(sharing.rows, strengths, len(chances))

    def _taken(self, chances: Floats) -> Floats:
        """Return how surely another value, which names the candidate exactly, already stands for it."""
        similarity = self._slate.columns["similarity"]
        is_exact = similarity > 0.95
        taken: Floats = (
            group_max(self._entities, chances * is_exact, len(chances))[self._entities] * ~is_exact
        )
        return taken

    def _by_heading(self, words: set[str], links: Links, index: Index, rows: Ints, kinds: Ints) -> Floats:
        """A heading such as "Lake" may name the class, or be the word that the cells leave out."""
        size, vocabulary = len(self._slate.entities), index.kb_names.words
        found, places = numbered(kinds)
        names = (without_humps(split_iri(iri)[1]) for iri in index.entities.classes.take(found))
        is_named = np.array([bool(words.intersection(key_of(name).split()[-1:])) for name in names], bool)
        known = np.array(sorted(vocabulary[word] for word in words if word in vocabulary), np.int64)
        is_left_out = among(known + index.traits.channel_starts[1], links.in_passage)
        return _HEADING_CLASS * group_max(rows, is_named[places], size) + _HEADING_WORD * group_max(
            links.rows, is_left_out, size
        )
