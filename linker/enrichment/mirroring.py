"""Making a remote graph hold just the records that it should, with the fewest changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from linker.enrichment.records import Record, Records
from linker.enrichment.sending import Sender
from linker.enrichment.survey import Findings, Surveyor
from linker.enrichment.target import Target
from sparql.errors import DoserError, InputError
from sparql.terms import iri_text
from sparql.writing import triple_text


class _Change(NamedTuple):
    resource: str
    old: str | None
    """The IRI of the record to retract."""
    new: Record | None


@dataclass(frozen=True, slots=True)
class Mirror(Target):
    surveyor: Surveyor
    sender: Sender

    def inspect(self, *, undoing: bool = False) -> Findings:
        """Refuse a graph in which somebody else's triples would come to harm, or mix with ours."""
        found = self.surveyor.survey(thoroughly=not self.sender.can_retract)
        graph = f"{self.sender.url}: the graph <{self.report.graph}>"
        if found.foreign and not undoing:
            raise InputError(
                f"{graph} holds {found.foreign:,} triples that DoSeR did not write, and is left as it is. "
                "Give --graph the IRI of a new graph, or move those triples."
            )
        if found.foreign and (found.runs or found.records) and not self.sender.can_retract:
            raise InputError(
                f"{graph} holds {found.foreign:,} triples that DoSeR did not write, and a graph store can "
                "only delete it whole. Give --to the store's address for SPARQL Update."
            )
        if found.surplus and not self.take_over:
            raise InputError(
                f"{graph} holds {found.surplus:,} triples that were added to DoSeR's own nodes, in its own "
                "terms. Move them, or give --take-over to have them removed."
            )
        return found

    def write(self, records: Records) -> None:
        # Records that share a node damage each other when one is retracted. The second round mends that.
        if not self._round(records, self.inspect()) or not (found := self.inspect()).broken:
            return
        unchanged = self.report.unchanged
        self._round(records, found)
        self.report.unchanged = unchanged
        if self.sender.can_retract and self.surveyor.survey().broken:
            raise DoserError(
                f"{self.sender.url} took the links, but <{self.report.graph}> does not hold them as "
                "sent. See whether something else writes to that graph, and run again."
            )

    def undo(self) -> None:
        found = self.inspect(undoing=True)
        self.report.foreign_triples = found.foreign
        if not self._is_ours(found) and not self.take_over:
            raise self._not_ours()
        self._apply(self._changes(()), sending=self.sender.can_retract and not self.dry_run)
        if not self.dry_run and (found.runs or self.report.retracted):
            self.sender.leave()

    def _round(self, records: Records, found: Findings) -> bool:
        """Return whether anything was sent."""
        is_ours = self._is_ours(found)
        emptying = False
        if not (is_ours and self.sender.can_retract):
            retracts = any(change.old for change in self._changes(records.each("Comparing", self.progress)))
            if retracts and not is_ours and not self.take_over:
                raise self._not_ours()
            emptying = not self.sender.can_retract and (retracts or not is_ours)
        if not self.dry_run and (emptying or not is_ours):
            self.sender.begin(emptying=emptying)
        changes = self._changes(records.each("Writing the links", self.progress), resending=emptying)
        return self._apply(changes, sending=not self.dry_run) and not self.dry_run

    def _changes(self, records: Iterable[Record], *, resending: bool = False) -> Iterator[_Change]:
        db = self.ledger.db
        db.execute("UPDATE held SET wanted = 0")
        self.report.unchanged = 0
        for record in records:
            iri = record.node.value
            db.execute("UPDATE held SET wanted = 1 WHERE record = ?", [iri])
            held = db.execute("SELECT digest FROM held WHERE record = ?", [iri]).fetchone()
            if held == (record.digest,) and not resending:
                self.report.unchanged += 1
            else:
                yield _Change(record.resource, iri if held else None, record)
        (total,) = db.execute("SELECT count(*) FROM held WHERE NOT wanted").fetchone()
        unwanted = db.execute("SELECT coalesce(resource, record), record FROM held WHERE NOT wanted")
        for done, (resource, iri) in enumerate(unwanted):
            self.progress("Retracting links", done, total)
            yield _Change(resource, iri, None)

    def _apply(self, changes: Iterable[_Change], *, sending: bool) -> bool:
        report, changed = self.report, False
        for resource, old, new in changes:
            changed = True
            triples = new.sealed() if new else []
            report.added += not old
            report.updated += bool(old and new)
            report.retracted += not new
            report.triples_sent += len(triples)
            if self.preview:
                verb = "add" if not old else "replace" if new else "retract"
                self.preview.write(f"# {verb} {iri_text(resource)}\n")
                self.preview.writelines(map(triple_text, new.triples if new else ()))
            if sending:
                if old and self.sender.can_retract:
                    self.sender.retract(old)
                self.sender.add(triples)
        self.sender.flush()
        return changed

    def _is_ours(self, found: Findings) -> bool:
        """Records without a run were copied here from another graph."""
        return all(map(self.ledger.knows, found.runs)) if found.runs else not found.records

    def _not_ours(self) -> InputError:
        return InputError(
            f"{self.sender.url}: the links in <{self.report.graph}> came from another linker, another copy "
            "of this one or another graph, and would be lost. Give this linker its own --graph, or give "
            "--take-over to replace them."
        )
