"""The linker's own copies of corpora and tables of names, so that a later build needs only DIR."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self

from kb_store.progress import Progress, silent
from linker.building.inputs import InputFile
from linker.building.names import read_name_table
from linker.building.page_triples import page_triples
from linker.building.stages import Stages
from linker.documents.reading import HOW_TO_ANNOTATE, read_corpus
from sparql.errors import InputError

ROWS = "rows.jsonl"
# A copy has these two only if its corpus has something for them.
NAMES = "names.jsonl"
PAGES = "pages.nt"


def keep_corpora(stages: Stages, files: Sequence[InputFile], progress: Progress) -> list[Path]:
    return _keep(stages, "corpus", files, partial(_write_corpus, progress=progress), progress)


def keep_name_tables(stages: Stages, files: Sequence[InputFile], progress: Progress) -> list[Path]:
    return _keep(stages, "table", files, _write_table, progress)


def _keep(
    stages: Stages,
    kind: str,
    files: Sequence[InputFile],
    copy: Callable[[Path, Path], None],
    progress: Progress,
) -> list[Path]:
    def write(file: InputFile, folder: Path) -> None:
        progress(f"Reading {file.name}")
        copy(Path(file.path), folder)

    folders = [stages.folder(f"{kind}:{file.name}", file.digest, partial(write, file)) for file in files]
    return list(dict.fromkeys(folders))  # a copy of a file is no further evidence


def _write_table(path: Path, folder: Path) -> None:
    with (folder / ROWS).open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in read_name_table(path))


def _write_corpus(path: Path, folder: Path, progress: Progress) -> None:
    annotated = False
    with (
        (folder / ROWS).open("w", encoding="utf-8") as documents,
        (folder / NAMES).open("w", encoding="utf-8") as names,
        (folder / PAGES).open("w", encoding="utf-8") as pages,
    ):
        for record in read_corpus(path, progress):
            if document := record.document:
                given = document.mentions or ()
                mentions = [(m.start, m.end, m.entities) for m in given if m.entities is not None]
                if mentions or document.mentions == ():
                    annotated |= bool(mentions)
                    documents.write(json.dumps([document.text, mentions]) + "\n")
            names.writelines(json.dumps(pair) + "\n" for pair in record.names)
            if record.page:
                pages.writelines(page_triples(record.page))
    if not annotated:
        raise InputError(f"{path}: no mention in this corpus is annotated. {HOW_TO_ANNOTATE}")
    for part in (folder / NAMES, folder / PAGES):
        if not part.stat().st_size:
            part.unlink()


def rows(
    folders: Sequence[Path], step: str = "", progress: Progress = silent, part: str = ROWS
) -> Iterator[Any]:
    paths = [folder / part for folder in folders if part == ROWS or (folder / part).exists()]
    total, done = sum(path.stat().st_size for path in paths), 0
    for path in paths:
        with path.open("rb") as lines:
            for line in lines:
                progress(step, done := done + len(line), total)
                yield json.loads(line)


@dataclass(slots=True)
class Census:
    """One pass over corpora. It grows with their distinct names, not with their text."""

    documents: int = 0
    characters: int = 0
    annotations: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)
    """By surface form and ids."""
    sub_mentions: Counter[tuple[str, tuple[str, ...]]] = field(default_factory=Counter)

    @classmethod
    def of(cls, corpora: Sequence[Path], progress: Progress) -> Self:
        census = cls()
        for text, mentions in rows(corpora, "Counting the corpus's names", progress):
            census.documents += 1
            census.characters += len(text)
            census.annotations.update((text[start:end], tuple(ids)) for start, end, ids in mentions)
        census.sub_mentions.update((name, (identifier,)) for name, identifier in rows(corpora, part=NAMES))
        return census

    def names(self) -> Iterator[tuple[str, tuple[str, ...], int]]:
        for counter in (self.annotations, self.sub_mentions):
            for (name, ids), uses in counter.items():
                yield name, ids, uses
