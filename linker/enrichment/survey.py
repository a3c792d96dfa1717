"""Finding out what a remote graph holds: which records, in what state, and whether anything else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pyoxigraph import NamedNode

from kb_store.progress import Progress
from kb_store.remote.paging import Pager, Question, digest
from kb_store.remote.scope import Scope
from linker.enrichment import ownership
from linker.enrichment import vocabulary as e
from linker.enrichment.ledger import Ledger
from sparql.client import Client, Row
from sparql.errors import QueryLimitError
from sparql.terms import is_valid_iri

_SEAL = re.compile(r"(\w+) ([0-9]{1,12}) \S+")


@dataclass(frozen=True, slots=True)
class Findings:
    """The records themselves are in the ledger's table `held`; one that is not whole has no digest there."""

    runs: frozenset[str]
    records: int
    foreign: int = 0
    """Triples that no record accounts for."""
    surplus: int = 0
    """Triples that look like a record's, but are more than it was sealed with."""
    broken: int = 0


class Surveyor:
    def __init__(
        self, client: Client, scope: Scope, graph: NamedNode, ledger: Ledger, progress: Progress
    ) -> None:
        self.url, self.is_virtuoso = client.url, scope.is_virtuoso
        self._client, self._pager = client, Pager(client, scope)
        self._graph, self._db, self._progress = graph, ledger.db, progress
        self._last_whole: tuple[frozenset[str], int] | None = None

    def runs(self) -> frozenset[str]:
        """Return the last run that wrote to the graph; from a graph store, all since it was last emptied."""
        pattern = self._within(f"{self._graph} {e.LAST_RUN} ?s")
        return frozenset(run.value for run in self._pager.subjects(pattern))

    def runs_beside(self, run: NamedNode) -> int:
        """Count the runs in one query. If this one is not among them, return 0."""
        return self._pager.count("?s", self._within(f"{self._graph} {e.LAST_RUN} {run}, ?s"))

    def survey(self, *, thoroughly: bool = False) -> Findings:
        """If the number of triples is as the seals say, that is taken as proof, unless `thoroughly`."""
        self._progress("Looking at the graph")
        runs, triples = self.runs(), self._triples()
        if (runs, triples) == self._last_whole:
            return Findings(runs, self._records())
        self._last_whole = None
        self._list_records()
        (sealed,) = self._db.execute("SELECT coalesce(sum(triples), 0) FROM held").fetchone()
        unsealed = self._broken()
        if triples == len(runs) + sealed and not unsealed and not thoroughly:
            self._last_whole = runs, triples
            return Findings(runs, self._records())
        self._progress("Checking the graph's records")
        pattern = ownership.owned(self._graph, self._within(ownership.RECORDS))
        ours = self._pager.count("?subject ?p ?o", f"{{ {pattern} }} BIND(COALESCE(?x, ?s) AS ?subject)")
        surplus = self._recount() if ours != sealed or unsealed else 0
        return Findings(runs, self._records(), max(triples - len(runs) - ours, 0), surplus, self._broken())

    def _triples(self) -> int:
        rows = self._client.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {self._within('?s ?p ?o')} }}")
        if not rows or "n" not in rows[0] or not rows[0]["n"].value.isdecimal():
            raise QueryLimitError(f"{self.url}: the server did not count the graph's triples.")
        return int(rows[0]["n"].value)

    def _list_records(self) -> None:
        self._db.execute("DELETE FROM held")
        found = self._pager.subjects(self._within(ownership.RECORDS))
        self._db.executemany(
            "INSERT OR IGNORE INTO held (record) VALUES (?)",
            ([term.value] for term in found if is_valid_iri(term.text)),
        )
        pattern = self._within(f"?s {e.USED} ?resource ; {e.SEAL} ?seal")
        question = Question(
            "?s ?resource ?seal",
            lambda nodes: f"{nodes} {pattern}",
            lambda _: f"BIND({digest('?resource', '?seal')} AS ?key)",
        )
        for record, rows in self._about_each_record(question):
            if len(rows) == 1 and (seal := _SEAL.fullmatch(rows[0]["seal"].value)):
                self._db.execute(
                    "UPDATE held SET resource = ?, digest = ?, triples = ? WHERE record = ?",
                    (rows[0]["resource"].value, seal[1], int(seal[2]), record),
                )

    def _recount(self) -> int:
        """Mark the records that have other triples than their seals say, and return the surplus."""

        def counts(nodes: str) -> str:
            triples = f"SELECT DISTINCT ?s ?x ?p ?o WHERE {{ {ownership.owned(self._graph, nodes)} }}"
            return f"{{ SELECT ?s (COUNT(*) AS ?n) WHERE {{ {triples} }} GROUP BY ?s }}"

        question = Question("?s ?n", counts, lambda _: "BIND(MD5(STR(?s)) AS ?key)")
        surplus = 0
        for record, rows in self._about_each_record(question):
            count = int(rows[0]["n"].value) if rows else 0
            (sealed,) = self._db.execute("SELECT triples FROM held WHERE record = ?", [record]).fetchone()
            if sealed not in (None, count):
                self._db.execute("UPDATE held SET digest = NULL WHERE record = ?", [record])
                surplus += max(count - sealed, 0)
        return surplus

    def _about_each_record(self, question: Question) -> Iterator[tuple[str, list[Row]]]:
        records = self._db.execute("SELECT record FROM held ORDER BY record")
        while batch := {record: list[Row]() for (record,) in islice(records, self._pager.nodes_at_once)}:
            for answer in self._pager.answers(question, [str(NamedNode(record)) for record in batch]):
                for row in answer:
                    batch[row["s"].value].append(row)
            yield from batch.items()

    def _records(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM held").fetchone()[0])

    def _broken(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM held WHERE digest IS NULL").fetchone()[0])

    def _within(self, pattern: str) -> str:
        return f"GRAPH {self._graph} {{ {pattern} }}"
