"""A SPARQL endpoint as a source: its triples, downloaded into a file.

The subjects are listed first, by key. Their triples are then asked for by name, which a server answers
from an index, and each answer is checked against a count.
"""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from kb_store.compression import compressing
from kb_store.landing import written_whole
from kb_store.progress import Progress
from kb_store.remote import cut
from kb_store.remote.labels import labelled
from kb_store.remote.ledger import Ledger, Listing, Node, opened_ledger
from kb_store.remote.paging import Pager
from kb_store.remote.scope import find_scope
from kb_store.remote.triples import described, triples_by_key
from sparql.client import Client
from sparql.credentials import check_address
from sparql.errors import InputError, QueryLimitError
from sparql.terms import check_iri, is_valid_iri

_DUMP = re.compile(r"\.(nt|nq|ttl|trig|n3|rdf|owl|obo|jsonld|csv|tsv|xlsx|gz|bz2|xz|zip|7z)", re.I)
# Subjects with invalid IRIs are read last and together, as each query for them is a scan.
_INVALID = cut.MOST_STEPS + 1
_LEDGER = "ledger.sqlite"


@dataclass(frozen=True)
class Endpoint:
    """An endpoint, and which part of it to read. Without classes or graphs, that is all of it."""

    url: str
    classes: tuple[str, ...] = ()
    graphs: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_address(self.url)
        if _DUMP.fullmatch(PurePosixPath(urlsplit(self.url).path).suffix):
            raise InputError(
                f"{self.url} names a file, not a SPARQL endpoint. Download it and give the file, "
                "or see whether `doser fetch` lists it."
            )
        for kind, iris in (("class", self.classes), ("graph", self.graphs)):
            for iri in iris:
                check_iri(kind, iri)

    @property
    def name(self) -> str:
        parts = urlsplit(self.url)
        return "-".join(re.findall(r"[\w.]+", parts.netloc.lower() + parts.path))[:80]


def download(endpoint: Endpoint, folder: Path, progress: Progress) -> Path:
    """Return a complete N-Triples file in `folder`. After a failure, the same call resumes."""
    target = folder / f"{endpoint.name}.nt.gz"
    if target.exists():
        return target
    folder.mkdir(parents=True, exist_ok=True)
    ledger_file = folder / _LEDGER
    with Client(endpoint.url) as client, opened_ledger(ledger_file) as ledger:
        progress(f"Asking {endpoint.name} what it holds")
        try:
            pager = Pager(client, find_scope(client, endpoint.graphs))
            reading = _Reading(endpoint, pager, ledger, progress)
            reading.list_subjects()
            reading.read_nodes()
        except QueryLimitError as error:
            raise QueryLimitError(
                f"{error} The download is incomplete, and no smaller query is left to try. Run the same "
                "command to resume; or cut the source with --class or --graph, raise the server's limits, "
                "or build from a dump."
            ) from error
        progress(f"Writing the triples of {endpoint.name}")
        with written_whole(target) as file, compressing(file, target) as packed:
            for block in ledger.text():
                packed.write(block.encode())
    ledger_file.unlink()
    return target


@dataclass(frozen=True, slots=True)
class _Reading:
    endpoint: Endpoint
    pager: Pager
    ledger: Ledger
    progress: Progress

    def list_subjects(self) -> None:
        if self.endpoint.classes:
            members = cut.members(self.pager, self.endpoint.classes)
            self.ledger.record(triples=members.hierarchy)
            patterns = members.patterns
        else:
            patterns = [f"{self.pager.scope.anywhere('?s ?p ?o')} FILTER(isIRI(?s))"]
        for pattern in patterns:
            self._list(self.ledger.listing(pattern) or Listing(pattern, self.pager.count("?s", pattern)))

    def read_nodes(self) -> None:
        done, known = self.ledger.done_and_known()
        while nodes := self.ledger.waiting(self.pager.nodes_at_once):
            self.progress(f"Reading {self.endpoint.name}", done, known)
            steps = nodes[0].steps
            triples = self._of_invalid(nodes) if steps == _INVALID else self._of_valid(nodes)
            if steps in (0, _INVALID):
                # Such a line is no triple, so the loader reports the subject as skipped.
                answered = {subject for subject, _, _ in triples}
                triples += [(node.iri, "<>", '"not sent"') for node in nodes if node.iri not in answered]
            further = set()
            if self.endpoint.classes and steps < cut.MOST_STEPS:
                pages = cut.other_names(self.pager, [node.iri for node in nodes])
                further = cut.word_holders(triples) | {page for page, _, _ in pages if is_valid_iri(page)}
                triples += pages
            found = [Node(iri, steps + 1) for iri in further]
            known += self.ledger.record(found=found, done=nodes, triples=triples)
            done += len(nodes)

    def _list(self, listing: Listing) -> None:
        while not listing.finished:
            self.progress(f"Listing the subjects of {self.endpoint.name}", listing.listed, listing.total)
            rows = self.pager.subjects_after(listing.last_key, listing.pattern)
            if rows:
                listing = listing._replace(listed=listing.listed + len(rows), last_key=rows[-1]["key"].value)
            else:
                self._check(listing)
                listing = listing._replace(finished=True)
            found = [
                Node(row["s"].text, 0 if is_valid_iri(row["s"].text) else _INVALID, row["key"].value)
                for row in rows
            ]
            self.ledger.record(listing=listing, found=sorted(found))

    def _check(self, listing: Listing) -> None:
        try:
            self.pager.check_listed(listing.pattern, listing.listed, listing.total)
        except QueryLimitError:
            self.ledger.forget(listing)
            raise
        if not listing.listed:
            raise InputError(
                f"{self.endpoint.url}: the endpoint has no triples about any IRI. Check the address, "
                "load the data, or give the login that shows it."
            )

    def _of_valid(self, nodes: list[Node]) -> list[cut.Triple]:
        descriptions = described(self.pager, [node.iri for node in nodes])
        return [triple for subject, each in descriptions.items() for triple in labelled(subject, each)]

    def _of_invalid(self, nodes: list[Node]) -> list[cut.Triple]:
        """They will be skipped, which is not worth a scan of a store that was too large to read whole."""
        rows = () if self.endpoint.classes else triples_by_key(self.pager, [node.key for node in nodes])
        return [(row["s"].text, row["p"].text, row["o"].text) for row in rows]


def is_begun(folder: Path) -> bool:
    """Tell whether a download has got anything that it could resume from."""
    if not (folder / _LEDGER).exists():
        return any(folder.glob("*.nt.gz"))
    with opened_ledger(folder / _LEDGER) as ledger:
        return ledger.done_and_known()[1] > 0
