"""Fitting the shipped weights to one linker: first to its KB, then to its corpus if it has one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from kb_store.progress import Progress
from linker.index.corpus import Annotated, annotated_names
from linker.index.index import Index
from linker.index.lexicon import Lexicon
from linker.index.network import Models, Network, Ranker, SpottingModel
from linker.index.precedents import Precedents
from linker.methods.auto.practice import practice_documents
from linker.methods.auto.thinning import thinned
from linker.methods.auto.training import Lesson, teach
from linker.methods.learning.features import Features
from linker.methods.learning.fitting import Examples, Schedule, fit
from linker.methods.spotting.evidence import FEATURES
from linker.methods.spotting.spotter import count_cues, held_out_examples, observe

_FOLDS = 5
_PRACTICE_DOCUMENTS = 600
_ENTITIES_PER_PRACTICE_DOCUMENT = 20
_PRACTICE = Schedule(epochs=2, rate=0.005, pull=0.02)
_SHARE_OF_PRACTICE = 0.5
"""The weights go only this far towards what made-up documents suggest: the shipped ones saw real text."""
_TRUST_IN_SHIPPED_WEIGHTS = 5
"""Divided by the number of examples, it is the pull: a small corpus moves the weights little."""
_ENOUGH_EXAMPLES = 2000
_AMPLE_EXAMPLES = 2500
"""From here on the corpus may overrule the signs of the weights, which are there for want of one."""
_MOST_TEXT = 4_000_000
"""In code points. A larger corpus still gives all its names and counts, but only a sample trains."""


def adapted_to_kb(models: Models, index: Index, seed: int) -> Models:
    count = min(_PRACTICE_DOCUMENTS, len(index.entities) // _ENTITIES_PER_PRACTICE_DOCUMENT)
    if not count:
        return models
    documents, hidden = practice_documents(index, count, seed)
    alone = replace(knowing(index, []), listed_names=Lexicon.of([], index.prominence()), anchor_names=None)
    lessons = [Lesson.of(documents, alone, hidden)]
    return replace(models, ranker=_tuned(models.ranker, lessons, _PRACTICE, _SHARE_OF_PRACTICE))


def fitted_to_corpus(models: Models, index: Index, corpus: Sequence[Annotated], progress: Progress) -> Models:
    lessons, observed = [], []
    for number, (documents, unknowing) in enumerate(folds(corpus, index)):
        progress("Learning from the corpus", number, _FOLDS + 1)
        lessons.append(Lesson.of(documents, thinned(unknowing, number)))
        observed.append(observe(documents, unknowing))
    progress("Learning from the corpus", _FOLDS, _FOLDS + 1)
    count = sum(len(lesson.weights) for lesson in lessons)
    # A few documents help through their names and counts; fitting to them only adds noise.
    ranker = _tuned(models.ranker, lessons, _schedule(count, epochs=12), min(1, count / _ENOUGH_EXAMPLES))
    examples = Examples.joined(list(held_out_examples(observed)))
    network = fit(
        models.spotter.network,
        FEATURES,
        examples,
        _schedule(len(examples.weights), epochs=max(4, min(40, 20_000 // (len(examples.weights) + 1)))),
        is_new=False,
    )
    return Models(ranker, SpottingModel(network, count_cues(observed)))


def _schedule(examples: int, epochs: int) -> Schedule:
    examples = max(examples, 1)
    trust = _TRUST_IN_SHIPPED_WEIGHTS * min(1, 2 * _AMPLE_EXAMPLES / examples)
    return Schedule(epochs, rate=0.01, pull=trust / examples, keeps_signs=examples < _AMPLE_EXAMPLES)


def _tuned(ranker: Ranker, lessons: Sequence[Lesson], schedule: Schedule, share: float) -> Ranker:
    starts = (ranker.first, ranker.second, ranker.third)
    lessons = [lesson for lesson in lessons if len(lesson.passes.slate.entities)]

    def learn(number: int, features: Features, examples: Examples) -> Network:
        start, fitted = starts[number], fit(starts[number], features, examples, schedule, is_new=False)
        return Network(*(a + share * (b - a) for a, b in zip(start.parts(), fitted.parts(), strict=True)))

    return teach(lessons, learn) if lessons else ranker


def knowing(index: Index, corpus: Sequence[Annotated]) -> Index:
    """Return the index as it would be with just this corpus."""
    names = Lexicon.of(annotated_names(corpus), index.prominence())
    return replace(
        index, corpus_names=names, precedents=Precedents.of(corpus, index.traits, index.everyday_words)
    )


def folds(corpus: Sequence[Annotated], index: Index) -> Iterator[tuple[Sequence[Annotated], Index]]:
    """Yield parts of the corpus, each with an index that knows only the other parts.

    A model that saw a document's own annotations among the counts would learn to trust the counts
    too far. The parts are runs of documents, since neighbours in a corpus are often near copies.
    """
    step = sum(len(document.text) for document in corpus) // _MOST_TEXT + 1
    for part in np.array_split(np.arange(len(corpus)), min(_FOLDS, len(corpus))):
        first, last = int(part[0]), int(part[-1]) + 1
        if any(document.annotations for document in corpus[first:last:step]):
            yield corpus[first:last:step], knowing(index, [*corpus[:first], *corpus[last:]])
