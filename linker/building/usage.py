"""Corpora and tables of names. The linker keeps a copy of each, so that a later build needs only DIR."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from kb_store.progress import Progress
from linker.building.inputs import InputFile
from linker.building.names import read_name_table
from linker.building.stages import Stages
from linker.documents.model import Document, Mention
from linker.documents.reading import read_documents
from linker.index.corpus import Annotated, resolve
from linker.index.entities import Entities
from linker.index.lexicon import Kind
from sparql.errors import InputError

_ROWS = "rows.jsonl"
_EXAMPLES_KEPT = 3


def keep_corpora(stages: Stages, files: Sequence[InputFile], progress: Progress) -> list[Path]:
    return _keep(stages, "corpus", files, _corpus_rows, progress)


def keep_name_tables(stages: Stages, files: Sequence[InputFile], progress: Progress) -> list[Path]:
    return _keep(stages, "table", files, read_name_table, progress)


def _keep(
    stages: Stages,
    kind: str,
    files: Sequence[InputFile],
    read: Callable[[Path], Iterable[object]],
    progress: Progress,
) -> list[Path]:
    def write(file: InputFile, folder: Path) -> None:
        progress(f"Reading {file.name}")
        with (folder / _ROWS).open("w", encoding="utf-8") as out:
            out.writelines(json.dumps(row) + "\n" for row in read(Path(file.path)))

    folders = [stages.folder(f"{kind}:{file.name}", file.digest, partial(write, file)) for file in files]
    return list(dict.fromkeys(folders))  # a copy of a file is no further evidence


def _corpus_rows(path: Path) -> Iterator[object]:
    annotated = False
    for document in read_documents(path):
        mentions = [(m.start, m.end, m.entities) for m in document.mentions or () if m.entities is not None]
        if mentions or document.mentions == ():
            annotated |= bool(mentions)
            yield document.text, mentions
    if not annotated:
        raise InputError(
            f'{path}: no mention in this corpus is annotated. Give each one "entities" in JSON Lines, '
            "or itsrdf:taIdentRef in NIF."
        )


def _rows(folders: Sequence[Path]) -> Iterator[Any]:
    for folder in folders:
        with (folder / _ROWS).open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


@dataclass(frozen=True)
class Usage:
    """The kept copies, read against the KB as it is now."""

    entities: Entities
    corpora: Sequence[Path]
    name_tables: Sequence[Path]

    @cached_property
    def corpus(self) -> list[Annotated]:
        documents = (
            Document(text, tuple(Mention(start, end, entities=tuple(iris)) for start, end, iris in mentions))
            for text, mentions in _rows(self.corpora)
        )
        return [resolve(document, self.entities) for document in documents]

    def listed_names(self) -> Iterator[tuple[str, int, int, float]]:
        for name, iri, count in _rows(self.name_tables):
            if (entity := self.entities.number(iri)) is not None:
                yield name, entity, Kind.ALIAS, count

    def findings(self) -> dict[str, Any]:
        """Return the summary's figures. Input of which the KB knows nothing is a mistake."""
        annotations = [iris for _, mentions in _rows(self.corpora) for _, _, iris in mentions if iris]
        listed = [[iri] for _, iri, _ in _rows(self.name_tables)]
        unknown: list[str] = []
        for noun, rows in (("corpus", annotations), ("table of names", listed)):
            lacking = [iris[0] for iris in rows if all(self.entities.number(iri) is None for iri in iris)]
            if rows and len(lacking) == len(rows):
                raise InputError(
                    f"No IRI of the {noun} is an entity of the KB. It has IRIs such as {lacking[0]}, "
                    f"and the KB has IRIs such as {self.entities.iri(0)}. Write them as the KB does."
                )
            unknown += lacking
        return {
            "documents": len(self.corpus),
            "annotations": sum(len(document.annotations) for document in self.corpus),
            "listed_names": len(listed),
            "unknown_iris": len(unknown),
            "unknown_examples": list(dict.fromkeys(unknown))[:_EXAMPLES_KEPT],
        }
