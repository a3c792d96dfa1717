"""The main process's part: it takes the linked batches in order, and stores, writes and counts them."""

import time
from collections.abc import Callable

from kb_store.progress import Progress
from kb_store.results import journal_in
from linker.api import Linker
from linker.bulk.batches import Batch
from linker.bulk.draft import Checkpoint, Draft
from linker.bulk.job import Job
from linker.bulk.linking import Linked, link_shares
from linker.bulk.pieces import Joiner
from linker.bulk.sink import Sink
from linker.documents.nif_merging import Claims
from linker.documents.tables.model import LinkedTable

_SECONDS_BETWEEN_CHECKPOINTS = 1.0


class Run:
    def __init__(
        self,
        linker: Linker,
        job: Job,
        draft: Draft,
        sink: Sink,
        state: Checkpoint,
        report: Callable[[str], None],
    ) -> None:
        self._linker, self._job, self._draft, self._sink = linker, job, draft, sink
        self._state, self._report = state, report
        self._is_resumed = state.size > 0
        self._joiner = Joiner(job.output_format, sink.write, Claims(draft.db), begun=self._is_resumed)
        self._saved_at = time.monotonic()
        for fault in draft.faults():
            report(f"Skipped {fault}")

    def take(self, batch: Batch, linked: Linked, progress: Progress) -> None:
        state = self._state
        for share, fault in linked.verdicts:
            state.doubts.hear(batch.files[share], fault, self._skip)
        if linked.versions:
            linked = self._stored(batch, linked)
        for piece in linked.pieces:
            self._joiner.add(piece)
        if batch.table is not None:
            self._take_table(batch.files[-1], batch.table, progress)
        self._sink.end_block()
        state.tally.documents += len(linked.pieces)
        state.batches, state.digest = state.batches + 1, batch.digest
        if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_CHECKPOINTS:
            self._sink.flush()
            self._draft.save(state)
            self._saved_at = time.monotonic()

    def finish(self) -> None:
        self._state.doubts.settle(self._skip)
        self._joiner.finish()
        self._sink.finish(is_whole_output=not self._is_resumed)

    def _stored(self, batch: Batch, linked: Linked) -> Linked:
        """Only this process opens the journal, since SQLite cannot be shared between machines.

        So the rare batch that has corrections is linked again here, to show them.
        """
        receipts = self._linker.results.append(linked.versions)
        for receipt in receipts:
            _count(self._state.tally.stored, receipt.outcome)
        journal = journal_in(self._linker.directory / "results")
        if any(journal.corrections(receipt.key for receipt in receipts)):
            return link_shares(self._linker, self._job, batch.shares, corrected=True)
        return linked

    def _take_table(self, file: int, table: LinkedTable, progress: Progress) -> None:
        self._state.doubts.hear(file, None, self._skip)
        if self._job.store:
            _count(self._state.tally.stored_tables, self._linker.results.add(table, progress)[0].outcome)
            (table,) = self._linker.results.corrected([table])
        self._joiner.add_table(table, progress)

    def _skip(self, fault: str) -> None:
        self._state.tally.skipped += 1
        self._draft.note_fault(fault)
        self._report(f"Skipped {fault}")


def _count(counts: dict[str, int], outcome: str) -> None:
    counts[outcome] = counts.get(outcome, 0) + 1
