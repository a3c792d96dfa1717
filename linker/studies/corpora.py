"""A linker's kept corpus, written again with fewer documents or with errors."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, tee
from pathlib import Path
from typing import Any

import numpy as np

from linker.api import Linker
from linker.building.kept import NAMES, PAGES, ROWS, rows
from linker.documents.model import Document, Mention
from linker.studies.noise import mistaken

Row = tuple[str, list[Any]]
"""A text, and its annotations as [start, end, ids]."""
Change = Callable[[Callable[[], Iterable[Row]]], Iterable[Row]]
"""From a way to read the rows, to the new rows."""
_RIVALS = 20


def rewrite(corpus: Path, folder: Path, change: Change) -> None:
    _write(folder / ROWS, change(lambda: rows([corpus])))
    if (corpus / NAMES).exists():  # the parts of composite mentions, each changed as a text of its own

        def parts() -> Iterator[Row]:
            return ((name, [[0, len(name), [iri]]]) for name, iri in rows([corpus], part=NAMES))

        _write(folder / NAMES, ((name, mention[2][0]) for name, (mention,) in change(parts)))
    if (corpus / PAGES).exists():  # it marks the corpus as a wiki's
        (folder / PAGES).touch()


def _write(path: Path, lines: Iterable[object]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(line) + "\n" for line in lines)


def sampled(share: float, seed: int) -> Change:
    """Keep whole documents, at least one. A larger share holds those of a smaller one."""

    def change(read: Callable[[], Iterable[Row]]) -> Iterable[Row]:
        count = sum(1 for _ in read())
        return compress(read(), np.random.default_rng(seed).permutation(count) < max(1, round(share * count)))

    return change


def with_errors(rate: float, seed: int, linker: Linker) -> Change:
    """Give each annotation, with the probability `rate`, a wrong one of the linker's candidates."""
    entities = linker.index.entities

    def numbers(iris: Iterable[str]) -> list[int]:
        return [number for number in map(entities.number, iris) if number is not None]

    def change(read: Callable[[], Iterable[Row]]) -> Iterator[Row]:
        ours, theirs = tee(read())
        questions = (Document(text, tuple(Mention(*m[:2]) for m in mentions)) for text, mentions in theirs)
        answers = linker.link_all(questions, explain=True, top=_RIVALS)
        for place, ((text, mentions), links) in enumerate(zip(ours, answers, strict=True)):
            for mention, link in zip(mentions, links, strict=True):
                random = np.random.default_rng([seed, place, *mention[:2]])
                if random.random() < rate:
                    ranked = numbers(candidate.entity for candidate in link.ranking or ())
                    mention[2] = [entities.iri(mistaken(numbers(mention[2]), ranked, len(entities), random))]
            yield text, mentions

    return change
