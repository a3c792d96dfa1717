"""The graphs that a query reads.

A default graph is a set. Oxigraph gives a triple once for each of the graphs that make it up, so it must be
handed graphs that share none.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from pyoxigraph import DefaultGraph, NamedNode, Quad, QuerySolutions, Store

from sparql.errors import QueryError
from sparql.keywords import names_its_dataset, refuse_service
from sparql.query import Query
from sparql.tokens import dataset_clauses

_MERGER_FILE = "merger.json"
_REMAINDER = NamedNode("urn:doser:remainder")


@dataclass(frozen=True, slots=True)
class Merger:
    """How the graphs of a store make one set. A store without one has no triple in two graphs."""

    disjoint: list[str]
    """A few graphs that share nothing. The store's own default graph has each other triple, once."""
    sources: dict[str, list[str] | None]
    """The large graphs, the largest first, with the subjects of what they share. None stands for many."""

    @classmethod
    def of(cls, folder: Path) -> Self | None:
        path = folder / _MERGER_FILE
        return cls(**json.loads(path.read_bytes())) if path.exists() else None

    def save(self, folder: Path) -> None:
        (folder / _MERGER_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")


def dataset_for(
    query: Query, prefixes: Mapping[str, str], store: Store, folder: Path, scratch: Path
) -> tuple[Store, dict[str, Any]]:
    """Return the store to query, which may be a copy made in `scratch`, and the arguments of its `query`."""
    merger = Merger.of(folder)
    if not (query.default_graphs or query.named_graphs):
        if not names_its_dataset(query.text, prefixes, query.base_iri):
            if merger is None:
                return store, {"use_default_graph_as_union": True}
            return store, {"default_graph": [DefaultGraph(), *_nodes(merger.disjoint)]}
        if query.text.lower().count("from") == 1:
            return store, {}
        query = _with_its_own_dataset(query, prefixes)
    default, named = _nodes(query.default_graphs), _nodes(query.named_graphs)
    if merger and not set(query.default_graphs) <= set(merger.disjoint):
        rank = {name: number for number, name in enumerate(merger.sources)}
        default.sort(key=lambda graph: rank.get(graph.value, len(rank)))
        if any(_repeats(store, default, merger)):
            store, default = _without_repeats(store, default, named, merger, scratch)
    return store, {"default_graph": default, "named_graphs": named}


def solutions(store: Store, text: str, **options: Any) -> QuerySolutions:
    """Run a SELECT of our own."""
    found = store.query(text, **options)
    assert isinstance(found, QuerySolutions)
    return found


def _nodes(iris: Sequence[str]) -> list[NamedNode]:
    try:
        return [NamedNode(iri) for iri in dict.fromkeys(iris)]
    except ValueError as error:
        raise QueryError(f"The dataset's graphs {list(iris)} must all be absolute IRIs: {error}") from None


def _with_its_own_dataset(query: Query, prefixes: Mapping[str, str]) -> Query:
    """The parser resolves the names, and confirms that no clause was overlooked."""
    clauses, base_iri = dataset_clauses(query.text), query.base_iri
    options: dict[str, Any] = {"prefixes": dict(prefixes), "base_iri": base_iri}

    def resolved(names: list[str]) -> tuple[str, ...]:
        text = f"{clauses.prologue} SELECT ?g {{ VALUES ?g {{ {' '.join(names)} }} }}"
        refuse_service(text, prefixes, base_iri)
        return tuple(graph.value for (graph,) in solutions(Store(), text, **options))

    Store().query(query.text, **options)  # an ordinary syntax error comes first
    try:
        refuse_service(clauses.rest, prefixes, base_iri)
        if not names_its_dataset(clauses.rest, prefixes, base_iri):
            default, named = resolved(clauses.default_graphs), resolved(clauses.named_graphs)
            return replace(query, default_graphs=default, named_graphs=named)
    except SyntaxError:
        pass
    raise QueryError("The FROM clauses cannot be told apart. Put spaces around FROM, NAMED and each `<`.")


def _repeats(store: Store, graphs: list[NamedNode], merger: Merger) -> Iterator[Quad]:
    """Yield the quads whose triple an earlier graph has too. The first graph is only looked into."""
    earlier = set(graphs[:1])
    for graph in graphs[1:]:
        subjects = merger.sources.get(graph.value)
        narrowed = "" if subjects is None else f"VALUES ?s {{ {' '.join(subjects)} }} LATERAL"
        text = f"""SELECT ?s ?p ?o ?other {{
            {narrowed} {{ GRAPH {graph} {{ ?s ?p ?o }} }}
            LATERAL {{ GRAPH ?other {{ ?s ?p ?o }} }} FILTER(?other != {graph})
        }}"""
        yield from (Quad(s, p, o, graph) for s, p, o, other in solutions(store, text) if other in earlier)
        earlier.add(graph)


def _without_repeats(
    store: Store, default: list[NamedNode], named: list[NamedNode], merger: Merger, scratch: Path
) -> tuple[Store, list[NamedNode]]:
    """Remove the repeats from a hard-linked copy. A graph that GRAPH may read stays whole, and is copied."""
    scratch.mkdir()
    store.backup(scratch / "store")
    copy, whole = Store(scratch / "store"), set(named).intersection(default[1:])
    copy.bulk_extend(
        Quad(quad.subject, quad.predicate, quad.object, _REMAINDER)
        for graph in whole
        for quad in store.quads_for_pattern(None, None, None, graph)
    )
    parts = [graph for graph in default if graph not in whole] + [_REMAINDER] * bool(whole)
    for quad in _repeats(copy, parts, merger):
        copy.remove(quad)
    copy.flush()
    del copy  # while it is open for writing, RocksDB merges files
    return Store.read_only(str(scratch / "store")), parts
