"""Which of several unrelated KBs a mention is answered from.

Two such KBs often hold the same thing with no link between them, and the ranker would take the one
that says more about it. So the user's preferred KB comes first, where it has the name, unless another
knows many more of the passage's names, or describes its entity in the passage's words.
docs/federation.md says how the weights were chosen.
"""

import numpy as np

from linker.index.arrays import Floats, Ints, group_max, group_sum, numbered
from linker.index.index import Index
from linker.index.traits import smallness
from linker.methods.auto.context import description_overlap
from linker.methods.auto.slate import Slate

_PREFERENCE = 4.5
"""The log odds of the first domain against the second."""
_PRIOR_ANNOTATIONS = 20
"""A corpus of more than this has more say than the order of the KBs."""
_LEAST_TAUGHT = 0.01
"""A domain with less than this share of the corpus is not what the corpus is about."""
_LARGEST_LEAD = 8.0
_COVERAGE_WEIGHT = 7.0
_ECHO_WEIGHT = 3.0
_SHORT_TEXT = 200
_SURE_SIMILARITY = 0.9
_STRICTNESS = 6
_LEAST_FIT = 0.02
_LEAST_COVERAGE = 0.5
_LEAST_ECHO = 0.05
_ONLY_ROUGHLY = 3.0
_LEAST_LOG_ODDS = -3.0
"""Below this a domain's candidates leave the slate, so that they do not crowd the others' features."""


class Homes:
    def __init__(self, index: Index) -> None:
        self._index, self._domains = index, index.federation.domains
        count, known = index.federation.domain_count(), index.precedents
        by_order = (1.0 + np.arange(count)) ** -(_PREFERENCE / np.log(2))
        annotated = group_sum(self._domains(known.entities), known.entity_documents, count)
        trust = annotated.sum() / (annotated.sum() + _PRIOR_ANNOTATIONS)
        shares = trust * annotated / max(float(annotated.sum()), 1) + (1 - trust) * by_order
        # A corpus may set a domain back no further than the order sets back any but the first.
        self._log_prior = np.log(np.maximum(shares, by_order.clip(max=by_order[:2].min())))
        # Between two domains that the corpus has both, the fitted ranker chooses better.
        taught = annotated / (annotated + _PRIOR_ANNOTATIONS)
        self._say = 1 - np.outer(taught, taught)
        self._is_untaught = (annotated < _LEAST_TAUGHT * annotated.sum()) * 1.0
        self._smallness = np.array([smallness(len(index.entities))])
        self._coverage = np.array([1 - index.traits.bare_share])
        if count > 1:
            domains = self._domains()
            sizes = np.bincount(domains, minlength=count).clip(min=1)
            self._smallness = np.array(list(map(smallness, sizes.tolist())))
            has_edges = index.entities.graph.lengths()[: len(domains)] > 0
            self._coverage = group_sum(domains, has_edges, count) / sizes

    def settled(self, slate: Slate) -> Slate:
        """Add `bias`, `untaught` and the features of whole domains, and drop the unlikely domains."""
        domains = self._domains(slate.entities)
        bias = np.zeros(len(domains))
        slate.columns.update(bias=bias, smallness=self._smallness[domains], coverage=self._coverage[domains])
        slate.columns["untaught"] = self._is_untaught[domains]
        if len(self._log_prior) == 1 or not len(domains):
            return slate
        is_free = np.array([form.given is None for passage in slate.passages for form in passage.forms])
        bias -= self._setbacks(slate, domains) * is_free[slate.forms]
        return slate.take((bias > _LEAST_LOG_ODDS).nonzero()[0])

    def _setbacks(self, slate: Slate, domains: Ints) -> Floats:
        """Return for each row the most that another domain leads its own by, as far as that has the name."""
        similarity, shape = slate.columns["similarity"], (len(slate.keys), len(self._log_prior))
        cells: Ints = slate.forms * shape[1] + domains
        best = group_max(cells, similarity, shape[0] * shape[1])
        fit = (best.reshape(shape) / _SURE_SIMILARITY).clip(max=1) ** _STRICTNESS
        coverage = np.full((len(slate.passages), shape[1]), _LEAST_COVERAGE)
        np.add.at(coverage, slate.passage_of_form, fit)

        is_described = self._index.traits.descriptions.terms.lengths(slate.entities) > 0
        rows = (is_described & (similarity > 0.95 * best[cells])).nonzero()[0]
        overlap = description_overlap(slate.take(rows), self._index)
        echo = group_max(cells[rows], overlap, len(best), floor=-1).reshape(shape)
        # A KB without descriptions can neither gain nor lose by them.
        echo = np.where(echo < 0, echo.max(axis=1, keepdims=True).clip(min=0), echo) + _LEAST_ECHO
        of_passage = self._log_prior + _COVERAGE_WEIGHT * np.log(coverage)
        # A long text echoes whichever description is longer, and has its other mentions to go by.
        lengths = np.array([len(passage.text.string) for passage in slate.passages])
        echo_weights = _ECHO_WEIGHT * (_SHORT_TEXT / lengths.clip(min=_SHORT_TEXT))[slate.passage_of_form]
        standing = of_passage[slate.passage_of_form] + echo_weights[:, None] * np.log(echo)
        cells, places = numbered(cells)
        forms = cells // shape[1]
        leads = (standing[forms] - standing.ravel()[cells, None]).clip(0, _LARGEST_LEAD)
        rivalry = (fit[forms] / (fit.ravel()[cells, None] + _LEAST_FIT)).clip(max=1)
        setbacks: Floats = (leads * rivalry * self._say[cells % shape[1]]).max(axis=1)[places]
        # Weights that were fitted to a corpus trust a near match more than the shipped ones do an exact name.
        is_exact = slate.columns["same_folded"] * slate.columns["is_whole_name"] * slate.columns["untaught"]
        outmatched = slate.highest(is_exact * np.exp(-setbacks)) * (1 - fit[slate.forms, domains])
        setbacks += _ONLY_ROUGHLY * outmatched * (1 - slate.columns["untaught"])
        return setbacks
