"""Keep the default graph a set, where a triple is in several sources or documents.

While none is, a query reads the union of all graphs and nothing is copied. Otherwise it reads the largest
sources that share nothing, and the store's own default graph, which gets every other triple once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, Store, Triple, Variable

from kb_store.progress import Progress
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
    sizes, pairs = _survey(Store.read_only(str(folder)), progress)
    if not (pairs or always):
        return
    by_size = sorted(sizes, key=lambda graph: (-sizes[graph], graph.value))
    disjoint: list[NamedNode] = []
    for graph in by_size:
        is_large = len(disjoint) < MOST_DISJOINT and sizes[graph] >= LEAST_SHARE * sizes[by_size[0]]
        if is_large and not any((graph, other) in pairs for other in disjoint):
            disjoint.append(graph)
    store, copied = Store(folder), [graph for graph in by_size if graph not in disjoint]

    def remainder() -> Iterator[Quad]:
        done, total = 0, sum(sizes[graph] for graph in copied)
        for graph in copied:
            absent = " ".join(
                f"FILTER NOT EXISTS {{ GRAPH {other} {{ ?s ?p ?o }} }}"
                for other in disjoint
                if (graph, other) in pairs
            )
            text = f"SELECT ?s ?p ?o {{ GRAPH {graph} {{ ?s ?p ?o }} {absent} }}"
            for count, (s, p, o) in enumerate(solutions(store, text)):
                if not count % _QUADS_PER_REPORT:
                    progress("Merging the sources that share triples", done + count, total)
                yield Quad(s, p, o)
            done += sizes[graph]

    store.bulk_extend(remainder())
    store.flush()
    Merger([graph.value for graph in disjoint], [graph.value for graph in by_size]).save(folder)


def _survey(store: Store, progress: Progress) -> tuple[Counter[NamedNode], set[tuple[NamedNode, NamedNode]]]:
    """Return the sizes of the graphs, if there are several, and each pair that shares a triple, both ways."""
    graphs = [graph for graph in store.named_graphs() if isinstance(graph, NamedNode)]
    if len(graphs) < 2:
        return Counter(graphs), set()
    sizes: Counter[NamedNode] = Counter()
    holders: dict[NamedNode, Counter[NamedNode]] = defaultdict(Counter)
    for done, graph in enumerate(graphs):
        progress("Counting the triples of each source", done, len(graphs))
        text = f"SELECT ?p (COUNT(*) AS ?n) {{ GRAPH {graph} {{ ?s ?p ?o }} }} GROUP BY ?p"
        for predicate, count in solutions(store, text):
            holders[predicate][graph] = int(count.value)
            sizes[graph] += int(count.value)
    # A triple that the chief user of a predicate shares is found from the other side.
    suspects = [(predicate, *held) for predicate in holders for held in holders[predicate].most_common()[1:]]
    pairs, done, total = set(), 0, sum(count for *_, count in suspects)
    for predicate, graph, count in suspects:
        progress("Looking for triples that sources share", done, total)
        text = f"""SELECT DISTINCT ?p ?other {{
            GRAPH {graph} {{ ?s ?p ?o }} LATERAL {{ GRAPH ?other {{ ?s ?p ?o }} }}
        }}"""
        for _, other in solutions(store, text, substitutions={Variable("p"): predicate}):
            pairs |= {(graph, other), (other, graph)} if other != graph else set()
        done += count
    return sizes, pairs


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
