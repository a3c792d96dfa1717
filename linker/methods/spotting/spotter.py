"""Choosing the spans to link, and learning that choice from a corpus."""

from collections.abc import Iterator, Sequence

import numpy as np

from linker.candidates.passages import Span
from linker.candidates.rewrites import Rewriter
from linker.index.arrays import Bools, Floats, group_max, group_sum, numbered, places_in
from linker.index.corpus import Annotated
from linker.index.index import Index
from linker.index.network import CueCounts, SpottingModel
from linker.index.text import Text
from linker.methods.learning.features import probabilities
from linker.methods.learning.fitting import Examples
from linker.methods.spotting.cues import CUES
from linker.methods.spotting.evidence import FEATURES, Evidence
from linker.methods.spotting.reading import word_facts

LEAST_PROBABILITY = 0.25
_OF_A_CORRECTION = 0.9


class Spotter:
    def __init__(self, index: Index, model: SpottingModel) -> None:
        self._index, self._model, self._facts = index, model, word_facts(index)
        self._rewriter = Rewriter(index.kb_names, index.traits)

    def spot(self, texts: Sequence[Text], least_for_names: float | None = None) -> list[dict[Span, float]]:
        """Return each text's spans, in order and apart, with the probability that each is a mention.

        A caller who wants the doubtful ones too gets known names down to `least_for_names`.
        """
        evidence = Evidence.of(texts, self._index, self._rewriter, self._facts)
        scores = self._model.network.scores(_features(evidence, self._model.cues))
        chances = probabilities(np.arange(len(scores)), scores, len(scores)).round(5)
        # A short form is about as much a mention as what it stands for.
        shorts, longs = evidence.definitions.T
        chances[shorts] = (chances[shorts] + group_max(shorts, chances[longs], len(chances))[shorts]) / 2
        chances[evidence.columns["misread"] > 0] = 0
        if self._index.leanings:
            chances = np.maximum(chances, _OF_A_CORRECTION * self._index.leanings.were_missed(evidence.cased))
        is_likely = is_wanted = chances >= LEAST_PROBABILITY
        if least_for_names is not None:
            is_name = (evidence.columns["same_folded"] > 0) & (
                evidence.columns["known"] > evidence.columns["misread"]
            )
            is_wanted = is_likely | (is_name & (chances >= least_for_names))
        wanted = is_wanted.nonzero()[0]
        # Of two that overlap, the longer wins unless it is clearly less likely.
        priority = chances[wanted] * np.sqrt(evidence.word_counts[wanted])
        taken = [bytearray(len(text.string)) for text in texts]
        chosen: list[dict[Span, float]] = [{} for _ in texts]
        for row in wanted[np.lexsort((-priority, ~is_likely[wanted]))].tolist():
            text, (start, end) = evidence.texts[row], evidence.spans[row].tolist()
            if taken[text].find(1, start, end) < 0:
                taken[text][start:end] = b"\x01" * (end - start)
                chosen[text][Span(start, end)] = float(chances[row])
        return [dict(sorted(spans.items())) for spans in chosen]


def _features(evidence: Evidence, counts: CueCounts) -> Floats:
    places = places_in(counts.codes, evidence.cues.ravel())
    known = places >= 0
    hits, chances = np.zeros((2, len(places)))
    hits[known], chances[known] = counts.hits[places[known]], counts.chances[places[known]]
    odds = (
        np.log(
            (hits + 2 * counts.rate)
            / (chances - hits + 2 * (1 - counts.rate))
            * (1 - counts.rate)
            / counts.rate
        )
        / 3
    )
    by_cue = zip((f"{cue}_odds" for cue in CUES), odds.reshape(-1, len(CUES)).T, strict=True)
    return FEATURES.matrix(evidence.columns | dict(by_cue))


Observed = tuple[Evidence, Bools]
"""Proposals, and which of them were annotated."""


def observe(documents: Sequence[Annotated], index: Index) -> Observed:
    texts = [Text(document.text) for document in documents]
    evidence = Evidence.of(texts, index, Rewriter(index.kb_names, index.traits), word_facts(index))
    gold = {(n, start, end) for n, document in enumerate(documents) for start, end, _ in document.annotations}
    places = zip(evidence.texts.tolist(), *evidence.spans.T.tolist(), strict=True)
    return evidence, np.array([place in gold for place in places], bool)


def count_cues(parts: Sequence[Observed]) -> CueCounts:
    """Repeats of a cue in one document count for less, so that no single document settles it."""
    cues = np.concatenate([np.zeros((0, len(CUES)), np.int64), *(evidence.cues for evidence, _ in parts)])
    right = np.concatenate([np.zeros(0, bool), *(annotated for _, annotated in parts)])
    texts = np.concatenate(
        [np.zeros(0, np.int64), *(e.texts * len(parts) + n for n, (e, _) in enumerate(parts))]
    )
    codes, places = numbered(cues.ravel())
    repeats = numbered(texts.repeat(len(CUES)) << 32 | places)[1]
    weights = np.bincount(repeats)[repeats] ** -0.7
    hits, chances = (
        group_sum(places, weights * w, len(codes)).astype(np.float32) for w in (right.repeat(len(CUES)), 1)
    )
    return CueCounts(codes, hits, chances, float((right.sum() + 1) / (len(right) + 5)))


def spotting_examples(observed: Observed, counts: CueCounts) -> Examples:
    evidence, right = observed
    return Examples.of(_features(evidence, counts), np.arange(len(right)), right, np.ones(len(right)))


def held_out_examples(parts: Sequence[Observed]) -> Iterator[Examples]:
    """Yield each part's examples, with the cues counted in the other parts."""
    for number, part in enumerate(parts):
        yield spotting_examples(part, count_cues([*parts[:number], *parts[number + 1 :]]))
