"""The thesis's candidate graph, and PageRank over it (8.2.5)."""

import numpy as np

from linker.index.arrays import Floats, Ints

ITERATIONS = 100
_SETTLED = 1e-9


def transition_probabilities(vectors: Floats, contexts: Floats, forms: Ints) -> Floats:
    """Return the K-partite graph's edge weights (equations 8.2 and 8.3).

    `contexts` holds each node's context similarity, or NaN where there is none to compute:
    an edge into such a node weighs its relatedness alone. A negative cosine counts as 0,
    since a weight is a probability.
    """
    related = (vectors @ vectors.T).astype(np.float64).clip(min=0)
    context = np.where(np.isnan(contexts), related, contexts.clip(min=0))
    weights = 2 * related * context / (related + context).clip(min=1e-12)
    weights[forms[:, None] == forms] = 0
    transitions: Floats = weights / weights.sum(axis=1, keepdims=True).clip(min=1e-12)
    return transitions


def page_rank(transitions: Floats, priors: Floats, jump_probability: float) -> Floats:
    """A jump lands by the priors, and so does the walk from a node that has no edge."""
    jumps = priors / priors.sum()
    scores: Floats = jumps
    steps = (1 - jump_probability) * transitions
    for _ in range(ITERATIONS):
        walked = scores @ steps
        scores, before = walked + (1 - walked.sum()) * jumps, scores
        if np.abs(scores - before).max() < _SETTLED:
            break
    return scores


def leads_clearly(scores: Floats, margin: float) -> bool:
    """Whether the second of the descending scores is under the dynamic threshold (equation 8.1)."""
    return bool(scores[1] < scores[0] - margin * (scores[0] - scores.mean()) - _SETTLED)
