"""The studies that train variants of the linker, and link with its methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from kb_store.sources import source_files
from linker.building.arrivals import digest_of, sources_of
from linker.methods.names import CORPUS_METHODS, METHODS
from linker.studies import answers
from linker.studies.design import NO_CORPUS, Design, LackError, Probe
from linker.studies.examining import Examination, Marks
from linker.studies.plan import Plan
from linker.studies.results import Level
from linker.studies.workshop import Variant, Workshop
from sparql.errors import InputError

_NO_EDGES = "The KB has no relations. Add a source that has some, or name their predicates in a profile."
_CORPUS_ALONE = (
    "The linker's entities come from its corpus, so another corpus would mean another KB. "
    "Give it a KB with: doser build DIR SOURCE"
)
_USUAL_METHODS = tuple(method for method in METHODS if method not in ("doser", "context"))
"""Those two would train their context matcher again for each figure."""
_METHODS_WITH_VECTORS = ("auto", "doser-w2v")
_EMBEDDINGS = {
    "skip-gram": {"cbow": False, "deepwalk": False},
    "CBOW": {"cbow": True, "deepwalk": False},
    "DeepWalk": {"cbow": False, "deepwalk": True},
}


@dataclass(frozen=True, slots=True)
class Retraining:
    workshop: Workshop
    examination: Examination
    plan: Plan

    def amount(self) -> Design:
        variants = {level: Variant(amount=level) for level in sorted({*self.plan.amounts, 100})}
        probes = [probe for pair in variants.items() for probe in self._probes(*pair, _USUAL_METHODS)]
        title, axis = "Amount of annotation", "% of the corpus"
        return Design(title, axis, probes, answers.about_amount, 100, self._lack_of_corpus())

    def annotation_noise(self) -> Design:
        probes: list[Probe] = []
        for level in sorted({0, *self.plan.noise}):
            probes += self._probes(level, Variant(annotation_noise=level), _USUAL_METHODS)
            alone = next(self._probes(level, Variant(amount=0), _USUAL_METHODS))
            probes.append(replace(alone, series=answers.WITHOUT_CORPUS))
        title, axis = "Noise in annotations", "% wrong annotations"
        return Design(title, axis, probes, answers.about_noise, 0, self._lack_of_corpus())

    def relation_noise(self) -> Design:
        probes = [
            probe
            for level in sorted({0, *self.plan.noise})
            for probe in self._probes(level, Variant(relation_noise=level), _METHODS_WITH_VECTORS)
        ]
        lack = "" if self.workshop.manifest.summary.edges else _NO_EDGES
        return Design("Noise in relations", "% wrong relations", probes, answers.about_noise, 0, lack)

    def added_kbs(self) -> Design:
        probes, contents = list(self._probes("none", Variant(), _USUAL_METHODS)), []
        for count, source in enumerate(sources_of([self.plan.add], (), ())[0], start=1):
            contents.append(
                list(map(digest_of, source_files(source))) if isinstance(source, Path) else [source.url]
            )
            variant = Variant(added=tuple(self.plan.add[:count]))
            probes += (
                replace(probe, inputs=[probe.series, *contents])
                for probe in self._probes(f"{count}: {source.name}", variant, _USUAL_METHODS)
            )
        lack = "" if self.plan.add else "There is no other KB to add. Name one with --add SOURCE."
        return Design("Added KBs", "added", probes, answers.about_added_kbs, "none", lack)

    def embeddings(self) -> Design:
        built = self.workshop.manifest.settings
        probes: list[Probe] = []
        for level in sorted({built.dimensions, *self.plan.dimensions}):
            for name, choices in _EMBEDDINGS.items():
                # The thesis varies the walks at one dimension only (6.5.3).
                if not choices["deepwalk"] or level == built.dimensions:
                    variant = self.workshop.with_settings(dimensions=level, **choices)
                    probes += (
                        replace(probe, series=f"{probe.series}, {name}")
                        for probe in self._probes(level, variant, _METHODS_WITH_VECTORS)
                    )
        lack = "" if self.workshop.manifest.summary.edges or self.workshop.corpora() else _NO_EDGES
        return Design(
            "Entity embeddings", "dimensions", probes, answers.about_embeddings, built.dimensions, lack
        )

    def _lack_of_corpus(self) -> str:
        if not self.workshop.corpora():
            return NO_CORPUS
        return _CORPUS_ALONE if self.workshop.manifest.is_corpus_alone() else ""

    def _probes(self, level: Level, variant: Variant, usual: Sequence[str]) -> Iterator[Probe]:
        for method in dict.fromkeys(self.plan.methods or usual):
            yield Probe(method, level, [method, variant.inputs()], partial(self._measure, variant, method))

    def _measure(self, variant: Variant, method: str) -> Marks:
        if method in CORPUS_METHODS and not (variant.amount and self.workshop.corpora()):
            raise LackError("The method needs a corpus.")
        linker = self.workshop.trained(variant)  # a fault in this is the user's to mend, and no method's lack
        try:
            if method != "auto":
                linker = self.workshop.trained(variant, method)
            return self.examination.marks(linker, method=method)
        except InputError as error:
            raise LackError(str(error)) from error
