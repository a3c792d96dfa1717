"""From a linker and annotated documents to a report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from kb_store.progress import Progress, silent
from linker.api import Linker
from linker.arguments import File, several
from linker.building.kept import rows
from linker.documents.model import Document
from linker.evaluation.bootstrap import RESAMPLES, Samples, estimate, resample
from linker.evaluation.causes import by_cause, found_mistakes, given_mistakes
from linker.evaluation.curves import reliability, thresholds
from linker.evaluation.gold import GoldDocument, read_gold, unlearned
from linker.evaluation.measures import shares
from linker.evaluation.report import GoldSummary, Measures, MethodReport, Report
from linker.evaluation.trials import run_trials
from sparql.errors import InputError

_LACKING_IRIS_SHOWN = 3
_CORPUS_DOCUMENTS_READ = 100_000
"""A whole wiki would take longer to read than the gold to link."""
_Groups = dict[str, dict[str, Samples]]


def evaluate(
    linker: Linker,
    gold: File | Document | Iterable[File | Document],
    *,
    methods: str | Iterable[str] = "auto",
    min_confidence: float | None = None,
    k: int = 5,
    seed: int = 0,
    progress: Progress = silent,
) -> Report:
    """Score methods against annotated documents, or files of them. See `doser evaluate --help`."""
    if k < 1:
        raise InputError(f"The best {k} candidates are none. Use a k of 1 or more.")
    progress("Reading the gold")
    entities = linker.index.entities
    documents = read_gold(several(gold), entities)
    learned = len(documents) - len(unlearned(documents, _corpus_texts(linker)))
    # The runs are lazy, but check their options now: a mistyped last method fails before the first has run.
    runs = {method: run_trials(linker, documents, method, min_confidence) for method in several(methods)}
    if not runs:
        raise InputError('There is no method to score. Name one, such as "auto".')
    reports: dict[str, MethodReport] = {}
    baseline: _Groups = {}
    for method, run in runs.items():
        trials = []
        progress(f"Linking with {method}", 0, len(documents))
        for trial in run:
            trials.append(trial)
            progress(f"Linking with {method}", len(trials), len(documents))
        progress(f"Scoring {method}")
        samples = resample((shares(trial, k) for trial in trials), seed)
        cases = [case for trial in trials for case in trial.cases]
        reports[method] = MethodReport(
            _estimates(samples),
            _estimates(_minus(samples, baseline)) if baseline else None,
            reliability(cases),
            thresholds(cases),
            {
                "given": by_cause(trials, given_mistakes, entities),
                "found": by_cause(trials, found_mistakes, entities),
            },
        )
        baseline = baseline or samples
    return Report(_summary(documents, learned), min_confidence, k, seed, RESAMPLES, reports)


def _corpus_texts(linker: Linker) -> Iterator[str]:
    folders = [linker.directory / "stages" / name for name in linker.stages if name.startswith("corpus-")]
    return (text for text, _ in islice(rows(folders), _CORPUS_DOCUMENTS_READ))


def _minus(groups: _Groups, baseline: _Groups) -> _Groups:
    return {
        title: {name: samples - baseline[title][name] for name, samples in group.items()}
        for title, group in groups.items()
    }


def _estimates(groups: _Groups) -> Measures:
    return {
        title: {name: estimate(samples) for name, samples in group.items()} for title, group in groups.items()
    }


def _summary(documents: Sequence[GoldDocument], learned: int) -> GoldSummary:
    mentions = [gold for document in documents for gold in document.gold if gold]
    lacking = Counter(gold.iris[0] for gold in mentions if gold.is_lacking)
    return GoldSummary(
        len(documents),
        len(mentions),
        sum(not gold.iris for gold in mentions),
        lacking.total(),
        [iri for iri, _ in lacking.most_common(_LACKING_IRIS_SHOWN)],
        learned,
    )
