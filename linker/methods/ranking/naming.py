"""The entity-centric candidates (5.3.1), and how their names match the surface form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler
from rapidfuzz.process import cpdist

from linker.candidates.search import Search
from linker.index.arrays import (
    LOW,
    Floats,
    Ints,
    best_of_groups,
    group_max,
    group_sum,
    numbered,
    offsets_of,
    spans,
)
from linker.index.index import Index
from linker.index.lexicon import NIL
from linker.index.term_counts import Counts, TermCounts, Vocabulary, coded
from linker.methods.matchers.overlap import Overlap
from linker.methods.ranking.queries import Queries

LEAST_JARO_WINKLER = 0.5
"""Section 5.3.1."""
MOST_EDITS = 2
"""Of a fuzzy query (5.5.1)."""


@dataclass(frozen=True)
class NameMatches:
    """A match is a form with a name that resembles it. A sense is a match with an entity of that name."""

    queries: Queries
    vocabulary: Vocabulary
    match_forms: Ints
    match_names: list[str]
    sense_matches: Ints
    sense_rows: Ints
    pairs: Ints
    """The rows: form << 32 | entity, ascending."""
    jaro_winkler: Floats
    """Of each match."""
    sense_priors: Floats
    """Of each row."""

    def best(self, of_matches: Floats) -> Floats:
        """An entity scores as its best name does."""
        return group_max(self.sense_rows, of_matches[self.sense_matches], len(self.pairs))

    @cached_property
    def _names(self) -> TermCounts:
        return TermCounts.of(Counts.of_texts(map(str.split, self.match_names)), self.vocabulary)

    def term_query(self) -> Overlap:
        """Compare each match's surface form and name by their equal words."""
        return Overlap(
            self.queries.surfaces, self.match_forms, self._names, np.arange(len(self._names.norms))
        )

    def fuzzy_query(self) -> Overlap:
        """Likewise, once each word of the surface form is respelt as the name's nearest word."""
        forms = [self.queries.keys[form].split() for form in self.match_forms.tolist()]
        respelt, everyone = fuzzily(forms, [name.split() for name in self.match_names]), np.arange(len(forms))
        return Overlap(respelt, everyone, self._names, everyone)


def fuzzily(surfaces: list[list[str]], names: list[list[str]]) -> Counts:
    """As in Lucene, a respelt word weighs 1 less its edits' share of the shorter spelling."""
    ours = np.array([word for words in surfaces for word in words], object)
    theirs = np.array([word for words in names for word in words], object)
    owners = np.arange(len(surfaces)).repeat([len(words) for words in surfaces])
    offsets = offsets_of([len(words) for words in names])
    asked, offered = spans(offsets[owners], np.diff(offsets)[owners])
    edits = cpdist(ours[asked], theirs[offered], scorer=OSA.distance, score_cutoff=MOST_EDITS)
    our_lengths, their_lengths = (np.fromiter(map(len, words), np.int64) for words in (ours, theirs))
    weights = (1 - edits / np.minimum(our_lengths[asked], their_lengths[offered])) * (edits <= MOST_EDITS)
    nearest = best_of_groups(asked, weights, 1)
    nearest = nearest[weights[nearest] > 0]
    amounts = np.ones(len(ours))
    ours[asked[nearest]], amounts[asked[nearest]] = theirs[offered[nearest]], weights[nearest]
    return Counts.of(owners, coded([ours.tolist()]).values, len(surfaces), amounts)


class NameSearch:
    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self._index, self._vocabulary = index, vocabulary
        self._searches = [Search(names, _as_written) for names in index.lexicons if len(names)]

    def matches(self, queries: Queries) -> NameMatches:
        forms: list[Ints] = []
        names: list[str] = []
        senses = []
        for search in self._searches:
            lexicon, found = search.lexicon, self._near_keys(search, queries)
            owners, places = lexicon.senses.places(found & LOW)
            uses = lexicon.counts[places] * (lexicon is not self._index.kb_names)
            senses.append((owners + len(names), lexicon.senses.values[places], uses))
            forms.append(found >> 32)
            names += map(lexicon.keys.restore_key, (found & LOW).tolist())
        match_forms = np.concatenate(forms)
        matches, entities, uses = map(np.concatenate, zip(*senses, strict=True))
        surfaces = [queries.keys[form][:-1] for form in match_forms.tolist()]
        alike = cpdist(surfaces, [name[:-1] for name in names], scorer=JaroWinkler.similarity)

        owners = match_forms[matches]
        uses = uses * (alike[matches] == 1)
        all_uses = group_sum(owners, uses, len(queries)).clip(min=1e-9)
        kept = (entities != NIL) & (alike[matches] > LEAST_JARO_WINKLER) & queries.admit(owners, entities)
        pairs, rows = numbered(np.append(owners[kept] << 32 | entities[kept], queries.given))
        rows = rows[: kept.sum()]
        priors = group_sum(rows, uses[kept], len(pairs)) / all_uses[pairs >> 32]
        return NameMatches(
            queries, self._vocabulary, match_forms, names, matches[kept], rows, pairs, alike, priors
        )

    def _near_keys(self, search: Search, queries: Queries) -> Ints:
        """Return form << 32 | key. Comparing a form with every name of a large KB would take seconds."""
        exact = search.exact(queries.keys)
        misspelt = np.setdiff1d(np.arange(len(queries)), exact >> 32)
        if search.lexicon is self._index.kb_names:
            labels = self._index.traits.label_keys[queries.given & LOW]
            exact = np.append(exact, (queries.given >> 32 << 32 | labels)[labels >= 0])
        found = search.matches(queries.keys, exact, misspelt)
        pairs: Ints = found.queries << 32 | found.keys
        return pairs


def _as_written(word: str) -> dict[str, float]:
    """The thesis's linker knows no thesaurus."""
    return {word: 1.0}
