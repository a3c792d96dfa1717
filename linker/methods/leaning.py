"""Learning from corrections: the least push with which each corrected name comes out as the user said.

A push is the same wherever the name stands. So it carries a text that is as telling as the corrected
one, and yields to a text that speaks more clearly for another sense.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log

from kb_store.progress import Progress
from linker.candidates.passages import Span, passages_of
from linker.index.corpus import Annotated, Annotation
from linker.index.index import Index
from linker.index.leanings import Leanings
from linker.index.lexicon import LONGEST_NAME, NIL
from linker.index.network import Models
from linker.index.text import Text
from linker.index.words import spell
from linker.methods.auto.method import Auto
from linker.methods.method import Request
from linker.methods.spotting.spotter import Spotter

_ROUNDS = 6
_SURENESS = 0.9
"""The confidence that corrected mentions are brought to, on average."""
_LARGEST_STEP = 4.0
_LEAST_STEP = 0.05
_FOUND = 0.5
_BATCH = 100

Sense = tuple[str, int]


@dataclass(frozen=True, slots=True)
class Reviewed:
    """A document with the user's corrections as its annotations."""

    document: Annotated
    others: tuple[Span, ...]
    """Its other mentions, which are context."""


def learn(reviewed: Sequence[Reviewed], index: Index, models: Models, progress: Progress) -> Leanings:
    pushes: dict[Sense, float] = defaultdict(float)
    for number in range(_ROUNDS):
        progress("Learning from the corrections", number, _ROUNDS)
        steps = _steps(reviewed, Auto(replace(index, leanings=Leanings.of(pushes)), models.ranker))
        if not steps:
            break
        for sense, step in steps.items():
            pushes[sense] += step
    return Leanings.of(pushes, set(_missed(reviewed, Spotter(index, models.spotter))))


def _steps(reviewed: Sequence[Reviewed], auto: Auto) -> dict[Sense, float]:
    """One step of iterative scaling: raise each sense that the ranker gives less often than the user did."""
    mentions, said = Counter[str](), Counter[Sense]()
    given: dict[Sense, float] = defaultdict(float)
    for key, entity, chances in _verdicts(reviewed, auto):
        mentions[key] += 1
        said[key, entity] += 1
        for rival, chance in chances.items():
            given[key, rival] += chance
    steps = {
        sense: _logit(_SURENESS * times / mentions[sense[0]]) - _logit(given[sense] / mentions[sense[0]])
        for sense, times in said.items()
    }
    return {sense: min(step, _LARGEST_STEP) for sense, step in steps.items() if step > _LEAST_STEP}


def _verdicts(reviewed: Sequence[Reviewed], auto: Auto) -> Iterator[tuple[str, int, dict[int, float]]]:
    """Yield each correction's key and entity, and the ranker's chances for it, NIL among them."""
    for first in range(0, len(reviewed), _BATCH):
        passages, answers = [], []
        for each in reviewed[first : first + _BATCH]:
            said = {
                _span(annotation): (*annotation.entities, NIL)[0] for annotation in each.document.annotations
            }
            for passage in passages_of(Text(each.document.text), {*said, *each.others}, auto.most_forms):
                if not said.keys().isdisjoint(span for form in passage.forms for span in form.spans):
                    passages.append(passage)
                    answers += [(form, [said[s] for s in form.spans if s in said]) for form in passage.forms]
        for (form, entities), ranking in zip(answers, auto.rank(passages, Request()), strict=True):
            chances = dict(zip(ranking.entities, ranking.confidences, strict=True))
            chances[NIL] = 1 - sum(ranking.confidences)
            yield from ((spell(form.surface[:LONGEST_NAME]).key, entity, chances) for entity in entities)


def _missed(reviewed: Sequence[Reviewed], spotter: Spotter) -> Iterator[int]:
    for each in reviewed:
        text = each.document.text
        (found,) = spotter.spot([Text(text)])
        for annotation in each.document.annotations:
            if annotation.entities and found.get(_span(annotation), 0) < _FOUND:
                yield spell(" ".join(text[annotation.start : annotation.end].split())).cased


def _span(annotation: Annotation) -> Span:
    return Span(annotation.start, annotation.end)


def _logit(chance: float) -> float:
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return log(chance / (1 - chance))
