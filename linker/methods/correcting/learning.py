"""The least push with which each corrected name comes out as the user said.

A push is the same wherever the name stands. So it carries a text that is as telling as the corrected
one, and yields to a text that speaks more clearly for another sense.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from math import log

from kb_store.progress import Progress
from linker.candidates.passages import Span
from linker.candidates.sections import sections_of
from linker.index.index import Index
from linker.index.leanings import Leanings, Sense
from linker.index.lexicon import NIL, Lexicon
from linker.index.network import Models
from linker.index.words import spell
from linker.methods.correcting.verdicts import Reviewed, Verdict, verdicts
from linker.methods.spotting.spotter import Spotter

_ROUNDS = 5
_SURENESS = 0.95
_DOUBT_OF_ONE = 0.25
"""By so much less sure are the mentions made if one document was corrected, by half of it if two were."""
_SURENESS_OF_NIL = 0.9
"""With less, the best candidate would stay above the threshold."""
_ANNOTATIONS_PER_CORRECTION = 4
_LARGEST_STEP = 4.0
_LEAST_STEP = 0.05
_FOUND = 0.5


def learn(reviewed: Sequence[Reviewed], index: Index, models: Models, progress: Progress) -> Leanings:
    pushes: dict[Sense, float] = defaultdict(float)
    standing: list[bool] = []
    for number in range(_ROUNDS):
        progress("Learning from the corrections", number, _ROUNDS)
        found = list(verdicts(reviewed, replace(index, leanings=Leanings.of(pushes)), models.ranker))
        standing = standing or list(map(_still_stands, found))
        if not (steps := _steps(compress(found, standing), index.corpus_names)):
            break
        for sense, step in steps.items():
            pushes[sense] += step
    return Leanings.of(pushes, set(_missed(reviewed, index, Spotter(index, models.spotter))))


def _still_stands(verdict: Verdict) -> bool:
    """NIL was not said of an entity that has come into the KB since."""
    return verdict.said.entity != NIL or verdict.said.rejected in verdict.ranking.entities[:1]


def _steps(found: Iterable[Verdict], annotated: Lexicon) -> dict[Sense, float]:
    """One step of iterative scaling: raise each sense that the ranker gives less often than it is due."""
    by_name: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in found:
        by_name[verdict.name].append(verdict)
    steps = {
        (name, entity): _logit(due) - _logit(_mean_chance(entity, alike))
        for name, alike in by_name.items()
        for entity, due in _dues(alike, annotated)
    }
    return {sense: min(step, _LARGEST_STEP) for sense, step in steps.items() if step > _LEAST_STEP}


def _dues(alike: Sequence[Verdict], annotated: Lexicon) -> Iterator[tuple[int, float]]:
    """Yield the confidence that each corrected sense is due. The corpus's uses of the name have a say."""
    uses: dict[int, float] = defaultdict(float)
    if (key := annotated.keys.get(alike[0].key)) is not None:
        rows = slice(*annotated.senses.offsets[key : key + 2].tolist())
        for entity, count in zip(annotated.senses.values[rows].tolist(), annotated.counts[rows], strict=True):
            uses[entity] += float(count)
    for verdict in alike:
        uses[verdict.said.entity] += _ANNOTATIONS_PER_CORRECTION * verdict.weight
    sureness = _SURENESS - _DOUBT_OF_ONE / max(sum(verdict.weight for verdict in alike), 1)
    for entity in dict.fromkeys(verdict.said.entity for verdict in alike):
        yield entity, (_SURENESS_OF_NIL if entity == NIL else sureness) * uses[entity] / sum(uses.values())


def _mean_chance(entity: int, alike: Sequence[Verdict]) -> float:
    def chance(verdict: Verdict) -> float:
        chances = dict(zip(verdict.ranking.entities, verdict.ranking.confidences, strict=True))
        return 1 - sum(chances.values()) if entity == NIL else chances.get(entity, 0)

    return sum(chance(each) * each.weight for each in alike) / sum(each.weight for each in alike)


def _missed(reviewed: Sequence[Reviewed], index: Index, spotter: Spotter) -> Iterator[int]:
    for document in (each.document for each in reviewed if each.document.annotations and not each.grid):
        spans = [Span(start, end) for start, end, _ in document.annotations]
        for _, text, places in sections_of(document.text, spans, index.everyday_words):
            (found,) = spotter.spot([text])
            for span in (places or {}).values():
                if found.get(span, 0) < _FOUND:
                    yield spell(text.string[span.start : span.end]).cased


def _logit(chance: float) -> float:
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return log(chance / (1 - chance))
