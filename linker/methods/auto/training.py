"""Teaching the ranker from annotated documents."""

from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import Self

import numpy as np

from linker.candidates.passages import Span
from linker.candidates.sections import noted_passages
from linker.index.arrays import Floats, Ints, among
from linker.index.corpus import Annotated
from linker.index.index import Index
from linker.index.network import Network, Ranker
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.auto.naming import Naming
from linker.methods.auto.passes import MOST_FORMS, Passes
from linker.methods.learning.features import Features
from linker.methods.learning.fitting import Examples


@dataclass(frozen=True, slots=True)
class Lesson:
    """Documents on their way through the passes, with the right answers."""

    passes: Passes
    right: Ints
    """form << 32 | entity"""
    weights: Floats
    """Of each form."""

    @classmethod
    def of(cls, documents: Sequence[Annotated], index: Index, unseen: Set[str] = frozenset()) -> Self:
        passages, answers = [], []
        for document in documents:
            gold = {Span(start, end): entities for start, end, entities in document.annotations}
            for passage, golds in noted_passages(document.text, gold, MOST_FORMS, index.everyday_words):
                passages.append(passage)
                answers += [Counter(of_form).most_common(1)[0] for of_form in golds]
        right = sorted(
            form << 32 | entity for form, (entities, _) in enumerate(answers) for entity in entities
        )
        # A name that a document repeats counts for more, but not once for each time.
        weights = np.sqrt([times for _, times in answers])
        return cls(
            Passes(Naming(index, unseen).slate(passages, None), index), np.array(right, np.int64), weights
        )

    def examples(self) -> Examples:
        slate = self.passes.slate
        right = among(self.right, slate.forms << 32 | slate.entities)
        return Examples.of(self.passes.features, slate.forms, right, self.weights)


def teach(lessons: Sequence[Lesson], learn: Callable[[int, Features, Examples], Network]) -> Ranker:
    """Learn the passes in turn, each from what the one before it leaves. This uses the lessons up."""
    networks = []
    for number, features in enumerate((FIRST_PASS, LATER_PASSES, LATER_PASSES)):
        for lesson in lessons if number else ():
            if number == 1:
                lesson.passes.keep_finalists()
            lesson.passes.compare()
        networks.append(learn(number, features, Examples.joined([lesson.examples() for lesson in lessons])))
        for lesson in lessons:
            lesson.passes.score(networks[-1])
    return Ranker(*networks)
