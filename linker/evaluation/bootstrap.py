"""Percentile intervals from resampling documents, since the mentions of one document err together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from linker.evaluation.measures import Share

Samples = NDArray[np.float64]
"""A measure on the documents as they are, then on each resample; NaN where it has nothing to count."""
_ROUNDS, _RESAMPLES_PER_ROUND = 20, 50
RESAMPLES = _ROUNDS * _RESAMPLES_PER_ROUND


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def resample(
    documents: Iterable[Mapping[str, Mapping[str, Share]]], seed: int
) -> dict[str, dict[str, Samples]]:
    """One seed draws the same documents for every method, which pairs their samples."""
    rows = []
    for groups in documents:
        cells = ((share.whole, *share.parts) for group in groups.values() for share in group.values())
        rows.append(np.fromiter(chain.from_iterable(cells), np.float64))
    totals = iter(_totals(np.stack(rows), seed).T)

    def ratio(share: Share) -> Samples:
        whole = next(totals)
        part = sum(np.abs(next(totals)) for _ in share.parts)
        return np.asarray(part / np.where(whole > 0, whole, np.nan))

    return {title: {name: ratio(share) for name, share in group.items()} for title, group in groups.items()}


def estimate(samples: Samples) -> Estimate | None:
    if np.isnan(samples[0]):
        return None
    low, high = np.nanpercentile(samples[1:], [2.5, 97.5])
    return Estimate(float(samples[0]), float(low), float(high))


def _totals(rows: Samples, seed: int) -> Samples:
    """Draw in rounds, so that the weights of a large corpus fit in memory."""
    random = np.random.default_rng(seed)
    chances = np.full(len(rows), 1 / len(rows))
    drawn = (random.multinomial(len(rows), chances, _RESAMPLES_PER_ROUND) @ rows for _ in range(_ROUNDS))
    return np.vstack([rows.sum(axis=0), *drawn])
