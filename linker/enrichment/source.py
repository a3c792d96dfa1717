"""Reading resources and their texts from the user's store: all of them, or an error."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pyoxigraph import NamedNode

from kb_store.progress import Progress
from kb_store.remote.paging import Pager, Question, digest
from kb_store.remote.scope import find_scope, link_graphs
from linker.enrichment import vocabulary as e
from linker.enrichment.ledger import Ledger
from linker.enrichment.report import Report
from linker.enrichment.selecting import Selection
from sparql.client import Client
from sparql.errors import InputError, QueryLimitError
from sparql.terms import is_valid_iri

_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_RESOURCES = 200


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    predicates: tuple[NamedNode, ...]
    selection: Selection | None
    graphs: tuple[NamedNode, ...]

    def read(self, ledger: Ledger, report: Report, progress: Progress) -> Iterator[dict[str, list[str]]]:
        """Yield resources, some at a time, each with all of its texts."""
        with Client(self.url) as client:
            progress("Listing the texts")
            pager, pattern = self._pager_and_pattern(client)
            total = self._list(pager, pattern(""), ledger, report)
            question = Question(
                "?s ?text",
                lambda nodes: f"{pattern(nodes)} FILTER(isLiteral(?text))",
                lambda _: f"BIND({digest('?s', '?text')} AS ?key)",
            )
            listed, done = ledger.db.execute("SELECT resource FROM listed ORDER BY resource"), 0
            while batch := {resource: list[str]() for (resource,) in islice(listed, _MOST_RESOURCES)}:
                progress("Reading and linking the texts", done, total)
                done += len(batch)
                for answer in pager.answers(question, [str(NamedNode(resource)) for resource in batch]):
                    for row in answer:
                        batch.get(row["s"].value, []).append(row["text"].value)
                self._check_absences(pager, pattern(""), batch)
                yield dict(_usable(batch, report))

    def _pager_and_pattern(self, client: Client) -> tuple[Pager, Callable[[str], str]]:
        scope = find_scope(client, tuple(graph.value for graph in self.graphs))
        ours = link_graphs(client)
        if own := set(ours) & set(map(str, self.graphs)):
            raise InputError(
                f"The graph {min(own)} holds DoSeR's links. Give --from-graph one with your texts."
            )
        if not (selection := self.selection):
            return Pager(client, scope), lambda nodes: " UNION ".join(
                scope.anywhere(f"{nodes} ?s {predicate} ?text") for predicate in self.predicates
            )
        # A SELECT chooses its own graphs, and so may come upon our output.
        dataset, not_ours = f"{scope.dataset} {selection.dataset}".strip(), ""
        if scope.is_virtuoso:
            dataset = dataset or " ".join(f"NOT FROM {g} NOT FROM NAMED {g}" for g in ours)
        else:
            not_ours = "".join(f" FILTER NOT EXISTS {{ GRAPH {g} {{ ?r {e.DESCRIBES} ?s }} }}" for g in ours)
        scope = replace(scope, dataset=dataset, prologue=selection.prologue)
        return Pager(client, scope), lambda nodes: selection.pattern(nodes) + not_ours

    def _list(self, pager: Pager, pattern: str, ledger: Ledger, report: Report) -> int:
        texts = f"{pattern} FILTER(isLiteral(?text))"
        report.resources_skipped = pager.count("?s", f"{texts} FILTER(!isIRI(?s))")
        for term in pager.subjects(f"{texts} FILTER(isIRI(?s))"):
            if not is_valid_iri(term.text):
                report.resources_skipped += 1
            elif not (e.is_text_key(term.value) or term.value.startswith(e.RECORD_NAMESPACE)):
                ledger.db.execute("INSERT OR IGNORE INTO listed VALUES (?)", [term.value])
        (total,) = ledger.db.execute("SELECT count(*) FROM listed").fetchone()
        if not total:
            under = f" under {' or '.join(map(str, self.predicates))}" if self.predicates else ""
            raise InputError(
                f"{self.url}: no resource with an IRI has such a text{under}, so nothing was changed. "
                f"Check the {'query' if self.selection else 'predicate'}, the graphs and the login. "
                "To remove all links, give --undo."
            )
        return int(total)

    def _check_absences(self, pager: Pager, pattern: str, batch: dict[str, list[str]]) -> None:
        """A listed resource came without a text: make sure that it has lost it meanwhile."""
        if absent := ", ".join(str(NamedNode(resource)) for resource, texts in batch.items() if not texts):
            wanted = f"{pattern} FILTER(isLiteral(?text) && ?s IN ({absent}, <urn:doser:nothing>))"
            if pager.count("?s", wanted):
                raise QueryLimitError(
                    f"{self.url}: the server listed resources, but did not send their texts."
                )


def _usable(batch: dict[str, list[str]], report: Report) -> Iterator[tuple[str, list[str]]]:
    for resource, texts in batch.items():
        if any(map(_LONE_SURROGATE.search, texts)):
            report.resources_skipped += 1
        else:
            yield resource, sorted({text for text in texts if text.strip()})
