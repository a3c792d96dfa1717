"""The studies of chapter 7, in which a context matcher alone chooses among a name's candidates."""

from dataclasses import dataclass, replace
from functools import partial

from linker.methods.names import CONTEXT_LENGTH, MATCHERS, Matching
from linker.studies.answers import about_best
from linker.studies.design import NO_CORPUS, Design, LackError, Probe
from linker.studies.examining import Examination, Marks
from linker.studies.plan import Plan
from linker.studies.results import Level
from linker.studies.workshop import Variant, Workshop
from sparql.errors import InputError

_NO_DESCRIPTIONS = "The KB has no descriptions. Add a source that has some, or see the study named contexts."
_TEXTS = {"descriptions": "descriptions", "contexts": "annotation contexts"}


@dataclass(frozen=True, slots=True)
class Matchers:
    workshop: Workshop
    examination: Examination
    plan: Plan

    def by_length(self, over: str) -> Design:
        lengths = sorted(set(self.plan.context_lengths))
        probes = [
            self._probe(words, Matching(name, over, words), Variant())
            for name in MATCHERS
            for words in lengths
        ]
        probes += (Probe("chance", words, "chance", self._measure_chance) for words in lengths)
        return Design(
            f"Matchers over {_TEXTS[over]}", "words of context", probes, about_best, lack=self._lack(over)
        )

    def doc2vec(self) -> Design:
        over = "contexts" if self._lack("descriptions") else "descriptions"
        built = self.workshop.manifest.settings
        probes = [
            self._probe(level, Matching(name, over), self.workshop.with_settings(context_dimensions=level))
            for name in ("pv-dm", "pv-dbow")
            for level in sorted({built.context_dimensions, *self.plan.dimensions})
        ]
        title = f"Doc2Vec over {_TEXTS[over]}"
        return Design(title, "dimensions", probes, about_best, built.context_dimensions, self._lack(over))

    def _lack(self, over: str) -> str:
        if over == "contexts":
            return "" if self.workshop.corpora() else NO_CORPUS
        return "" if self.workshop.manifest.summary.described else _NO_DESCRIPTIONS

    def _probe(self, level: Level, matching: Matching, variant: Variant) -> Probe:
        inputs = [str(matching), variant.inputs()]
        return Probe(matching.name, level, inputs, partial(self._measure, matching, variant))

    def _measure(self, matching: Matching, variant: Variant) -> Marks:
        """As in section 7.4.2, only the mention's context varies in length, and not those of the corpus."""
        linker = self.workshop.with_matcher(variant, replace(matching, words=CONTEXT_LENGTH))
        try:
            return self.examination.marks(
                linker,
                method="context",
                matcher=matching.name,
                matcher_over=matching.over,
                context_words=matching.words,
            )
        except InputError as error:
            raise LackError(str(error)) from error

    def _measure_chance(self) -> Marks:
        return self.examination.marks_by_chance(self.workshop.trained(Variant()))
