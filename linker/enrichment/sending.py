"""Sending records to a graph, in requests of a size that every store takes."""

import uuid
from collections.abc import Iterable

from pyoxigraph import NamedNode, Triple

from linker.enrichment import vocabulary as e
from linker.enrichment.ledger import Ledger
from linker.enrichment.ownership import retraction
from linker.enrichment.survey import Surveyor
from sparql.errors import BusyError, InputError
from sparql.writing import GraphStore, Updater, triple_text

# Virtuoso fails at some thousands of triples, and nginx by default at a megabyte.
MOST_TRIPLES = 1000
_MOST_BYTES = 300_000
_MOST_RETRACTIONS = 200
_MOST_RETRACTED_TRIPLES = 10_000
# Left to itself, Virtuoso may scan the whole graph for each retraction.
_JOIN_AS_WRITTEN = 'DEFINE sql:select-option "order" '


class Sender:
    """Before its first change it writes its run into the graph, and it stops if another run does so."""

    def __init__(
        self, writer: Updater | GraphStore, graph: NamedNode, surveyor: Surveyor, ledger: Ledger
    ) -> None:
        self.url = writer.url
        self.can_retract = isinstance(writer, Updater)
        self._writer, self._graph, self._surveyor, self._ledger = writer, graph, surveyor, ledger
        self._run = NamedNode(uuid.uuid4().urn)
        self._run_line = triple_text(Triple(graph, e.LAST_RUN, self._run))
        self._own_runs: frozenset[str] = frozenset()
        self._retracted: dict[str, int] = {}
        self._lines: list[str] = []
        self._bytes = 0

    def begin(self, *, emptying: bool = False) -> None:
        """A graph store can remove nothing but everything: that is `emptying`."""
        if self._own_runs and not emptying:
            return
        self._ledger.mark(self._run.value)
        self._own_runs = frozenset([self._run.value])
        if isinstance(self._writer, Updater):
            self._writer.update([self._without_runs(), self._insertion([self._run_line])])
        elif emptying:
            self._writer.replace([self._run_line])
        else:
            self._own_runs |= self._surveyor.runs()
            self._writer.add([self._run_line])
        if not self._surveyor.runs():
            raise InputError(
                f"{self.url} took a triple for {self._graph}, but {self._surveyor.url} does not show it. "
                "Check that --to is the store's address for writing, and give its query endpoint as "
                "--query-url."
            )

    def retract(self, record: str) -> None:
        (triples,) = self._ledger.db.execute("SELECT triples FROM held WHERE record = ?", [record]).fetchone()
        self._retracted[record] = triples or MOST_TRIPLES  # an unfinished record does not tell its size
        if (
            len(self._retracted) >= _MOST_RETRACTIONS
            or sum(self._retracted.values()) >= _MOST_RETRACTED_TRIPLES
        ):
            self.flush()

    def add(self, triples: Iterable[Triple]) -> None:
        for line in map(triple_text, triples):
            self._lines.append(line)
            self._bytes += len(line.encode())
            if len(self._lines) >= MOST_TRIPLES or self._bytes >= _MOST_BYTES:
                self.flush()

    def flush(self) -> None:
        if not (self._retracted or self._lines):
            return
        self.begin()
        self._check_turn()
        if isinstance(self._writer, GraphStore):
            self._writer.add(self._lines)
        else:
            deletions = retraction(self._graph, list(self._retracted)) if self._retracted else []
            if deletions and self._surveyor.is_virtuoso:
                deletions[0] = _JOIN_AS_WRITTEN + deletions[0]
            self._writer.update(deletions + ([self._insertion(self._lines)] if self._lines else []))
        self._retracted, self._lines, self._bytes = {}, [], 0

    def leave(self) -> None:
        """Remove the last of our triples. From a graph store, that is the whole graph."""
        if isinstance(self._writer, GraphStore):
            self._writer.delete()
        else:
            self._writer.update([self._without_runs()])

    def _check_turn(self) -> None:
        if self._surveyor.runs_beside(self._run) != len(self._own_runs):
            raise BusyError(
                f"{self.url}: another run has begun to write to {self._graph}, or the graph was cleared, so "
                "this one stopped. Give each linker its own --graph, and run again."
            )

    def _insertion(self, lines: list[str]) -> str:
        return f"INSERT DATA {{ GRAPH {self._graph} {{\n{''.join(lines)}}} }}"

    def _without_runs(self) -> str:
        pattern = f"GRAPH {self._graph} {{ {self._graph} {e.LAST_RUN} ?run }}"
        return f"DELETE {{ {pattern} }} WHERE {{ {pattern} }}"
