"""The benchmark data: a folder with benchmarks.json, which lists each benchmark's KB and corpus."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

from linker import Document, Linker, read_documents
from linker.index.corpus import Annotated, resolve

DOMAINS = {
    "general": ["general-aida"],
    "places": ["geo-lgl"],
    "genes": ["bio-nlm-gene"],
    "diseases and chemicals": ["bio-ncbi-disease", "bio-bc5cdr"],
}
"""bio-biored is left out: it shares abstracts with the other biomedical sets."""


@dataclass(frozen=True)
class Data:
    folder: Path
    cache: Path

    @classmethod
    def from_arguments(cls, parser: argparse.ArgumentParser) -> tuple[Data, argparse.Namespace]:
        parser.add_argument("--data", type=Path, required=True, help="the folder with benchmarks.json")
        parser.add_argument("--cache", type=Path, required=True, help="where built linkers are kept")
        arguments = parser.parse_args()
        return cls(arguments.data, arguments.cache), arguments

    def entries(self) -> dict[str, dict]:
        return json.loads((self.folder / "benchmarks.json").read_text())

    def linker(self, benchmark: str, *, with_corpus: bool = False) -> Linker:
        """Build the benchmark's linker, or bring the cached one up to date."""
        entry = self.entries()[benchmark]
        name = f"{Path(entry['kb'][0]).parent}+{'train' if with_corpus else 'kb'}"
        corpus = [self.folder / entry["train"]] if with_corpus else []
        return Linker.build(self.cache / name, [self.folder / file for file in entry["kb"]], corpus=corpus)

    def documents(self, benchmark: str, split: str) -> list[Document]:
        return list(read_documents(self.folder / benchmark / f"{split}.jsonl.gz"))

    def training_documents(self, benchmark: str, linker: Linker) -> list[Annotated]:
        """Return the train split, less any text that is in any benchmark's dev split."""
        measured = [name for name in self.entries() if (self.folder / name / "dev.jsonl.gz").exists()]
        openings = {_opening(document) for name in measured for document in self.documents(name, "dev")}
        kept = (
            document for document in self.documents(benchmark, "train") if _opening(document) not in openings
        )
        return [resolve(document, linker.index.entities) for document in kept]


def _opening(document: Document) -> str:
    """Corpora space and punctuate one abstract differently."""
    return "".join(filter(str.isalnum, document.text.lower()))[:150]
