"""The gold of a study, and each figure's marks on it, kept on disk."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, Unpack

from linker.api import Linker, LinkOptions
from linker.building.kept import rows
from linker.building.stages import Stages
from linker.documents.model import Link
from linker.evaluation.bootstrap import Samples, resample
from linker.evaluation.gold import Gold, GoldDocument, unlearned
from linker.evaluation.measures import Share
from linker.evaluation.trials import EVERY_CANDIDATE
from sparql.errors import InputError

Marks = list[float]
"""For each document, how many of its mentions were answered rightly."""
_MARKS = "marks.json"
_ENOUGH_DOCUMENTS = 20
"""With fewer, resampling them understates the error."""


@dataclass(frozen=True, slots=True)
class Examination:
    documents: list[GoldDocument]
    digest: str
    warnings: list[str]

    @classmethod
    def of(cls, gold: Sequence[GoldDocument], corpora: Sequence[Path]) -> Self:
        """Leave out what the linker has learned from: it would make any annotation seem worth it."""
        gold = [document for document in gold if _scored(document)]
        if not any(mention.right for document in gold for mention in _scored(document)):
            raise InputError("No mention of the gold has an entity of the KB. Write its IRIs as the KB does.")
        documents = unlearned(gold, (text for text, _ in rows(corpora)))
        if not documents:
            raise InputError(
                "Every document of the gold is also in the linker's corpus, so no figure would hold for "
                "new text. Set some annotated documents aside as gold, and build with the others."
            )
        warnings = []
        if left_out := len(gold) - len(documents):
            warnings.append(
                f"Documents of the gold that are also in the corpus, and are left out: {left_out:,}."
            )
        if len(documents) < _ENOUGH_DOCUMENTS:
            warnings.append(
                f"The gold has under {_ENOUGH_DOCUMENTS} documents, so the intervals are too narrow to trust."
            )
        digest = hashlib.sha256()
        for document in documents:
            digest.update(ascii((document.question, [gold and gold.iris for gold in document.gold])).encode())
        return cls(documents, digest.hexdigest(), warnings)

    def mentions(self) -> list[int]:
        return [len(_scored(document)) for document in self.documents]

    def marks(self, linker: Linker, **options: Unpack[LinkOptions]) -> Marks:
        options["min_confidence"] = 0
        return self._marks(linker, options, lambda link: [link.entity] if link.entity else [])

    def marks_by_chance(self, linker: Linker) -> Marks:
        """Return what drawing one of each name's candidates gets on average (7.4.2)."""
        options = LinkOptions(method="prior", explain=True, top=EVERY_CANDIDATE)
        return self._marks(linker, options, lambda link: [one.entity for one in link.ranking or ()])

    def _marks(self, linker: Linker, options: LinkOptions, answers: Callable[[Link], list[str]]) -> Marks:
        # By number, because an added KB may give an entity another IRI.
        number = linker.index.entities.number
        linked = linker.link_all((document.question for document in self.documents), **options)
        return [
            sum(
                len(set(map(number, gold.iris)).intersection(map(number, iris))) / len(iris)
                for gold, iris in zip(document.gold, map(answers, links), strict=True)
                if gold and iris
            )
            for document, links in zip(self.documents, linked, strict=True)
        ]

    def samples(self, folder: Path, inputs: object, measure: Callable[[], Marks], seed: int) -> Samples:
        """Return the accuracy and its resamples. Unless `folder` has the marks for these inputs, measure."""

        def write(place: Path) -> None:
            (place / _MARKS).write_text(json.dumps(measure()))

        marks = json.loads(
            (Stages(folder).folder("marks", [self.digest, inputs], write) / _MARKS).read_bytes()
        )
        shares = (Share([right], whole) for right, whole in zip(marks, self.mentions(), strict=True))
        return resample(({"forced": {"accuracy": share}} for share in shares), seed)["forced"]["accuracy"]


def _scored(document: GoldDocument) -> list[Gold]:
    return [gold for gold in document.gold if gold and gold.iris]
