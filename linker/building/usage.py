"""What the kept corpora and tables of names say of the KB's entities."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from kb_store.progress import Progress, silent
from linker.building.corrections import NO_CORRECTIONS, Corrections
from linker.building.kept import PAGES, Census, rows
from linker.documents.model import Document, Mention
from linker.index.corpus import Annotated, name_entries, resolve
from linker.index.entities import Entities
from linker.index.lexicon import Kind
from linker.methods.correcting.verdicts import Reviewed
from sparql.errors import InputError

MOST_TEXT_HELD = 20_000_000
"""In code points."""
_EXAMPLES_KEPT = 3
_FEW_NAMES = 1000


@dataclass(frozen=True)
class Usage:
    """The kept copies, read against the KB as it is now."""

    entities: Entities
    corpora: Sequence[Path]
    name_tables: Sequence[Path]
    progress: Progress = silent
    most_text: int = MOST_TEXT_HELD
    corrections: Corrections = NO_CORRECTIONS

    @cached_property
    def reviewed(self) -> list[Reviewed]:
        return list(self.corrections.reviewed(self.entities))

    @cached_property
    def _census(self) -> Census:
        return Census.of(self.corpora, self.progress)

    @cached_property
    def _numbers(self) -> dict[str, int | None]:
        ids = {identifier for _, ids, _ in self._census.names() for identifier in ids}
        numbers = {}
        for identifier in ids:
            numbers[identifier] = self.entities.number(identifier)
            if len(numbers) % 10_000 == 0:
                self.progress("Matching the corpus's ids to the KB", len(numbers), len(ids))
        return numbers

    @cached_property
    def corpus(self) -> list[Annotated]:
        """The documents to train on: all of them, or an even sample if they have more than `most_text`."""
        characters, seen, held, sample = self._census.characters, 0, 0, []
        for text, mentions in rows(self.corpora, "Choosing documents to learn from", self.progress):
            if held * characters <= seen * self.most_text:
                held += len(text)
                spans = tuple(Mention(start, end, entities=tuple(ids)) for start, end, ids in mentions)
                sample.append(resolve(Document(text, spans), self.entities))
            seen += len(text)
        return sample

    def fully_annotated(self) -> list[Annotated]:
        """Return the documents that the models may learn from.

        A wiki links a name once in a page, and never to the page itself. Models fitted to that
        miss most mentions, and doubt the best known entities.
        """
        others = [corpus for corpus in self.corpora if not (corpus / PAGES).exists()]
        return self.corpus if len(others) == len(self.corpora) else replace(self, corpora=others).corpus

    def annotated_names(self) -> Iterator[tuple[str, int, int, float]]:
        """Yield lexicon entries for the whole corpus, with the uses of a name added up."""
        for name, ids, uses in self._census.names():
            numbers = dict.fromkeys(map(self._numbers.__getitem__, ids))
            yield from name_entries(name, [number for number in numbers if number is not None], uses)

    def listed_names(self) -> Iterator[tuple[str, int, int, float]]:
        for name, iri, count in rows(self.name_tables):
            if (entity := self.entities.number(iri)) is not None:
                yield name, entity, Kind.ALIAS, count

    def lists_many_names(self) -> bool:
        """A few would teach the models little, and adding one must not mean fitting them again."""
        return any(islice(rows(self.name_tables), _FEW_NAMES, None))

    def findings(self) -> dict[str, Any]:
        """Return the summary's figures. Input of which the KB knows nothing is a mistake."""
        annotations = ((ids, uses) for (_, ids), uses in self._census.annotations.items() if ids)
        _, unknown = self._unknown("corpus", annotations, self._numbers.__getitem__)
        listed = (((iri,), 1) for _, iri, _ in rows(self.name_tables))
        listed_names, unlisted = self._unknown("table of names", listed, self.entities.number)
        unknown += unlisted
        return {
            "documents": self._census.documents,
            "annotations": self._census.annotations.total(),
            "corrections": sum(len(each.said) for each in self.reviewed),
            "corrections_digest": self.corrections.digest,
            "listed_names": listed_names,
            "unknown_iris": unknown.total(),
            "unknown_examples": [identifier for identifier, _ in unknown.most_common(_EXAMPLES_KEPT)],
        }

    def _unknown(
        self, noun: str, uses_of_ids: Iterable[tuple[Sequence[str], int]], number: Callable[[str], int | None]
    ) -> tuple[int, Counter[str]]:
        """Return the number of all uses, and those of the ids that match nothing."""
        total, unknown = 0, Counter[str]()
        for ids, uses in uses_of_ids:
            total += uses
            if all(number(identifier) is None for identifier in ids):
                unknown[ids[0]] += uses
        if total and unknown.total() == total:
            raise InputError(
                f"No IRI of the {noun} is an entity of the KB. It has IRIs such as {next(iter(unknown))}, "
                f"and the KB has IRIs such as {self.entities.iri(0)}. Write them as the KB does "
                f"or, if the {noun} is about a source that is gone or optional, --remove it."
            )
        return total, unknown
