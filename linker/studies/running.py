"""From a linker and gold to the studies' results."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kb_store.progress import Progress, silent
from linker.api import Linker
from linker.arguments import File, several
from linker.documents.model import Document
from linker.evaluation.bootstrap import Samples, estimate
from linker.evaluation.gold import read_gold
from linker.studies.design import Design, LackError, Probe
from linker.studies.examining import Examination
from linker.studies.files import write_results
from linker.studies.matchers import Matchers
from linker.studies.plan import DEFAULT_FOLDER, Plan
from linker.studies.results import Figure, Finding, Level, Results, shown
from linker.studies.retraining import Retraining
from linker.studies.workshop import Workshop
from sparql.errors import InputError
from sparql.locks import locked


@dataclass(slots=True)
class _HeadedProgress:
    """Tells with each step of training which figure it is for."""

    progress: Progress
    heading: str = ""

    def __call__(self, step: str, done: int = 0, total: int | None = None, /) -> None:
        self.progress(f"{self.heading}. {step}", done, total)

    def begin(self, heading: str) -> None:
        self.heading = heading
        self.progress(heading)


def study(
    linker: Linker,
    gold: File | Document | Iterable[File | Document],
    folder: File = DEFAULT_FOLDER,
    *,
    seed: int = 0,
    progress: Progress = silent,
    **options: Any,
) -> Results:
    """Run studies, and write their figures and plots to `folder`. The options are the fields of Plan."""
    plan = Plan(seed=seed, **{name: several(value) for name, value in options.items()})
    folder = Path(folder).absolute()
    if folder.resolve().is_relative_to(linker.directory.resolve()):
        raise InputError(
            f"{folder} is within the linker, which a study leaves as it is. Give -o another folder."
        )
    progress("Reading the gold")
    documents = read_gold(several(gold), linker.index.entities)
    (folder / "work").mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(locked(folder / "work", wait=False))
        except BlockingIOError:
            raise InputError(
                f"Another study is running in {folder}. Wait for it, or give -o another."
            ) from None
        headed = _HeadedProgress(progress)
        workshop = Workshop(linker, folder / "work", plan.seed, headed)
        examination = Examination.of(documents, workshop.corpora())
        subject = [version("doser"), workshop.inputs, workshop.manifest.settings, plan.seed]

        def samples(probe: Probe) -> Samples:
            return examination.samples(
                folder / "work/marks", [subject, probe.inputs], probe.measure, plan.seed
            )

        designs = _designs(workshop, examination, plan)
        findings = {name: _finding(design, samples, headed) for name, design in designs.items()}
        results = Results(
            len(examination.documents), sum(examination.mentions()), plan.seed, examination.warnings, findings
        )
        write_results(results, folder)
    return results


def _designs(workshop: Workshop, examination: Examination, plan: Plan) -> dict[str, Design]:
    retraining, matchers = Retraining(workshop, examination, plan), Matchers(workshop, examination, plan)
    makers: dict[str, Callable[[], Design]] = {
        "amount": retraining.amount,
        "annotation-noise": retraining.annotation_noise,
        "relation-noise": retraining.relation_noise,
        "added-kbs": retraining.added_kbs,
        "descriptions": partial(matchers.by_length, "descriptions"),
        "contexts": partial(matchers.by_length, "contexts"),
        "doc2vec": matchers.doc2vec,
        "embeddings": retraining.embeddings,
    }
    return {name: makers[name]() for name in plan.studies}


def _finding(design: Design, samples: Callable[[Probe], Samples], progress: _HeadedProgress) -> Finding:
    if design.lack:
        return Finding(design.title, design.axis, [], [], [], [design.lack])
    table: dict[str, dict[Level, Samples]] = {probe.series: {} for probe in design.probes}
    lacks: dict[tuple[str, str], list[str]] = {}
    for number, probe in enumerate(design.probes, start=1):
        progress.begin(
            f"{design.title}, {number} of {len(design.probes)}: {probe.series} at {shown(probe.level)}"
        )
        try:
            table[probe.series][probe.level] = samples(probe)
        except LackError as lack:
            lacks.setdefault((probe.series, str(lack)), []).append(shown(probe.level))
    figures = [
        Figure(
            series,
            level,
            accuracy,
            estimate(one - row[design.reference]) if design.reference in row else None,
        )
        for series, row in table.items()
        for level, one in row.items()
        if (accuracy := estimate(one))
    ]
    table = {series: row for series, row in table.items() if row}
    return Finding(
        design.title,
        design.axis,
        list(dict.fromkeys(probe.level for probe in design.probes)),
        figures,
        list(design.answer(table)) if table else [],
        [f"{series} at {', '.join(levels)}: {cause}" for (series, cause), levels in lacks.items()],
    )
