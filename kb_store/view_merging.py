"""Keep the default graph a set, where a triple is in several sources or documents.

While none is, a query reads the union of all graphs and nothing is copied. Otherwise it reads the largest
sources that share nothing, and the store's own default graph, which gets every other triple once.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, Store, Triple

from kb_store.progress import Progress
from kb_store.view_sources import MANY_SUBJECTS, Source, compared_sources
from sparql.dataset import Merger, solutions

MOST_DISJOINT = 3
LEAST_SHARE = 0.1
"""Each graph that is read in place adds a seek to every look-up, so the further and the small are copied."""
_QUADS_PER_REPORT = 20_000
_SUBJECT = re.compile(rb"\n<([^>]*)>")


class UnmergedError(Exception):
    """A document shares a triple with another graph, in a store that was not prepared for that."""


def merge_sources(folder: Path, progress: Progress, *, always: bool) -> None:
    """Prepare a copy of the KB's store. `always` is for documents that share triples."""
    sources = compared_sources(Store.read_only(str(folder)), progress)
    if not (always or any(source.partners for source in sources)):
        return
    disjoint: list[NamedNode] = []
    for source in sources:
        is_large = len(disjoint) < MOST_DISJOINT and source.size >= LEAST_SHARE * sources[0].size
        if is_large and source.partners.isdisjoint(disjoint):
            disjoint.append(source.graph)
    store = Store(folder)
    store.bulk_extend(_remainder(store, sources, disjoint, progress))
    store.flush()
    subjects = {
        source.graph.value: sorted(source.subjects) if len(source.subjects) < MANY_SUBJECTS else None
        for source in sources
    }
    Merger([graph.value for graph in disjoint], subjects).save(folder)


def _remainder(
    store: Store, sources: list[Source], disjoint: list[NamedNode], progress: Progress
) -> Iterator[Quad]:
    copied = [source for source in sources if source.graph not in disjoint]
    done, total = 0, sum(source.size for source in copied)
    for source in copied:
        partners = source.partners.intersection(disjoint)
        absent = " ".join(f"FILTER NOT EXISTS {{ GRAPH {other} {{ ?s ?p ?o }} }}" for other in partners)
        text = f"SELECT ?s ?p ?o {{ GRAPH {source.graph} {{ ?s ?p ?o }} {absent} }}"
        for count, (s, p, o) in enumerate(solutions(store, text)):
            if not count % _QUADS_PER_REPORT:
                progress("Merging the sources that share triples", done + count, total)
            yield Quad(s, p, o)
        done += source.size


class Overlap:
    """Follows one load of documents. Only a subject that two graphs describe can have a triple twice."""

    def __init__(self, store: Store, merger: Merger | None) -> None:
        self._store, self._merger = store, merger
        self._seen: set[int] = set()
        self._doubtful: set[NamedNode | BlankNode] = set()

    def leaving(self, quads: Iterable[Quad]) -> None:
        if self._merger:
            self._doubtful.update(quad.subject for quad in quads)  # type: ignore[misc]

    def arriving(self, triples: bytes) -> None:
        """Call this before they are loaded. No two documents share a blank node."""
        for name in set(_SUBJECT.findall(b"\n" + triples)):
            subject = NamedNode(name.decode())
            if hash(name) in self._seen or next(self._store.quads_for_pattern(subject, None, None), None):
                self._doubtful.add(subject)
            self._seen.add(hash(name))

    def settle(self) -> None:
        """Mend the store's default graph after the load. It has had a copy of all that arrived."""
        disjoint = set(map(NamedNode, self._merger.disjoint)) if self._merger else set()
        for subject in self._doubtful:
            graphs: dict[Triple, set[object]] = defaultdict(set)
            for quad in self._store.quads_for_pattern(subject, None, None):
                graphs[quad.triple].add(quad.graph_name)
            for triple, holders in graphs.items():
                if not self._merger and len(holders) > 1:
                    raise UnmergedError
                if DefaultGraph() in holders and (len(holders) == 1 or holders & disjoint):
                    self._store.remove(Quad(triple.subject, triple.predicate, triple.object))
