"""What a store and a file have in common as the target of a run."""

from dataclasses import dataclass
from typing import TextIO

from kb_store.progress import Progress
from linker.enrichment.ledger import Ledger
from linker.enrichment.report import Report


@dataclass(frozen=True, slots=True)
class Target:
    ledger: Ledger
    report: Report
    progress: Progress
    take_over: bool
    dry_run: bool
    preview: TextIO | None
