"""A file as the target. It is written whole, and replaces only a file that this linker wrote."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import NamedNode, Quad, RdfFormat, Triple, serialize

from kb_store.compression import compressing, plain_suffix
from kb_store.landing import written_whole
from linker.documents.formats import FORMAT_OF_SUFFIX, NIF_SYNTAXES
from linker.documents.rdf_serialising import write_triples
from linker.enrichment.records import Records
from linker.enrichment.target import Target
from linker.enrichment.vocabulary import PREFIXES
from sparql.errors import InputError
from sparql.writing import triple_text

_SYNTAXES = {
    suffix: NIF_SYNTAXES[name] for suffix, name in FORMAT_OF_SUFFIX.items() if name in NIF_SYNTAXES
} | {
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
}


@dataclass(frozen=True, slots=True)
class LinkFile(Target):
    path: Path

    def inspect(self) -> None:
        path = self.path
        if plain_suffix(path) not in _SYNTAXES:
            raise InputError(
                f"{path} is neither a store's address nor the name of an RDF file. Begin it with http:// or "
                f"https://, or end it in one of: {', '.join(_SYNTAXES)}."
            )
        if not path.parent.is_dir():
            raise InputError(f"{path}: its folder does not exist. Make it, or write elsewhere.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file. Give --to another name.")
        if path.exists() and path.stat().st_size and not (self.take_over or self.ledger.knows(_mark(path))):
            raise InputError(
                f"{path} holds what this linker did not write, and is left as it is. Give --to another file, "
                "or give --take-over to replace it."
            )

    def write(self, records: Records) -> None:
        triples = self._triples(records)
        if self.dry_run:
            for triple in triples:
                if self.preview:
                    self.preview.write(triple_text(triple))
            return
        with written_whole(self.path) as draft:
            with compressing(draft, self.path) as out:
                self._serialise(triples, out)
            draft.flush()
            self.ledger.mark(_mark(Path(draft.name)))

    def undo(self) -> None:
        self.inspect()
        if not self.dry_run:
            self.path.unlink(missing_ok=True)

    def _triples(self, records: Records) -> Iterator[Triple]:
        for record in records.each("Writing the links", self.progress):
            self.report.added += 1
            self.report.triples_sent += len(record.triples)
            yield from record.triples

    def _serialise(self, triples: Iterable[Triple], out: BinaryIO) -> None:
        syntax = _SYNTAXES[plain_suffix(self.path)]
        if syntax in (RdfFormat.N_QUADS, RdfFormat.TRIG):
            graph = NamedNode(self.report.graph)
            quads = (Quad(triple.subject, triple.predicate, triple.object, graph) for triple in triples)
            serialize(quads, out, syntax, prefixes=PREFIXES)
        else:
            write_triples(triples, syntax, out)


def _mark(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
