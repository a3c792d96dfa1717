"""Which graphs of an endpoint make up the knowledge base, and how a query reaches them."""

from dataclasses import dataclass
from urllib.parse import parse_qs, urljoin, urlsplit

from sparql.client import Client
from sparql.errors import InputError, QueryError
from sparql.terms import iri_text, is_valid_iri

LAST_RUN = "urn:doser:vocabulary#lastRun"
"""A graph that says this of itself holds the links that enrichment wrote."""
_TRIPLE = "?s ?p ?o"
_VIRTUOSO_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/ns/ldp#",
    "http://localhost:8890/DAV/",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
)
_SERVICE = "<http://www.w3.org/ns/sparql-service-description#Service>"


@dataclass(frozen=True, slots=True)
class Scope:
    is_virtuoso: bool
    dataset: str = ""
    """The FROM clauses."""
    default_graph: bool = True
    named_graphs: bool = False
    left_out: tuple[str, ...] = ()
    merged: tuple[str, ...] = ()
    """Those left out whose triples show in the default graph too."""
    prologue: str = ""

    def anywhere(self, pattern: str) -> str:
        """Return a pattern that matches `pattern` within any one graph of the scope."""
        unmerged = "".join(f" FILTER NOT EXISTS {{ GRAPH {graph} {{ {pattern} }} }}" for graph in self.merged)
        places = [f"{{ {pattern}{unmerged} }}"] if self.default_graph else []
        if self.named_graphs:
            unless = f"FILTER(?g NOT IN ({', '.join(self.left_out)}))" if self.left_out else ""
            places.append(f"{{ GRAPH ?g {{ {pattern} }} {unless} }}")
        return " UNION ".join(places)


def find_scope(client: Client, graphs: tuple[str, ...]) -> Scope:
    """Return the given graphs, or else all that hold the user's data."""
    is_virtuoso = runs_virtuoso(client)
    if graphs:
        for graph in graphs:
            if not _matches(client, _TRIPLE, f"FROM <{graph}>"):
                raise InputError(f"{client.url}: the graph <{graph}> has no triples. Check its IRI.")
        return Scope(is_virtuoso, " ".join(f"FROM <{graph}>" for graph in graphs))
    if "default-graph-uri" in parse_qs(urlsplit(client.url).query):
        return Scope(is_virtuoso)
    if is_virtuoso:
        left_out = _system_graphs(client) + link_graphs(client)
        return Scope(is_virtuoso, default_graph=False, named_graphs=True, left_out=left_out)
    try:
        named = _matches(client, f"GRAPH ?g {{ {_TRIPLE} }}")
    except QueryError:  # a store of triples, such as Wikidata's, refuses GRAPH
        named = False
    if not named:
        return Scope(is_virtuoso)
    ours = link_graphs(client)
    merged = tuple(graph for graph in ours if _matches(client, f"{graph} <{LAST_RUN}> ?s"))
    return Scope(
        is_virtuoso, default_graph=_matches(client, _TRIPLE), named_graphs=True, left_out=ours, merged=merged
    )


def runs_virtuoso(client: Client) -> bool:
    """Only Virtuoso takes such an IRI for a blank node. Its Server header may be hidden by a proxy."""
    probe = client.select('SELECT (IF(isBlank(<nodeID://b10000>), "yes", "no") AS ?blank) WHERE { }')
    return any("blank" in row and row["blank"].value == "yes" for row in probe)


def link_graphs(client: Client) -> tuple[str, ...]:
    """They are asked for one by one, so that no row cap can hide any."""
    found: set[str] = set()
    while True:
        unless = f"FILTER(?g NOT IN ({', '.join(sorted(found))}))" if found else ""
        try:
            rows = client.select(f"SELECT ?g WHERE {{ GRAPH ?g {{ ?g <{LAST_RUN}> ?r }} {unless} }} LIMIT 1")
        except QueryError:  # a store of triples
            return ()
        if not (new := {row["g"].text for row in rows if "g" in row and is_valid_iri(row["g"].text)} - found):
            return tuple(sorted(found))
        found |= new


def _system_graphs(client: Client) -> tuple[str, ...]:
    """Two of them are named after the host in Virtuoso's settings."""
    rows = client.select(f"SELECT DISTINCT ?g WHERE {{ GRAPH ?g {{ ?g a {_SERVICE} }} }}")
    services = [row["g"].value for row in rows if is_valid_iri(row["g"].text)]
    return tuple(map(iri_text, [*_VIRTUOSO_GRAPHS, *services, *(urljoin(iri, "/DAV/") for iri in services)]))


def _matches(client: Client, pattern: str, dataset: str = "") -> bool:
    return bool(client.select(f"SELECT ?s {dataset} WHERE {{ {pattern} }} LIMIT 1"))
