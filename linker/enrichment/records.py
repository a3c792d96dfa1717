"""The records that a graph should hold: one for each resource that has links to write."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib.metadata import version
from itertools import groupby
from operator import itemgetter

from pyoxigraph import Literal, NamedNode, Triple

from kb_store.progress import Progress
from linker.documents.naming import digest
from linker.documents.rdf_parsing import subject_of
from linker.documents.tables.rdf_writing import TABLE_NAMESPACE
from linker.documents.vocabulary import XSD
from linker.enrichment import vocabulary as e
from linker.enrichment.ledger import Ledger
from linker.enrichment.statements import Wording
from linker.stored import StoredResults
from linker.stored.model import StoredDocument, StoredText
from sparql.errors import NotFoundError

ROWS_PER_RECORD = 100
_CELL_ROW = re.compile(rb"<[^#>]*#cell=([0-9]+),")


@dataclass
class Record:
    """Its documents are read only if its triples are asked for."""

    resource: str
    documents: Callable[[], list[StoredDocument]]
    wording: Wording
    known_digest: str | None = None

    @cached_property
    def node(self) -> NamedNode:
        return self.wording.record_of(self.resource)

    @cached_property
    def _own_and_plain(self) -> tuple[list[Triple], list[Triple]]:
        return self.wording.triples(self.resource, self.documents())

    @property
    def triples(self) -> list[Triple]:
        own, plain = self._own_and_plain
        return own + plain

    @property
    def digest(self) -> str:
        """Empty if there is nothing to write."""
        return self._fresh_digest if self.known_digest is None else self.known_digest

    @cached_property
    def _fresh_digest(self) -> str:
        return digest("\n".join(map(str, self.triples)).encode()) if self.triples else ""

    def sealed(self) -> list[Triple]:
        """Return the triples for a store, in an order in which any beginning of them can be retracted."""
        if not self.triples:
            return []
        own, plain = self._own_and_plain
        nodes = dict.fromkeys(map(subject_of, own))
        claims = [Triple(self.node, e.DESCRIBES, node) for node in nodes if node != self.node]
        now = datetime.now(UTC).isoformat(timespec="seconds")
        ended = Triple(self.node, e.ENDED_AT, Literal(now, datatype=NamedNode(XSD + "dateTime")))
        triples = [own[0], *claims, *own[1:], *plain, ended]
        # With the time in it, two runs that wrote one record at once leave two seals, which shows the mix.
        return [
            *triples,
            Triple(self.node, e.SEAL, Literal(f"{self._fresh_digest} {len(triples) + 1} {now}")),
        ]


def list_stored(results: StoredResults, ledger: Ledger) -> None:
    ledger.db.execute("DELETE FROM stored")
    rows = ((e.resource_of(entry.key), entry.key, entry.stamp) for entry in results.entries())
    ledger.db.executemany("INSERT OR REPLACE INTO stored VALUES (?, ?, ?)", rows)


class Records:
    """Of the texts that this run has read in place or, if it read none, of all that is stored."""

    def __init__(
        self, results: StoredResults, wording: Wording, ledger: Ledger, job: str, *, in_place: bool
    ) -> None:
        self._results, self._wording, self._db, self._job = results, wording, ledger.db, job
        self._settings = f"{version('doser')} {wording}"
        list_stored(results, ledger)
        self._db.execute(
            "DELETE FROM stored WHERE key NOT IN seen"
            if in_place
            else "DELETE FROM stored WHERE key IN (SELECT key FROM texts WHERE gone)"
        )

    def each(self, step: str, progress: Progress) -> Iterator[Record]:
        (total,) = self._db.execute("SELECT count(DISTINCT resource) FROM stored").fetchone()
        rows = self._db.execute("SELECT resource, key, stamp FROM stored ORDER BY resource, key")
        for done, (resource, group) in enumerate(groupby(rows, itemgetter(0))):
            progress(step, done, total)
            yield from (record for record in self._records(resource, list(group)) if record.digest)

    def _records(self, resource: str, rows: list[tuple[str, str, str]]) -> Iterator[Record]:
        documents = partial(self._documents, [key for _, key, _ in rows])
        if resource.startswith(TABLE_NAMESPACE) and "#" not in resource:
            for table in documents():
                for name, block in _blocks(table, self._wording):
                    yield Record(name, [block].copy, self._wording)
            return
        record = Record(resource, documents, self._wording)
        row = (self._job, record.node.value, digest(f"{self._settings} {rows}".encode()))
        known = self._db.execute("SELECT digest FROM records WHERE (job, record, inputs) = (?, ?, ?)", row)
        if found := known.fetchone():
            record.known_digest = found[0]
        else:
            self._db.execute("REPLACE INTO records VALUES (?, ?, ?, ?)", (*row, record.digest))
        yield record

    def _documents(self, keys: list[str]) -> list[StoredDocument]:
        found = []
        for key in keys:
            with suppress(NotFoundError):  # deleted since it was listed
                found.append(self._results.get(key))
        return found


def _blocks(table: StoredDocument, wording: Wording) -> Iterator[tuple[str, StoredDocument]]:
    """Cut a table by rows, so that a correction resends little, and no retraction is too large."""
    cells: dict[int, list[StoredText]] = defaultdict(list)
    for text in table.texts:
        cells[text.cell[0] // ROWS_PER_RECORD if text.cell else 0].append(text)
    linked = [n for n, texts in cells.items() if any(wording.keeps(link) for t in texts for link in t.links)]
    lines: dict[int, list[bytes]] = defaultdict(list)
    for part in table.parts if linked and wording.form != "compact" else ():
        for line in part.splitlines(keepends=True):
            row = _CELL_ROW.match(line)  # what is said of the table and its columns has none
            lines[(int(row[1]) - 1) // ROWS_PER_RECORD if row else linked[0]].append(line)
    for number in linked:
        rows = f"{number * ROWS_PER_RECORD + 1}-{(number + 1) * ROWS_PER_RECORD}"
        block = replace(table, texts=tuple(cells[number]), parts=(b"".join(lines.pop(number, ())),))
        yield f"{table.key}#row={rows}", block
